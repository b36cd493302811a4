"""All topics' features. The model, the reasons and the dictionary look them up here."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import product

from features.declaration import SLOTS, Feature
from features.farm import declarations as farm
from features.history import declarations as history
from features.inspections import declarations as inspections
from features.movements import declarations as movements
from features.movements.batch import declarations as batch
from features.movements.individual import declarations as individual
from features.network import declarations as network

REVISION = 2  # raised in a release that corrects the values of any feature

# In the order of a model's columns, on which its trees depend.
SECTIONS = {
    "Every species": (*farm.YEARLY, *inspections.FEATURES, *farm.INDICATORS, *history.FEATURES),
    "Every species with movements": (*network.FEATURES, *movements.FEATURES),
    "Cattle, and others that are traced singly": (
        *individual.HERD,
        *farm.ABORTION_TESTS,
        *individual.TRENDS,
    ),
    "Pigs, and others that move in batches": batch.FEATURES,
    "In place of the names for cattle and pigs": (
        *individual.IN_GENERAL_WORDS,
        *batch.IN_GENERAL_WORDS,
    ),
}
FEATURES = tuple(feature for section in SECTIONS.values() for feature in section)


def _members(family: Feature) -> Iterator[Feature]:
    """One for each value of its closed slots."""
    slots = [slot for slot in SLOTS if f"{{{slot}}}" in family.name]
    for values in product(*(SLOTS[slot] for slot in slots)):
        name, words = family.name, {}
        for slot, value in zip(slots, values, strict=True):
            name, words[slot] = name.replace(f"{{{slot}}}", value), SLOTS[slot][value]
        sources = family.derives_from
        if words.get("event") in ("death", "stillbirth") and family.group != "notification_delay":
            sources += ("deaths",)
        yield replace(family, name=name, slots=words, derives_from=sources)


_BY_NAME = {member.name: member for family in FEATURES for member in _members(family)}
_BY_STEM = {name.partition("{")[0]: family for name, family in _BY_NAME.items() if "{" in name}
_POSITIONS = {feature.label: position for position, feature in enumerate(FEATURES)}


@cache
def describe(name: str) -> Feature:
    """The declaration of one column, with its slots filled."""
    for stem, family in _BY_STEM.items():
        if name.startswith(stem):
            slot = family.name.removeprefix(stem).strip("{}")
            return replace(family, name=name, slots={slot: name.removeprefix(stem)})
    return _BY_NAME[name]


def own_words(name: str) -> str:
    """The part of a feature's name that comes from the extracts."""
    return " ".join(words for slot, words in describe(name).slots.items() if slot not in SLOTS)


def in_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: (_POSITIONS[describe(name).label], name))
