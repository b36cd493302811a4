"""Read the files of one declared table into a typed DuckDB table, accounting for every row."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from registries.countries import CH
from registries.database import (
    Database,
    literal,
    quoted,
    run_sql,
    scratch_folder,
    two_at_a_time,
    value_of,
)
from registries.errors import PassingFault, UserError
from registries.parsing.parts import Part, append_part, create_table, damage_explained, open_sheets
from registries.parsing.problems import (
    BLANK,
    CONFLICT,
    HARMLESS,
    Problem,
    describe,
    examples_of,
    remedy,
)
from registries.parsing.repeats import mark_repeats
from registries.parsing.rivals import other_meanings
from registries.parsing.rules import Rules, mapping_mistakes
from registries.parsing.vocabulary import MISSING, SPREADSHEET_ERROR
from registries.parsing.wholeness import cut_stops, lost_zero_stops, mark_category_totals
from registries.schema import Table
from registries.settings import TableMapping
from registries.sources.files import file_sources
from registries.sources.source import Source

_SQL = Path(__file__).parent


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
    sheets: dict[tuple[str, str], bool] = field(default_factory=dict)  # by file and name: if read
    rival_meanings: tuple[str, ...] = field(default=(), repr=False)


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
    rules = Rules(table, mapping or TableMapping(), CH, store or {})
    report = survey_table(db, rules, file_sources(table.name, paths))
    if report.stops:
        raise UserError("\n".join(report.stops))
    return report


def survey_table(db: Database, rules: Rules, sources: dict[str, Source]) -> TableReport:
    """As `read_table`, from sources by name. The reasons to stop are in the report."""
    return survey_tables(db, [(rules, sources)])[0]


def survey_tables(db: Database, tables: list[tuple[Rules, dict[str, Source]]]) -> list[TableReport]:
    def survey(table: tuple[Rules, dict[str, Source]]) -> TableReport:
        with db.cursor() as session:
            return _survey(session, *table)

    if not value_of(db, "SELECT count(*) FROM duckdb_tables() WHERE table_name = 'rejects'"):
        db.execute(f"CREATE MACRO missing_words() AS [{', '.join(map(literal, MISSING))}]")
        db.execute(f"CREATE MACRO spreadsheet_error() AS {literal(SPREADSHEET_ERROR)}")
        run_sql(db, _SQL / "typed.sql")
        run_sql(db, _SQL / "faults.sql")
    with _in_file_order(db):
        return two_at_a_time(db, survey, tables, "Tables")


def _survey(db: Database, rules: Rules, sources: dict[str, Source]) -> TableReport:
    stops = mapping_mistakes(db, rules)
    create_table(db, rules, to_fill=bool(sources and not stops))
    if stops or not sources:
        return TableReport(files=len(sources), stops=tuple(stops))
    db.execute('DELETE FROM rejects WHERE "table" = ?', [rules.table.name])
    parts: list[Part] = []
    report = TableReport()
    sheets: dict[tuple[str, str], bool] = {}
    meanings: list[str] = []
    with scratch_folder(db) as scratch:
        for name, source in sources.items():
            try:
                with damage_explained():
                    for sheet, readings in open_sheets(db, rules, source, scratch).items():
                        file = f"{name} [{sheet}]" if sheet else name
                        parts.append(append_part(db, rules, file, readings, parts))
                        raw = parts[-1].raw
                        sheets = {(name, other): False for other in raw.sheets} | sheets
                        sheets[name, raw.sheet] = True
            except PassingFault as error:
                raise PassingFault(f"{name}: {error}") from None
            except UserError as error:
                stops.append(f"{name}: {error}")
        if parts and rules.latest:
            stops += cut_stops(db, rules.table, parts) + lost_zero_stops(db, rules.table, parts)
            mark_category_totals(db, rules.table)
        if rival := rules.rival:
            meanings = [m for part in parts for m in other_meanings(db, rules, rival, part)]
        if parts:
            report = _account(db, rules.table, parts, rules.mapping)
    for column in ("_faults", "_spelling", "_part"):
        db.execute(f"ALTER TABLE {quoted(rules.table.name)} DROP {column}")
    return replace(
        report,
        files=len(sources),
        stops=(*stops, *report.stops),
        sheets=sheets,
        rival_meanings=tuple(dict.fromkeys(meanings)),
    )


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
    further = [column for column in found.values() if column.name not in table.column_names]
    db.execute(
        f"""CREATE OR REPLACE TEMP TABLE unused AS
        SELECT rowid AS id, generate_subscripts(_faults, 1) AS position,
            unnest(_faults, recursive := true), NULL::BIGINT AS other
        FROM {name} WHERE _faults[1].problem <> '{BLANK}'"""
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
    most = 0 if table.spares_no_row else mapping.max_rejected_share
    if lost > most * (used + lost):
        reasons.append(
            f"{lost:,} of {used + lost:,} rows are rejected, over the limit of {100 * most:g}%"
        )
    stop = "\n  ".join([f"{table.name}: {' and '.join(reasons)}.", *describe(problems)])
    headers = {header: None for part in parts for header in part.raw.header if header.strip()}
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
        skipped = str([0, *part.raw.skipped_lines()])  # as text, a long list binds much faster
        where = {"start": part.start, "file": part.file, "first_row": part.raw.first_row}
        run_sql(db, _SQL / "places.sql", skipped=skipped, rows=part.rows, **where)
    placed = run_sql(db, _SQL / "unused.sql", table_name=table.name, harmless=list(HARMLESS))
    found = placed.fetchall()
    db.execute("DROP VIEW placed; DROP TABLE places")
    return tuple(
        Problem(
            file,
            column,
            problem,
            rows,
            examples_of(table, column, examples),
            remedy(table, column, problem),
        )
        for file, column, problem, rows, examples in found
    )
