"""What the data report says about the extracts. It holds no identifier."""

from dataclasses import dataclass
from datetime import date

from registries.checks.coverage import Span, ThinMonth, thin_months
from registries.checks.gaps import Gap
from registries.checks.joins import Match
from registries.database import value_of
from registries.extracts.loaded import Extracts
from registries.extracts.strange_codes import StrangeCodes, strange_codes
from registries.tables import TABLES, YEARLY_TABLES


@dataclass(frozen=True)
class RowCount:
    table: str
    files: int
    rows_read: int
    rows_used: int
    rows_rejected: int


@dataclass(frozen=True)
class RejectCount:
    table: str
    column: str
    problem: str
    rows: int


@dataclass(frozen=True)
class FilledShare:
    table: str
    column: str
    share: float  # of the rows used, from 0 to 1


@dataclass(frozen=True)
class Quality:
    tables: list[RowCount]
    rejects: list[RejectCount]
    coverage: dict[str, Span]  # by table
    gaps: list[Gap]
    partly_filled: list[FilledShare]
    matches: list[Match]
    thin_months: dict[str, list[ThinMonth]]  # of the tables that have any
    absent_tables: list[str]
    absent_columns: dict[str, list[str]]
    notes: list[str]
    unread: list[str]  # files and sheets
    strange_codes: list[StrangeCodes]


def assess_quality(extracts: Extracts, as_of: date | None) -> Quality:
    reports = extracts.reports
    rejects = extracts.db.execute(
        'SELECT "table", "column", problem, count(*) FROM rejects GROUP BY ALL ORDER BY ALL'
    ).fetchall()
    dated = extracts.dated_tables
    judged = (*dated, "findings", *YEARLY_TABLES)
    spans = {table: span for table in dated if (span := extracts.coverage(table, as_of))}
    absent = {
        name: [column for column in TABLES[name].column_names if not extracts.has(name, column)]
        for name, report in reports.items()
        if report.columns
    }
    notes = [f"The table {name} has no rows." for name, r in reports.items() if not r.rows_read]
    notes += [
        f"Only {match.share:.0%} of {match.table} match {match.target}."
        for match in extracts.matches
        if match.share < 0.5
    ]
    if extracts.country.is_guess:
        notes.append(
            "The regions are not plainly Swiss, so no code has its Swiss meaning. The defaults of "
            '[plan] are still Swiss: set country = "CH" or "none" in farmrisk.toml.'
        )
    for name in YEARLY_TABLES if as_of else ():
        last = value_of(extracts.db, f"SELECT max(year) FROM {name} WHERE known_on < ?", as_of)
        if as_of and last and last < as_of.year - 1:
            notes.append(f"The table {name} ends with the year {last}.")
    return Quality(
        tables=[
            RowCount(name, r.files, r.rows_read, r.rows_used, r.rows_read - r.rows_used)
            for name, r in reports.items()
        ],
        rejects=[RejectCount(*row) for row in rejects],
        coverage=spans,
        gaps=[gap for table in judged if as_of for gap in extracts.gaps(table, as_of)],
        partly_filled=[
            FilledShare(name, column, rows / report.rows_used)
            for name, report in reports.items()
            for column, rows in report.filled.items()
            if rows < report.rows_used
        ],
        matches=extracts.matches,
        thin_months={
            table: months
            for table, span in spans.items()
            if (months := thin_months(extracts.daily_counts(table, as_of), span))
        },
        absent_tables=[n for n in TABLES if not extracts.has(n) and n != "cattle_stays"],
        absent_columns={name: columns for name, columns in absent.items() if columns},
        notes=notes,
        unread=extracts.unread,
        strange_codes=strange_codes(extracts),
    )
