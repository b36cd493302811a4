"""Open DuckDB offline, and run named SQL files on it."""

import glob
import math
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from registries.progress import in_threads

Database = duckdb.DuckDBPyConnection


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


def spill_folder(db: Database) -> Path:
    """Copies of confidential records go where the database spills, which its owner cleans up."""
    spill = Path(value_of(db, "SELECT current_setting('temp_directory')"))
    spill.mkdir(parents=True, exist_ok=True)
    return spill


@contextmanager
def scratch_folder(db: Database) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=spill_folder(db)) as folder:
        yield Path(folder)


def part_count(db: Database, rows: int, bytes_per_row: int) -> int:
    """Into how many parts to cut work that cannot spill, for it to fit the memory limit."""
    limit = value_of(db, "SELECT parse_formatted_bytes(current_setting('memory_limit'))")
    return max(1, math.ceil(rows * bytes_per_row / limit))


def two_at_a_time[Job, Done](
    db: Database, work: Callable[[Job], Done], jobs: Sequence[Job], what: str
) -> list[Done]:
    """While one job is in Python, the other's queries run. Each must use a cursor of its own."""
    threads = value_of(db, "SELECT current_setting('threads')")
    return in_threads(min(threads, 2), work, jobs, what)


def run_sql(db: Database, path: Path, **values: object) -> Database:
    """Run each statement of a file, bound to the `$names` it uses. Fetch from the result."""
    with _statements(db, path) as statements:
        for statement in statements:
            db.execute(statement, {name: values[name] for name in statement.named_parameters})
    return db


def fetch_sql(db: Database, path: Path, **values: object) -> Any:
    """Run a file of one query, and return its rows as an Arrow table."""
    with _statements(db, path) as [query]:
        bound = {name: values[name] for name in query.named_parameters}
        return db.sql(query, params=bound).to_arrow_table()


@contextmanager
def _statements(db: Database, path: Path) -> Iterator[list[duckdb.Statement]]:
    try:
        yield db.extract_statements(path.read_text(encoding="utf-8"))
    except duckdb.Error as error:
        error.add_note(f"in {path.name}")
        raise


def value_of(db: Database, query: str, *values: object) -> Any:
    """The one value that a query returns."""
    return db.execute(query, values).fetchall()[0][0]


def quoted(name: str) -> str:
    """A user's column name as an SQL identifier."""
    return '"' + name.replace('"', '""') + '"'


def literal(text: object) -> str:
    """A user's text as an SQL string, for generated expressions where nothing can be bound."""
    return "'" + str(text).replace("'", "''").replace("\0", "") + "'"


def file_literal(path: Path) -> str:
    """A path for DuckDB's readers, which would take it for a pattern."""
    return literal(glob.escape(str(path.absolute())))
