"""Signs that a file is not the table that was exported: a cut, lost zeros, added totals."""

from pathlib import Path

from registries.database import Database, quoted, run_sql
from registries.errors import private
from registries.parsing.parts import Part
from registries.parsing.problems import BLANK, HARMLESS, RAGGED, TOTAL
from registries.schema import Table

_SQL = Path(__file__).parent
_ROWS_OF_A_SHEET = 1_048_576


def cut_stops(db: Database, table: Table, parts: list[Part]) -> list[str]:
    """However few rows are rejected for it, a cut may have taken any number with it."""
    stops = []
    for part in parts:
        last = part.raw.first_row + part.rows - 1
        if last == _ROWS_OF_A_SHEET and part.raw.first_row > 1:  # below a row of headers
            stops.append(
                f"{part.file}: it ends at row {last:,}, where a spreadsheet cuts a longer file "
                "off. Export it again, and do not save it from a spreadsheet."
            )
        elif part.rows and part.raw.ending != "whole" and _ends_in_mid_row(db, table, part):
            stops.append(
                f"{part.file}: it seems cut off, since its last row is incomplete and has no "
                "line end. Copy or export it again. If it is whole, add a line end."
            )
    return stops


def _ends_in_mid_row(db: Database, table: Table, part: Part) -> bool:
    query = f"SELECT _faults FROM {quoted(table.name)} WHERE rowid = ?"
    [(faults,)] = db.execute(query, [part.start + part.rows - 1]).fetchall()
    found = {fault["column"]: fault["problem"] for fault in faults or ()}
    if found.get("") in (BLANK, *HARMLESS):
        return False
    at_the_end = [c.column.name for c in part.cells if c.header == part.raw.header[-1]]
    broken = found.get("") == RAGGED or any(
        found[name] not in HARMLESS for name in at_the_end if name in found
    )
    return part.raw.ending == "cut" or broken


def lost_zero_stops(db: Database, table: Table, parts: list[Part]) -> list[str]:
    """Other tables are checked against `holdings`, so its own parts must agree."""
    if table.name != "holdings" or len(parts) < 2:
        return []
    return [
        f"{parts[part].file}: {private(repr(number))} has leading zeros in another part, which a "
        "spreadsheet may have dropped here. Export the column as text."
        for part, number in run_sql(db, _SQL / "lost_zeros.sql").fetchall()
    ]


def mark_category_totals(db: Database, table: Table) -> None:
    if table.name == "livestock":
        run_sql(db, _SQL / "category_totals.sql", problem=TOTAL)
