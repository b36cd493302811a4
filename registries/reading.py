"""Read the files of one declared table into a typed DuckDB table."""

from dataclasses import dataclass
from pathlib import Path

from registries.database import Database, literal, quoted, value_of
from registries.schema import Table
from registries.settings import TableMapping

TYPES = {
    "date": "DATE",
    "timestamp": "TIMESTAMP",
    "integer": "INTEGER",
    "number": "DOUBLE",
    "boolean": "BOOLEAN",
}


@dataclass(frozen=True)
class TableReport:
    columns: tuple[str, ...]
    rows_read: int
    rows_used: int


def read_table(
    db: Database,
    table: Table,
    paths: list[Path],
    mapping: TableMapping | None = None,
    store: dict[str, str] | None = None,
) -> TableReport:
    db.execute(
        'CREATE TABLE IF NOT EXISTS rejects ("table" VARCHAR, file VARCHAR, row BIGINT, "column" VARCHAR, problem VARCHAR)'
    )
    files = "[" + ", ".join(map(literal, paths)) + "]"
    source = "(SELECT 1 AS absent LIMIT 0)"
    if paths:
        source = (
            f"read_parquet({files})"
            if paths[0].suffix == ".parquet"
            else f"read_csv({files}, all_varchar = true, header = true)"
        )
    found = [row[0] for row in db.execute(f"DESCRIBE FROM {source}").fetchall()] if paths else []
    cells = [
        (store or {})
        .get(c.name, "{}")
        .format(f"{quoted(c.name) if c.name in found else 'NULL'}::{TYPES.get(c.kind, 'VARCHAR')}")
        + f" AS {quoted(c.name)}"
        for c in table.columns
    ]
    for name in found if table.open_ended else ():
        if name not in table.column_names:
            numeric = value_of(
                db,
                f"SELECT count({quoted(name)}) = count(try_cast({quoted(name)} AS DOUBLE)) FROM {source}",
            )
            cells.append(f"{quoted(name)}::{'DOUBLE' if numeric else 'VARCHAR'} AS {quoted(name)}")
    db.execute(f"CREATE OR REPLACE TABLE {table.name} AS SELECT {', '.join(cells)} FROM {source}")
    rows = value_of(db, f"SELECT count(*) FROM {table.name}")
    return TableReport(
        tuple(n for n in found if table.open_ended or n in table.column_names), rows, rows
    )
