"""Cut `animal_events` and `transports` into one part per species, and follow the animals."""

from collections import Counter
from dataclasses import replace

from registries.database import Database, literal
from registries.errors import UserError
from registries.parsing.reading import TableReport
from registries.settings import InputSettings, section
from registries.species import (
    CATTLE,
    MOST_SPECIES,
    MOVEMENT_TABLES,
    SHARED_TABLES,
    WITH_OWN_TABLE,
    Species,
    part_of,
    table_and_species,
)
lazy from registries.histories.building import build_histories
lazy from registries.histories.history import History

_OWN_TABLES = {"cattle_events": "cattle", "cattle_stays": "cattle", "pig_transports": "pigs"}


def find_parts(db: Database) -> list[str]:
    parts = []
    for table in SHARED_TABLES:
        found = db.execute(f"SELECT DISTINCT species FROM {table} ORDER BY species").fetchall()
        if len(found) > MOST_SPECIES:
            raise UserError(f"{table} names {len(found):,} species; the limit is {MOST_SPECIES}.")
        parts += [part_of(table, species) for (species,) in found]
    return parts


def part_stops(parts: list[str], reports: dict[str, TableReport]) -> list[str]:
    """A species has one record of its movements. Two would count some of them twice."""
    stops = []
    own = [(table, species) for table, species in _OWN_TABLES.items() if table in reports]
    shared = [table_and_species(part) for part in parts]
    tables = Counter(species for _, species in shared)
    for table, species in shared:
        remedy = f'Leave them out of one, as with "ignore" under {section(table, "codes")}.'
        rivals = [name for name, kept in own if kept == species]
        usual = WITH_OWN_TABLE.get(species or "")
        if usual and usual.moves != SHARED_TABLES[table]:
            stops.append(f"{table}: it has {species}, which belong in {usual.movement_table}.")
        elif rivals or (tables[species] > 1 and table == "transports"):
            rival = (*rivals, "animal_events")[0]
            stops.append(f"{table}: it has {species}, and so has {rival}. {remedy}")
    return stops


def rows_of(part: str) -> str:
    """SQL for the rows of a table, or of a part of one."""
    table, species = table_and_species(part)
    return f"(FROM {table} WHERE species = {literal(species)})" if species else table


def is_moved(part: str) -> bool:
    return table_and_species(part)[0] in MOVEMENT_TABLES


def species_in(part: str, settings: InputSettings) -> Species:
    table, name = table_and_species(part)
    species, moves = settings.species_named(name or ""), SHARED_TABLES[table]
    title = species.monthly_title if species.moves == moves else ""
    return replace(species, moves=moves, movement_table=part, monthly_title=title)


def follow_animals(
    db: Database, reports: dict[str, TableReport], parts: list[str], settings: InputSettings
) -> tuple[dict[str, History], dict[str, int]]:
    kinds = {kind.name: kind for kind in (species_in(part, settings) for part in parts)}
    if reports.keys() & {"cattle_events", "cattle_stays"}:
        kinds[CATTLE.name] = CATTLE
    events = {k: rows_of(k.movement_table or "") for k in kinds.values() if k.moves == "singly"}
    if not events:
        return {}, {}
    return build_histories(db, events)
