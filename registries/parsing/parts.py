"""Append one file, or one sheet of a workbook, to the table being read."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import duckdb

from registries.database import Database, literal, quoted, value_of
from registries.errors import UserError
from registries.parsing.cells import is_blank, locate, typed_rows
from registries.parsing.headers import candidates, match_header
from registries.parsing.styles import DATES, Cell, Style, learn_codes, learn_style, usual_format
from registries.parsing.vocabulary import codes_of
from registries.schema import Column, Table
from registries.settings import TableMapping, section
from registries.sources.text import MAX_LINE, Source, parquet_source, text_sources

SAMPLE_ROWS = 20_000
_RESERVED = ("holding", "rowid", "_faults", "_spelling", "_part", "_id")


@dataclass(frozen=True)
class Part:
    file: str
    source: Source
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
    except (OSError, duckdb.PermissionException) as error:
        raise UserError(f"it cannot be read: {error}") from None


def readings_of(
    db: Database, table: Table, path: Path, mapping: TableMapping, scratch: Path
) -> dict[str, Iterable[Source]]:
    """For each sheet to read ("" if there is just the file), the ways to try reading it."""

    def score(header: list[str]) -> int:
        return len(candidates(table, mapping, header))

    if path.suffix.lower() == ".parquet":
        return {"": [parquet_source(db, path)]}
    if path.suffix.lower() != ".xlsx":
        return {"": text_sources(path, scratch, score)}
    from registries.sources.workbooks import sheet_sources

    sheets = sheet_sources(path, scratch, score, mapping.sheet)
    if len(sheets) > 1 and mapping.sheet is None:
        raise UserError(
            f"the sheets {', '.join(map(repr, sheets))} could each be the table. Set sheet to one "
            f'of them, or to "*" for all, under {section(table.name)}.'
        )
    return {name if len(sheets) > 1 else "": [source] for name, source in sheets.items()}


def append_part(
    db: Database,
    table: Table,
    file: str,
    readings: Iterable[Source],
    mapping: TableMapping,
    store: dict[str, str],
    earlier: list[Part],
) -> Part:
    """Insert every row in file order, sound or not, so that its rowid tells its row number."""
    failure: Exception = UserError("it has no rows.")
    for source in readings:
        try:
            cells = _cells(db, table, source, mapping, earlier)
            rows = _insert(db, table, source, cells, mapping, store, len(earlier))
        except duckdb.InvalidInputException as error:
            failure = error
            continue
        query = f"SELECT coalesce(min(rowid), 0) FROM {quoted(table.name)} WHERE _part = ?"
        return Part(file, source, cells, value_of(db, query, len(earlier)), rows)
    raise failure


def _cells(
    db: Database, table: Table, source: Source, mapping: TableMapping, earlier: list[Part]
) -> list[Cell]:
    positions = match_header(table, mapping, source.header)
    cells = [locate(table.column(name), source, i) for name, i in positions.items()]
    cells += [Cell(table.column(name), literal(text)) for name, text in mapping.constants.items()]
    if not table.open_ended:
        return cells
    known = {cell.column.name.lower(): cell.column for part in earlier for cell in part.cells}
    further = {
        i: name.strip() for i, name in enumerate(source.header) if i not in positions.values()
    }
    further = {i: name for i, name in further.items() if name and name != "__index_level_0__"}
    names = [*_RESERVED, *table.column_names]
    for name in further.values():
        if name.lower() in names:
            raise UserError(f"the header {name!r} is doubled or reserved. Rename it.")
        names.append(name.lower())
    for i, kind in _further_kinds(db, source, list(further)).items():
        as_text = further[i] in mapping.text_columns or kind == "text"
        column = Column(further[i], "text" if as_text else "number", "A further column.")
        cells.append(locate(known.get(further[i].lower(), column), source, i))
    return cells


def _further_kinds(db: Database, source: Source, positions: list[int]) -> dict[int, str | None]:
    """Whether each undeclared column holds text, or mostly numbers and a few typos."""
    numeric = Column("", "number", "")
    kinds: dict[int, str | None] = {
        i: "number" for i in positions if locate(numeric, source, i).typed
    }
    if undecided := [i for i in positions if i not in kinds]:
        shares = ", ".join(
            f"""avg(CASE WHEN c{i} IS NULL THEN NULL
                WHEN isfinite(try_cast(c{i}::VARCHAR AS DOUBLE)) THEN 1
                WHEN {is_blank(f"c{i}::VARCHAR")} THEN NULL
                ELSE (read_number(c{i}::VARCHAR, '.') IS NOT NULL)::INTEGER END)"""
            for i in undecided
        )
        found = db.execute(f"SELECT {shares} FROM {source.relation}").fetchall()[0]
        for i, share in zip(undecided, found, strict=True):
            kinds[i] = "number" if share is None or share > 0.5 else "text"
    return dict(sorted(kinds.items()))


def _insert(
    db: Database,
    table: Table,
    source: Source,
    cells: list[Cell],
    mapping: TableMapping,
    store: dict[str, str],
    part: int,
) -> int:
    """Go by the style of the first rows. Look at the whole file only if that leaves faults."""
    name = quoted(table.name)
    db.execute(
        f"CREATE OR REPLACE TEMP TABLE first_rows AS FROM {source.relation} LIMIT {SAMPLE_ROWS}"
    )
    style = learn_style(db, source, "first_rows", cells, mapping)
    certain = value_of(db, "SELECT count(*) FROM first_rows") < SAMPLE_ROWS
    if not certain and style.doubts:
        style, certain = learn_style(db, source, source.relation, cells, mapping), True
    elif not certain and _expects_more_codes(style, cells):
        style = replace(style, codes=learn_codes(db, source.relation, cells, mapping))
    formats = {
        cell.column.name: usual_format(db, "first_rows", cell, style.first_part)
        for cell in cells
        if cell.column.kind in DATES and not cell.typed
    }
    db.execute("DROP TABLE first_rows")
    while not style.doubts:
        db.execute("BEGIN")
        try:
            for cell in cells:
                if cell.column.name not in table.column_names:
                    kind = "DOUBLE" if cell.column.kind == "number" else "VARCHAR"
                    db.execute(
                        f"ALTER TABLE {name} ADD IF NOT EXISTS {quoted(cell.column.name)} {kind}"
                    )
            query = typed_rows(table, source, cells, style, formats, mapping, store)
            rows = value_of(
                db, f"INSERT INTO {name} BY NAME SELECT *, {part} AS _part FROM ({query})"
            )
            faulty = f"SELECT count(*) FROM {name} WHERE _part = {part} AND _faults <> ''"
            whole = style
            if not certain and value_of(db, faulty):
                whole = learn_style(db, source, source.relation, cells, mapping)
        except BaseException:
            db.execute("ROLLBACK")
            raise
        db.execute("COMMIT" if whole == style else "ROLLBACK")
        if whole == style:
            return rows
        style, certain = whole, True
    raise UserError("\n  ".join(f"{doubt} under {section(table.name)}." for doubt in style.doubts))


def _expects_more_codes(style: Style, cells: list[Cell]) -> bool:
    """Where a column may have codes of its own, a rare one is likely to turn up late."""
    return any(
        cell.column.kind == "text" or text not in codes_of(cell.column)
        for cell in cells
        for text in style.codes.get(cell.column.name, ())
    )
