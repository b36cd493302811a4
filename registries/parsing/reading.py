"""Read the files of one declared table into a typed DuckDB table, accounting for every row."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import duckdb

from registries.database import SQL, Database, quoted, run_sql, value_of
from registries.errors import UserError
from registries.parsing.cells import stored
from registries.parsing.parts import Part, append_part, damage_explained, readings_of
from registries.parsing.problems import CONFLICT, HARMLESS, Problem, describe, remedy
from registries.parsing.repeats import mark_repeats
from registries.parsing.vocabulary import IGNORE, codes_of, fold, known_codes
from registries.schema import Table
from registries.settings import TableMapping, section
from registries.sources.text import blank_lines


@dataclass(frozen=True)
class TableReport:
    columns: tuple[str, ...] = ()  # those found
    rows_read: int = 0
    rows_used: int = 0
    files: int = 0
    filled: dict[str, int] = field(default_factory=dict)  # rows used that have a value
    unused_headers: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = field(default=(), repr=False)
    stops: tuple[str, ...] = field(default=(), repr=False)  # why the table must not be used


def read_table(
    db: Database,
    table: Table,
    paths: list[Path],
    mapping: TableMapping | None = None,
    store: dict[str, str] | None = None,
) -> TableReport:
    """Create `table.name` with all declared columns, and add the rows not used to `rejects`.

    `store` gives SQL, with {0} for the value, for columns to be kept in another form.
    """
    report = survey_table(db, table, paths, mapping or TableMapping(), store or {})
    if report.stops:
        raise UserError("\n".join(report.stops))
    return report


def survey_table(
    db: Database, table: Table, paths: list[Path], mapping: TableMapping, store: dict[str, str]
) -> TableReport:
    """As `read_table`, but the reasons to stop are in the report."""
    name = quoted(table.name)
    _create(db, table, store)
    stops = _mapping_mistakes(db, table, mapping)
    parts: list[Part] = []
    report = TableReport()
    if paths and not stops:
        with _scratch(db) as scratch, _in_file_order(db):
            for path, file in zip(paths, _file_names(table, paths), strict=True):
                try:
                    with damage_explained():
                        for sheet, readings in readings_of(
                            db, table, path, mapping, scratch
                        ).items():
                            label = f"{file} [{sheet}]" if sheet else file
                            parts.append(
                                append_part(db, table, label, readings, mapping, store, parts)
                            )
                except UserError as error:
                    stops.append(f"{file}: {error}")
            if parts:
                report = _account(db, table, parts, mapping)
    for column in ("_faults", "_spelling", "_part"):
        db.execute(f"ALTER TABLE {name} DROP {column}")
    return replace(report, files=len(paths), stops=(*stops, *report.stops))


def _create(db: Database, table: Table, store: dict[str, str]) -> None:
    if not value_of(db, "SELECT count(*) FROM duckdb_tables() WHERE table_name = 'rejects'"):
        run_sql(db, SQL / "parsing/cells.sql")
        db.execute(
            "CREATE TABLE rejects "
            '("table" TEXT, file TEXT, row BIGINT, "column" TEXT, problem TEXT)'
        )
    db.execute('DELETE FROM rejects WHERE "table" = ?', [table.name])
    columns = ", ".join(stored(column, "NULL", store) for column in table.columns)
    spelling = "UBIGINT" if table.summed else "BOOLEAN"
    db.execute(
        f"""CREATE OR REPLACE TABLE {quoted(table.name)} AS SELECT {columns},
        NULL::VARCHAR AS _faults, NULL::{spelling} AS _spelling, NULL::USMALLINT AS _part LIMIT 0"""
    )


def _mapping_mistakes(db: Database, table: Table, mapping: TableMapping) -> list[str]:
    mistakes = [
        f"there is no column `{name}`, only {', '.join(table.column_names)}."
        for name in {**mapping.columns, **mapping.constants, **mapping.codes}
        if name not in table.column_names
    ]
    for column in table.columns:
        meanings = mapping.codes.get(column.name, {}).values()
        if meanings and column.kind not in ("code", "boolean", "text"):
            mistakes.append(f"`{column.name}` is no column of codes.")
        elif column.kind != "text":
            mistakes += [
                f"`{column.name}` has no code {ours!r}, only {', '.join(codes_of(column))}."
                for ours in meanings
                if ours not in (IGNORE, "") and fold(ours) not in known_codes(column)
            ]
    if not 0 <= mapping.max_rejected_share <= 1:
        mistakes.append("max_rejected_share must lie between 0 and 1.")
    if mapping.date_format:
        try:
            value_of(db, "SELECT try_strptime('', ?)::VARCHAR", mapping.date_format)
            usable = "%y" in mapping.date_format.lower() and "d" in mapping.date_format
        except duckdb.Error:
            usable = False
        if not usable:
            mistakes.append(f'date_format {mapping.date_format!r} is no format like "%d/%m/%Y".')
    return [f"{section(table.name)}: {mistake}" for mistake in mistakes]


def _file_names(table: Table, paths: list[Path]) -> list[str]:
    """Short names that tell the files apart and say nothing of the machine."""
    shared = Path(os.path.commonpath([path.absolute().parent for path in paths]))
    root = shared.parent if shared.name.lower() == table.name else shared
    return [path.absolute().relative_to(root).as_posix() for path in paths]


@contextmanager
def _scratch(db: Database) -> Iterator[Path]:
    """Copies of confidential files go where the database spills, which its owner cleans up."""
    spill = Path(value_of(db, "SELECT current_setting('temp_directory')"))
    spill.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=spill) as folder:
        yield Path(folder)


@contextmanager
def _in_file_order(db: Database) -> Iterator[None]:
    before = value_of(db, "SELECT current_setting('preserve_insertion_order')")
    db.execute("SET preserve_insertion_order = true")
    try:
        yield
    finally:
        db.execute(f"SET preserve_insertion_order = {before}")


def _account(db: Database, table: Table, parts: list[Part], mapping: TableMapping) -> TableReport:
    """Move the rows that cannot be used to `rejects`, and judge what is left."""
    name = quoted(table.name)
    found = {cell.column.name: cell.column for part in parts for cell in part.cells}
    further = [column for column in found.values() if column not in table.columns]
    db.execute(
        f"""CREATE OR REPLACE TEMP TABLE unused AS
        SELECT id, position, fault[1] AS "column", fault[2] AS problem, fault[3] AS value,
            NULL::BIGINT AS other
        FROM (
            SELECT id, generate_subscripts(faults, 1) AS position,
                string_split(unnest(faults), chr(31)) AS fault
            FROM (
                SELECT rowid AS id, string_split(_faults, chr(30)) AS faults
                FROM {name} WHERE _faults <> ''
            )
        )"""
    )
    mark_repeats(db, replace(table, columns=(*table.columns, *further)), len(parts))
    query = "SELECT problem, count(*) FROM unused WHERE position = 1 GROUP BY problem"
    unused = dict(db.execute(query).fetchall())
    problems = _place(db, table, parts) if unused else ()
    repeated = "OR rowid IN (SELECT id FROM unused)" if unused else ""
    db.execute(f"DELETE FROM {name} WHERE _faults IS NOT NULL {repeated}")
    db.execute("DROP TABLE unused")
    counts = ", ".join(f"count({quoted(column)})" for column in found)
    used, *filled = db.execute(f"SELECT count(*), {counts} FROM {name}").fetchall()[0]
    lost = sum(rows for problem, rows in unused.items() if problem not in (*HARMLESS, CONFLICT))
    reasons = ["rows with the same key disagree"] if CONFLICT in unused else []
    # Rows that are harmless to drop must not dilute the share of those that are lost.
    if lost > mapping.max_rejected_share * (used + lost):
        reasons.append(
            f"{lost:,} of {used + lost:,} rows are rejected, over the limit of "
            f"{100 * mapping.max_rejected_share:g}%"
        )
    stop = "\n  ".join([f"{table.name}: {' and '.join(reasons)}.", *describe(problems)])
    headers = {header: None for part in parts for header in part.source.header if header.strip()}
    taken = {cell.header for part in parts for cell in part.cells}
    return TableReport(
        columns=tuple(found),
        rows_read=used + sum(unused.values()),
        rows_used=used,
        filled=dict(zip(found, filled, strict=True)),
        unused_headers=tuple(header for header in headers if header not in taken),
        problems=problems,
        stops=(stop,) if reasons else (),
    )


def _place(db: Database, table: Table, parts: list[Part]) -> tuple[Problem, ...]:
    """Give the unused rows the numbers that a spreadsheet shows for them."""
    db.execute("CREATE OR REPLACE TEMP TABLE places (start BIGINT, file TEXT, row BIGINT)")
    for part in parts:
        rows_before = [0, *blank_lines(part.source)]
        db.execute(
            """INSERT INTO places
            SELECT $start + before, $file, $first_row + before + max(blanks) - 1
            FROM (
                SELECT unnest(counts)::BIGINT AS before, generate_subscripts(counts, 1) AS blanks
                FROM (SELECT string_split($counts, ',') AS counts)
            )
            WHERE before < $rows GROUP BY before""",
            {
                "start": part.start,
                "file": part.file,
                "first_row": part.source.first_row,
                "counts": ",".join(map(str, rows_before)),
                "rows": part.rows,
            },
        )
    found = run_sql(
        db, SQL / "parsing/unused.sql", table_name=table.name, harmless=list(HARMLESS)
    ).fetchall()
    db.execute("DROP VIEW placed; DROP TABLE places")
    return tuple(
        Problem(
            file, column, problem, rows, tuple(sorted(examples)), remedy(table, column, problem)
        )
        for file, column, problem, rows, examples in found
    )
