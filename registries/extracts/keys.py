"""Give each holding one key, whatever numbers the tables have for it."""

from pathlib import Path

from registries.database import Database, run_sql
from registries.tables import LINKABLE, TABLES


def link_holdings(db: Database) -> None:
    numbers = " UNION ALL ".join(
        f"""SELECT '{name}' AS source, {column} AS source_id, count(*) AS records
        FROM raw_{name} WHERE {column} IS NOT NULL GROUP BY {column}"""
        for name in ("holdings", *LINKABLE)
        for column in TABLES[name].holding_columns
    )
    db.execute(f"CREATE TABLE numbers AS {numbers}")
    run_sql(db, Path(__file__).with_suffix(".sql"))
