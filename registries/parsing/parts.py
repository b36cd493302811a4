"""Take one file, or one sheet of a workbook, through the stages: text, typed, faults."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import duckdb

from registries.database import Database, quoted, value_of
from registries.errors import PassingFault, UserError
from registries.parsing.cells import Cell, find_cells
from registries.parsing.faults import faults_of
from registries.parsing.headers import candidates
from registries.parsing.problems import BLANK
from registries.parsing.rules import Rules
from registries.parsing.styles import Style, learn_codes, learn_style, usual_format
from registries.parsing.typed import meant, reading_of, spelling_of
from registries.parsing.vocabulary import IGNORE, codes_of
from registries.schema import DATES, Column
from registries.settings import section
from registries.sources.layout import MAX_LINE
from registries.sources.source import RawRows, Request, Sheets, Source

SAMPLE_ROWS = 20_000


@dataclass(frozen=True)
class Part:
    file: str
    raw: RawRows
    cells: list[Cell]
    start: int  # the rowid of its first row
    rows: int


@contextmanager
def damage_explained() -> Iterator[None]:
    """Libraries quote raw lines in their errors, and name no remedy."""
    try:
        yield
    except (
        duckdb.InvalidInputException,
        gzip.BadGzipFile,
        zlib.error,
        EOFError,
        UnicodeError,
    ) as error:
        if "line size" in str(error).lower():
            raise UserError(f"a row has over {MAX_LINE:,} bytes, the limit.") from None
        raise UserError(
            "it is cut off, damaged or not of the kind that its name says. Export it again."
        ) from None
    except (PermissionError, IsADirectoryError, duckdb.PermissionException) as error:
        raise UserError(f"it cannot be read: {error}") from None
    except OSError as error:
        raise PassingFault(f"it cannot be read: {error}") from None


def open_sheets(db: Database, rules: Rules, source: Source, scratch: Path) -> Sheets:
    def score(header: list[str]) -> int:
        return len(candidates(rules, header))

    def is_complete(header: list[str]) -> bool:
        found = candidates(rules, header) | rules.mapping.constants
        return all(column.name in found for column in rules.table.columns if column.required)

    sheets = source.open(Request(db, scratch, score, rules.mapping.sheet, is_complete))
    if len(sheets) > 1 and rules.mapping.sheet is None:
        raise UserError(
            f"the sheets {', '.join(map(repr, sheets))} could each be the table. Set sheet to one "
            f'of them, or to "*" for all, under {section(rules.table.name)}.'
        )
    return sheets


def create_table(db: Database, rules: Rules, to_fill: bool) -> None:
    """One `to_fill` also has the columns `_faults`, `_spelling` and `_part`."""
    columns = [f"{_stored(rules, c, 'NULL')} AS {quoted(c.name)}" for c in rules.table.columns]
    if to_fill:
        spelling = f"NULL::{'UBIGINT' if rules.table.summed else 'BOOLEAN'} AS _spelling"
        columns += ["[fault('', '', '')] AS _faults", spelling, "0::USMALLINT AS _part"]
    name = quoted(rules.table.name)
    db.execute(f"CREATE OR REPLACE TABLE {name} AS SELECT {', '.join(columns)} LIMIT 0")


def append_part(
    db: Database, rules: Rules, file: str, readings: Iterable[RawRows], earlier: list[Part]
) -> Part:
    """Insert every row in file order, sound or not, so that its rowid tells its row number."""
    failure: Exception = UserError("it has no rows.")
    for raw in readings:
        try:
            cells = find_cells(db, rules, raw, [c.column for part in earlier for c in part.cells])
            rows = _insert(db, rules, raw, cells, len(earlier))
        except duckdb.InvalidInputException as error:
            failure = error
            continue
        query = f"SELECT coalesce(min(rowid), 0) FROM {quoted(rules.table.name)} WHERE _part = ?"
        return Part(file, raw, cells, value_of(db, query, len(earlier)), rows)
    raise failure


def _insert(db: Database, rules: Rules, raw: RawRows, cells: list[Cell], part: int) -> int:
    """Go by the style of the first rows. Look at the whole file only if that leaves faults."""
    name = quoted(rules.table.name)
    db.execute(
        f"CREATE OR REPLACE TEMP TABLE first_rows AS FROM {raw.relation} LIMIT {SAMPLE_ROWS}"
    )
    style = learn_style(db, raw, "first_rows", cells, rules)
    certain = value_of(db, "SELECT count(*) FROM first_rows") < SAMPLE_ROWS
    if not certain and style.doubts:
        style, certain = learn_style(db, raw, raw.relation, cells, rules), True
    elif not certain and _expects_more_codes(style, cells):
        style = replace(style, codes=learn_codes(db, raw.relation, cells, rules))
    formats = {
        cell: usual_format(db, "first_rows", cell, style.first_part)
        for cell in cells
        if cell.column.kind in DATES and not cell.typed
    }
    db.execute("DROP TABLE first_rows")
    further = [cell.column for cell in cells if cell.column.name not in rules.table.column_names]
    while not style.doubts:
        db.execute("BEGIN")
        try:
            for new in further:
                db.execute(
                    f"ALTER TABLE {name} ADD IF NOT EXISTS {quoted(new.name)} {new.sql_type}"
                )
            query = _stages(rules, raw, cells, style, formats)
            rows = value_of(db, f"INSERT INTO {name} BY NAME SELECT *, {part} _part FROM ({query})")
            faulty = f"SELECT count(*) FROM {name} WHERE _part = ? AND _faults[1].problem <> ?"
            whole = style
            if not certain and value_of(db, faulty, part, BLANK):
                whole = learn_style(db, raw, raw.relation, cells, rules)
        except BaseException:
            db.execute("ROLLBACK")
            raise
        db.execute("COMMIT" if whole == style else "ROLLBACK")
        if whole == style:
            return rows
        style, certain = whole, True
    setting = section(rules.table.name)
    raise UserError("\n  ".join(f"{doubt} under {setting}." for doubt in style.doubts))


def _stages(
    rules: Rules, raw: RawRows, cells: list[Cell], style: Style, formats: dict[Cell, str | None]
) -> str:
    """A query with one row per raw row: its columns, `_faults` and `_spelling`."""
    quick, typed, columns = [], [], []
    for cell in cells:
        reading = reading_of(cell, rules, style, formats.get(cell))
        quick.append(f"{reading.quick} AS {cell.quick}")
        typed.append(f"{reading.value} AS {cell.value}")
        stored = _stored(rules, cell.column, cell.value)
        if meanings := style.codes.get(cell.column.name):  # each is converted once, not each row
            code = _stored(rules, cell.column, f"nullif(code, '{IGNORE}')")
            stored = f"list_transform({meant(meanings)}, lambda code: {code})[{cell.quick}]"
        columns.append(f"{stored} AS {quoted(cell.column.name)}")
    coded = [spelling_of(cell, style) for cell in cells if cell.column.name in style.codes]
    if coded and rules.table.summed:
        columns.append(f"hash({', '.join(coded)}) AS _spelling")
    return f"""WITH text AS (FROM {raw.relation}),
        quick AS (SELECT *, {", ".join(quick)} FROM text),
        typed AS (SELECT *, {", ".join(typed)} FROM quick)
        SELECT {", ".join(columns)}, {faults_of(cells, rules, style, raw.ragged)} AS _faults
        FROM typed"""


def _stored(rules: Rules, column: Column, value: str) -> str:
    form = rules.store.get(column.name, "{0}")
    return form.format(f"{value}::{column.sql_type}")


def _expects_more_codes(style: Style, cells: list[Cell]) -> bool:
    """Where a column may have codes of its own, a rare one is likely to turn up late."""
    return any(
        cell.column.kind == "text" or text not in codes_of(cell.column)
        for cell in cells
        for text in style.codes.get(cell.column.name, ())
    )
