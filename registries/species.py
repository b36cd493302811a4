"""The species, each declared once. Any other has the defaults, unless the settings declare it."""

from dataclasses import dataclass
from typing import Literal

Moves = Literal["singly", "in_batches", "untraced"]

MOST_SPECIES = 50
# The tables that hold any species. The one that has a species' records decides how it moves.
SHARED_TABLES: dict[str, Moves] = {"animal_events": "singly", "transports": "in_batches"}
MOVEMENT_TABLES = ("cattle_events", "pig_transports", *SHARED_TABLES)


@dataclass(frozen=True)
class Species:
    name: str
    moves: Moves = "untraced"
    movement_table: str | None = None  # a table of its own, or its `part_of` a shared one
    categories: tuple[str, ...] = ()  # of `livestock` and `programmes`
    size_bands: tuple[int, ...] = (10, 100, 500, 2000)  # the head counts at which a band starts
    suckling_days: int = 180  # the last day of the youngest age class
    growing_days: int = 365  # and of the next
    first_birth_days: int = 0  # a female that has not given birth counts as a mother after this age
    days_to_notify: int = 5  # three working days, which a weekend stretches to five
    days_to_notify_birth: int = 30
    abortion_diseases: tuple[str, ...] = ()  # of the mandatory examination
    sheet_facts: tuple[str, ...] = (  # features that inspectors see, where there are any
        "head_count",
        "count_of_adult_females",
        "count_of_adult_males",
        "count_of_growing_females",
        "count_of_growing_males",
        "count_of_suckling_females",
        "count_of_suckling_males",
        "declared_head_count",
        "animals_in_per_year",
        "animals_out_per_year",
    )
    monthly_title: str = ""  # of the chart of its last three years


CATTLE = Species(
    "cattle",
    "singly",
    "cattle_events",
    categories=("A1", "A2", "A3", "A4", "A5", "A6", "A7", "A8", "A9"),
    size_bands=(10, 25, 50, 100),
    suckling_days=160,
    first_birth_days=1095,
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
SHEEP = Species(
    "sheep", "singly", size_bands=(10, 25, 50, 200), monthly_title="Sheep on the holding"
)
GOATS = Species(
    "goats", "singly", size_bands=(5, 15, 40, 100), monthly_title="Goats on the holding"
)
HORSES = Species(
    "horses",
    "singly",
    size_bands=(3, 6, 15, 40),
    growing_days=900,
    days_to_notify=30,
    monthly_title="Horses on the holding",
)
POULTRY = Species(
    "poultry",
    "in_batches",
    size_bands=(50, 250, 2000, 10000),
    monthly_title="Poultry moved per month",
)

SPECIES = {species.name: species for species in (CATTLE, PIGS, SHEEP, GOATS, HORSES, POULTRY)}
WITH_OWN_TABLE = {kind.name: kind for kind in SPECIES.values() if kind.movement_table}


def species_named(name: str) -> Species:
    return SPECIES.get(name) or Species(name)


def part_of(table: str, species: str) -> str:
    """One species' rows of a shared table, whose coverage and gaps are judged as a table's."""
    return f"{table} ({species})"


def table_and_species(part: str) -> tuple[str, str | None]:
    """Undoes `part_of`. A whole table has no species."""
    table, _, species = part.partition(" (")
    return table, species.removesuffix(")") or None
