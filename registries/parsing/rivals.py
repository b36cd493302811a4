"""What another country's profile would have made of a file that was read without it."""

from collections.abc import Iterator

from registries.countries import Country
from registries.database import Database, literal, value_of
from registries.parsing.cells import Cell
from registries.parsing.parts import Part
from registries.parsing.quoting import quote_cells
from registries.parsing.rules import Rules
from registries.parsing.styles import MAX_CODES
from registries.parsing.vocabulary import known_codes, recognise


def other_meanings(db: Database, rules: Rules, rival: Country, part: Part) -> Iterator[str]:
    """One example for each column."""
    for cell in part.cells:
        name, own = cell.column.name, rules.mapping.codes.get(cell.column.name, {})
        if name == "east" and value_of(db, f"SELECT count(east) FROM {rules.table.name}"):
            yield "`east` and `north` would be on the Swiss grid"
        elif cell.column.kind == "date" and _changes_day(db, rival, part, cell):
            yield f"a time in `{name}` would fall on another day"
        for text in _spellings(db, rival, part, cell):
            theirs = recognise(cell.column, text, own, rival)
            if theirs and theirs != recognise(cell.column, text, own, rules.country):
                yield f"{quote_cells('code', [text])[0]} in `{name}` would be {theirs}"
                break


def _spellings(db: Database, rival: Country, part: Part, cell: Cell) -> list[str]:
    if not known_codes(cell.column, rival):
        return []
    query = f"""SELECT DISTINCT {cell.text} AS t FROM {part.raw.relation}
        WHERE t IS NOT NULL ORDER BY t LIMIT {MAX_CODES}"""
    return [text for (text,) in db.execute(query).fetchall()]


def _changes_day(db: Database, rival: Country, part: Part, cell: Cell) -> bool:
    instant = f"try_cast({cell.text} AS TIMESTAMPTZ)"
    typed = "true" if (cell.typed or "").startswith("timezone") else f"is_utc({cell.text})"
    query = f"""SELECT count(*) FROM {part.raw.relation}
        WHERE CASE WHEN {typed} THEN timezone('UTC', {instant})::DATE
            <> timezone({literal(rival.time_zone)}, {instant})::DATE END"""
    return bool(value_of(db, query))
