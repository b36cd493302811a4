"""Run this package's SQL files."""

import math
from pathlib import Path

import pyarrow as pa

from registries.database import Database, fetch_sql, run_sql

_SQL = Path(__file__).parent / "sql"


def query(db: Database, name: str, **values: object) -> Database:
    return run_sql(db, _SQL / f"{name}.sql", **values)


def fetch(db: Database, name: str, **values: object) -> pa.Table:
    return fetch_sql(db, _SQL / f"{name}.sql", **values)


def part_count(db: Database, rows: int, bytes_per_row: int) -> int:
    """Into how many parts to cut work that cannot spill, for it to fit the memory limit."""
    [(limit,)] = db.execute(
        "SELECT parse_formatted_bytes(current_setting('memory_limit'))"
    ).fetchall()
    return max(1, math.ceil(rows * bytes_per_row / limit))
