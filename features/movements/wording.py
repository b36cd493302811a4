"""The queries speak of cattle and pigs. Other species get the same features in general words."""

from collections.abc import Iterable
from dataclasses import replace

from features.columns import Columns
from features.declaration import AGE_CLASSES, HERD_CLASSES
from features.movements.series import Series

# Every grown female of another species is counted with the cows, so it has no heifers.
_OF_CATTLE_ALONE = ("heifer", "beef_share", "dual_share")
_GENERAL = {
    **dict(zip((name for name in HERD_CLASSES if name != "heifers"), AGE_CLASSES, strict=True)),
    "cow_share": "adult_female_share",
    "calf_deaths": "suckling_deaths",
    "pigs_out_per_pig_in": "animals_out_per_animal_in",
    "pigs_": "animals_",
}
_FROM_THE_EXTRACTS = "left_for_"


def in_general_words(columns: Columns, series: Series) -> tuple[Columns, Series]:
    return _renamed(columns.items()), replace(series, profiles=_renamed(series.profiles.items()))


def _renamed[T](items: Iterable[tuple[str, T]]) -> dict[str, T]:
    return {general: values for name, values in items if (general := _general(name))}


def _general(name: str) -> str | None:
    if name.startswith(_FROM_THE_EXTRACTS):
        return name
    if any(word in name for word in _OF_CATTLE_ALONE):
        return None
    return next((name.replace(own, new) for own, new in _GENERAL.items() if own in name), name)
