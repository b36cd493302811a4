"""How well the tables join, and the ways of joining badly that must stop a run."""

from dataclasses import dataclass
from pathlib import Path

from registries.database import Database, run_sql, value_of
from registries.errors import private
from registries.parsing.problems import LEFT_OUT
from registries.parsing.reading import TableReport
from registries.species import CATTLE, SPECIES
from registries.tables import TABLES

_SQL = Path(__file__).parent
_BUT_FOR_ZEROS = (
    "but for leading zeros, which a spreadsheet may have dropped from either table. "
    "Export the column as text."
)
_FEW_ROWS = 20  # so few may all concern holdings of other cantons
_SAMPLED_EVENTS = 1_000_000


@dataclass(frozen=True)
class Match:
    table: str
    target: str
    rows: int
    share: float


def match_rates(db: Database, reports: dict[str, TableReport]) -> list[Match]:
    every = 1 + value_of(db, "SELECT count(*) FROM cattle_events") // _SAMPLED_EVENTS
    others = [name for name in SPECIES if name != CATTLE.name]
    matches = run_sql(db, _SQL / "matches.sql", every=every, other_species=others).fetchall()
    return [
        Match(table, target, round(rows), round(found / rows, 4))
        for table, target, rows, found in matches
        if rows and target in reports and reports[target].rows_used and not reports[target].stops
    ]


def match_stops(matches: list[Match], reports: dict[str, TableReport], least: float) -> list[str]:
    stops = []
    for match in matches:
        if match.table == "findings":
            visits = reports["inspections"]
            decide = visits.filled.get("violation", 0) < visits.rows_used
            other_topics = any(problem.problem == LEFT_OUT for problem in visits.problems)
            poor = decide and match.share < least and not (other_topics and match.share)
            remedy = "Visits would seem to have passed. Check inspection_id and species in both."
        else:
            none = match.share == 0 and match.rows >= _FEW_ROWS
            poor = match.share < least and (match.table == "inspections" or none)
            remedy = "Check that both write numbers alike, leading zeros included."
            remedy += " If they number farms differently, add id_links." * (
                match.target == "holdings"
            )
        if poor:
            stops.append(
                f"{match.table}: only {match.share:.0%} of its rows match {match.target}. {remedy}"
            )
    return stops


def numbering_stops(db: Database) -> list[str]:
    """Numbers that would put a record on the wrong holding, or on none."""
    messages = {
        "split": "id_links gives {0} several holdings, but an animal is in one place. "
        "Number the holdings as this table does, and link the other tables.",
        "unlinked": "most numbers without a row in id_links are no holding, so {0} may equal "
        "one by chance. Link it, to itself if that is right.",
        "zeros": f"{{0}} matches a holding {_BUT_FOR_ZEROS} If they are two holdings, "
        "link it to itself in id_links.",
        "zeros_in_links": f"{{0}} matches a row of id_links {_BUT_FOR_ZEROS}",
        "zeros_in_visits": f"{{0}} matches an inspection_id {_BUT_FOR_ZEROS}",
    }
    of_animals = [name for name, table in TABLES.items() if "animal_id" in table.column_names]
    of_pairs = [name for name, table in TABLES.items() if "origin_id" in table.column_names]
    found = run_sql(db, _SQL / "numbering.sql", of_animals=of_animals, of_pairs=of_pairs).fetchall()
    return [
        f"{table}: {messages[fault].format(private(repr(number)))}"
        for table, fault, number in found
    ]
