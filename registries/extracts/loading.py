"""Load a folder of extracts into the tables that features are made from."""

from pathlib import Path

from registries.checks.delivery import note_presence
from registries.checks.joins import match_rates, match_stops, numbering_stops
from registries.checks.results import result_stops
from registries.countries import Country
from registries.database import Database, literal, run_sql
from registries.errors import UserError
from registries.extracts.folder import read_folder
from registries.extracts.keys import link_holdings
from registries.extracts.loaded import Extracts
from registries.extracts.parts import find_parts, follow_animals, part_stops, rows_of
from registries.fieldwork.reading import fieldwork_stops
from registries.parsing.vocabulary import breed_type
from registries.settings import InputSettings
from registries.species import table_and_species
from registries.tables import DATED_TABLES, EVENTS, TABLES

# The large tables are never held as text.
_COMPACT = {
    **dict.fromkeys(("animal_id", "dam_id"), "animal_key({0})"),
    **dict.fromkeys(("event", "arrival_event", "leaving_event"), "{0}::event_kind"),
    "name": "CASE WHEN {0} IS NOT NULL THEN is_real_name({0}) END",
}


def load_extracts(
    db: Database,
    folder: Path,
    settings: InputSettings,
    required: tuple[str, ...] = ("holdings", "inspections"),
    country: Country | None = None,
) -> Extracts:
    """Read, check and join the tables. One UserError gives every reason to stop."""
    extracts, stops = survey_extracts(db, folder, settings, required, country)
    if stops:
        raise UserError("\n".join(stops))
    return extracts


def survey_extracts(
    db: Database,
    folder: Path,
    settings: InputSettings,
    required: tuple[str, ...] = ("holdings", "inspections"),
    country: Country | None = None,
) -> tuple[Extracts, list[str]]:
    """Whatever can be read, and the reasons why no run may use it."""
    db.execute(f"CREATE TYPE event_kind AS ENUM ({', '.join(map(literal, EVENTS))})")
    read = read_folder(db, folder, settings, country, required, _COMPACT)
    link_holdings(db)
    _type_breeds(db, read.country)
    named = "animals" in read.reports and "name" in read.reports["animals"].columns
    for step in ("holdings", "inspections", "records", "animals"):
        run_sql(db, Path(__file__).with_name(f"{step}.sql"), named=named)
    run_sql(db, Path(__file__).parents[1] / "fieldwork" / "keyed.sql")
    parts = find_parts(db)
    dated = {name: rows_of(name) for name in (*DATED_TABLES, *parts)}
    _count_days(db, dated)
    note_presence(db, dated)
    matches = match_rates(db, read.reports)
    stops = read.stops + numbering_stops(db) + result_stops(db, read.reports)
    stops += fieldwork_stops(db) + part_stops(parts, read.reports)
    stops += match_stops(matches, read.reports, settings.min_matched_share)
    db.execute(
        "DROP MACRO TABLE links_of; DROP TABLE links; DROP TABLE claims; DROP TABLE breed_types"
    )
    for name in TABLES:
        db.execute(f"DROP TABLE IF EXISTS raw_{name}")
    histories, contradictions = follow_animals(db, read.reports, parts, settings)
    found = Extracts(
        db,
        read.files,
        read.query_hashes,
        read.reports,
        settings,
        matches,
        read.unread,
        read.country,
        histories,
        contradictions,
        parts,
    )
    return found, stops


def _count_days(db: Database, dated: dict[str, str]) -> None:
    """`daily_counts`: one row per dated table, day of the records and day they became known."""
    counts = []
    for name, rows in dated.items():
        table = TABLES[table_and_species(name)[0]]
        days = f"{table.dated_by}, {table.dated_by if table.open_ended else 'known_on'}"
        counts.append(f"SELECT {literal(name)}, {days}, count(*) FROM {rows} GROUP BY ALL")
    query = " UNION ALL ".join(counts)
    db.execute(f"CREATE TABLE daily_counts (source, day, known_on, records) AS {query}")


def _type_breeds(db: Database, country: Country) -> None:
    breeds = db.execute("SELECT DISTINCT breed FROM raw_animals WHERE breed IS NOT NULL").fetchall()
    types = {breed: breed_type(breed, country) for (breed,) in breeds}
    db.execute(
        "CREATE TABLE breed_types AS SELECT *, row_number() OVER ()::INTEGER AS breed_number "
        "FROM (SELECT unnest(?::VARCHAR[]) AS breed, unnest(?::VARCHAR[]) AS usual_type)",
        [list(types), list(types.values())],
    )
