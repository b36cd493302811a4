"""Open DuckDB offline, and run named SQL files on it."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import duckdb

Database = duckdb.DuckDBPyConnection
SQL = Path(__file__).parent


def connect(spill: Path, memory_mb: int = 2200, threads: int | None = None) -> Database:
    """An in-memory database that spills to `spill` and downloads nothing."""
    config: dict = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "temp_directory": str(spill),
        "memory_limit": f"{memory_mb}MB",
        "preserve_insertion_order": False,
    }
    db = duckdb.connect(config=config | ({"threads": threads} if threads else {}))
    db.execute("SET enable_progress_bar = false")
    return db


def run_sql(db: Database, path: Path, **values: object) -> Database:
    """Run each statement of a file, bound to the `$names` it uses. Fetch from the result."""
    for statement, names in _statements(path):
        try:
            db.execute(statement, {name: values[name] for name in names})
        except duckdb.Error as error:
            error.add_note(f"in {path.name}")
            raise
    return db


def fetch_sql(db: Database, path: Path, **values: object) -> Any:
    """Run a file of one query, and return its rows as an Arrow table."""
    [(statement, names)] = _statements(path)
    try:
        return db.sql(statement, params={name: values[name] for name in names}).to_arrow_table()
    except duckdb.Error as error:
        error.add_note(f"in {path.name}")
        raise


@cache
def _statements(path: Path) -> list[tuple[str, set[str]]]:
    text = re.sub(r"--.*", "", path.read_text(encoding="utf-8"))
    parts = [part for part in text.split(";\n") if part.strip()]
    return [(part, set(re.findall(r"\$([a-z_]+)", part))) for part in parts]


def value_of(db: Database, query: str, *values: object) -> Any:
    """The one value that a query returns."""
    return db.execute(query, values).fetchall()[0][0]


def quoted(name: str) -> str:
    """A user's column name as an SQL identifier."""
    return '"' + name.replace('"', '""') + '"'


def literal(text: object) -> str:
    """A user's text as an SQL string, for generated expressions where nothing can be bound."""
    return "'" + str(text).replace("'", "''").replace("\0", "") + "'"
