"""What the data report says about the extracts. It holds no identifier and no cell value."""

from dataclasses import asdict, dataclass
from datetime import date
from typing import TYPE_CHECKING

from registries.checks.coverage import DATED_TABLES, thin_months
from registries.tables import TABLES

if TYPE_CHECKING:
    from registries.extracts.loading import Extracts


@dataclass(frozen=True)
class Quality:
    """Plain rows for `check` and the run report. Dates are ISO text; shares run from 0 to 1."""

    tables: list[dict]  # table, files, rows_read, rows_used, rows_rejected
    rejects: list[dict]  # table, column, problem, rows
    coverage: list[dict]  # table, start, end
    filled: list[dict]  # table, column, share
    matches: list[dict]  # table, target, rows, share
    thin_months: list[dict]  # table, month, rows, usual
    absent_tables: list[str]
    absent_columns: dict[str, list[str]]
    notes: list[str]


def assess(extracts: "Extracts", as_of: date | None) -> Quality:
    reports = extracts.reports
    rejects = extracts.db.execute(
        'SELECT "table", "column", problem, count(*) FROM rejects GROUP BY ALL ORDER BY ALL'
    ).fetchall()
    spans = {table: span for table in DATED_TABLES if (span := extracts.coverage(table, as_of))}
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
    return Quality(
        tables=[
            {
                "table": name,
                "files": report.files,
                "rows_read": report.rows_read,
                "rows_used": report.rows_used,
                "rows_rejected": report.rows_read - report.rows_used,
            }
            for name, report in reports.items()
        ],
        rejects=[
            dict(zip(("table", "column", "problem", "rows"), r, strict=True)) for r in rejects
        ],
        coverage=[
            {"table": table, "start": str(span.start), "end": str(span.end)}
            for table, span in spans.items()
        ],
        filled=[
            {"table": name, "column": column, "share": rows / report.rows_used}
            for name, report in reports.items()
            for column, rows in report.filled.items()
            if report.rows_used
        ],
        matches=[asdict(match) for match in extracts.matches],
        thin_months=[
            {"table": table, "month": month, "rows": rows, "usual": usual}
            for table, span in spans.items()
            for month, rows, usual in thin_months(extracts.daily_counts(table, as_of), span)
        ],
        absent_tables=[n for n in TABLES if not extracts.has(n) and n != "cattle_stays"],
        absent_columns={name: columns for name, columns in absent.items() if columns},
        notes=notes,
    )
