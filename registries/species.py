"""The species, each declared once. One that is not declared here is ranked as untraced."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Species:
    name: str
    moves: Literal["singly", "in_batches", "untraced"] = "untraced"
    movement_table: str | None = None
    categories: tuple[str, ...] = ()  # of `livestock` and `programmes`
    size_bands: tuple[int, ...] = (10, 100, 500, 2000)  # the head counts at which a band starts
    days_to_notify: int = 5  # three working days, which a weekend stretches to five
    days_to_notify_birth: int = 30
    abortion_diseases: tuple[str, ...] = ()  # of the mandatory examination
    sheet_facts: tuple[str, ...] = ("declared_head_count",)  # features that inspectors see
    monthly_title: str = ""  # of the chart of its last three years


CATTLE = Species(
    "cattle",
    "singly",
    "cattle_events",
    categories=("A1", "A2", "A3", "A4", "A5", "A6", "A7", "A8", "A9"),
    size_bands=(10, 25, 50, 100),
    abortion_diseases=("ibr", "bvd", "brucellosis", "coxiellosis"),
    sheet_facts=(
        "head_count",
        "count_of_cows",
        "count_of_heifers",
        "count_of_female_calves",
        "count_of_male_calves",
        "declared_head_count",
    ),
    monthly_title="Cattle on the holding",
)
PIGS = Species(
    "pigs",
    "in_batches",
    "pig_transports",
    categories=("E1", "E2", "E3", "E4", "E5"),
    sheet_facts=("declared_head_count", "pigs_in_per_year", "pigs_out_per_year"),
    monthly_title="Pigs moved per month",
)

SPECIES = {species.name: species for species in (CATTLE, PIGS)}
MOVEMENT_TABLES = tuple(kind.movement_table for kind in SPECIES.values() if kind.movement_table)


def species_named(name: str) -> Species:
    return SPECIES.get(name) or Species(name)
