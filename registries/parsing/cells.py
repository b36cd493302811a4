"""First stage, text: where a source has each column."""

from dataclasses import dataclass
from datetime import date

from registries.database import Database, literal, quoted
from registries.errors import UserError
from registries.parsing.headers import match_header
from registries.parsing.quoting import quote_header
from registries.parsing.rules import Rules
from registries.schema import DATES, NUMBERS, Column
from registries.sources.source import RawRows

_NUMERIC = ("DOUBLE", "FLOAT", "DECIMAL", "TINYINT", "SMALLINT", "INTEGER", "BIGINT")
_RESERVED = ("holding", "rowid", "_faults", "_spelling", "_part", "_id")


@dataclass(frozen=True)
class Cell:
    column: Column
    text: str  # SQL
    header: str | None = None  # None for a constant
    typed: str | None = None  # SQL, where the source itself stores a date or a number

    @property
    def quick(self) -> str:
        """The name of its quick reading, which suffices for a plain cell."""
        return quoted(f"quick {self.column.name}")

    @property
    def value(self) -> str:
        """The name of its typed value, which is NULL if the text is missing or unreadable."""
        return quoted(f"typed {self.column.name}")


def find_cells(db: Database, rules: Rules, raw: RawRows, earlier: list[Column]) -> list[Cell]:
    """A further column keeps the name and type that it has in `earlier` parts."""
    positions = match_header(rules, raw.header)
    cells = [_locate(rules, rules.column(name), raw, i) for name, i in positions.items()]
    cells += [Cell(rules.column(name), literal(t)) for name, t in rules.mapping.constants.items()]
    if not rules.table.open_ended:
        return cells
    known = {column.name.lower(): column for column in earlier}
    further = {i: name.strip() for i, name in enumerate(raw.header) if i not in positions.values()}
    further = {i: name for i, name in further.items() if name and name != "__index_level_0__"}
    names = [*_RESERVED, *rules.table.column_names]
    for name in further.values():
        if name.lower() in names:
            raise UserError(f"the header {quote_header(name)} is doubled or reserved. Rename it.")
        names.append(name.lower())
    untyped = [i for i in further if not _stores_numbers(raw, i)]
    texts = _mostly_text(db, raw, untyped, positions.get(rules.table.dated_by or ""))
    for i, name in further.items():
        as_text = rules.table.personal or i in texts or name in rules.mapping.text_columns
        column = Column(name, "text" if as_text else "number", "A further column.")
        cells.append(_locate(rules, known.get(name.lower(), column), raw, i))
    return cells


def time_zone(rules: Rules, column: Column) -> str:
    """An instant does not say which day was meant."""
    return literal(rules.country.time_zone if column.kind == "date" else "UTC")


def _locate(rules: Rules, column: Column, raw: RawRows, position: int) -> Cell:
    name, kind = f"c{position}", raw.types.get(position, "")
    typed = None
    if column.kind in NUMBERS and _stores_numbers(raw, position):
        typed = f"{name}::DOUBLE"
    elif column.kind in DATES and kind == "TIMESTAMP WITH TIME ZONE":
        typed = f"timezone({time_zone(rules, column)}, {name})::{column.sql_type}"
    elif column.kind in DATES and kind.startswith(("DATE", "TIMESTAMP")):
        typed = f"{name}::{column.sql_type}"
    return Cell(column, f"{name}::VARCHAR" if kind else name, raw.header[position], typed)


def _stores_numbers(raw: RawRows, position: int) -> bool:
    return raw.types.get(position, "").removeprefix("U").startswith(_NUMERIC)


def _mostly_text(db: Database, raw: RawRows, positions: list[int], dated: int | None) -> list[int]:
    """Up to any day. The others always hold numbers, and perhaps a few typos."""
    if not positions:
        return []
    day = "NULL" if dated is None else f"c{dated}::VARCHAR"
    leads = ", ".join(f"sum(2 * is_number(c{i}::VARCHAR)::INTEGER - 1) AS n{i}" for i in positions)
    so_far = ", ".join(f"sum(n{i}) OVER (ORDER BY day) AS n{i}" for i in positions)
    [found] = db.execute(
        f"""WITH days AS (SELECT {day} AS written, {leads} FROM {raw.relation} GROUP BY 1),
        dated AS (
            SELECT *, read_date(iso_text(written::VARCHAR, 'day', $day_zero, $last), 'UTC') AS day
            FROM days
        )
        SELECT min(COLUMNS(*)) <= 0 FROM (SELECT {so_far} FROM dated)""",
        {"day_zero": raw.day_zero, "last": date.today()},
    ).fetchall()
    return [i for i, is_text in zip(positions, found, strict=True) if is_text]
