"""What the data report says about the extracts. It holds no identifier and no cell value."""

from dataclasses import dataclass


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
