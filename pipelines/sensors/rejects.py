"""The input rows that a sensor command could not use."""

from pathlib import Path

from pipelines.commands.options import say
from registries.database import Database, value_of
from registries.extracts.rejects import write_rejects


def list_rejects(db: Database, path: Path) -> int:
    """Write them to `path`, and return how many there are.

    A CSV file is always written. Parquet, which suits millions of samples, only if there are any.
    """
    rejects = db.table("rejects").order("ALL")
    count = value_of(db, 'SELECT count(DISTINCT ("table", file, row)) FROM rejects')
    if path.suffix == ".csv":
        write_rejects(rejects.to_arrow_table(), path)
        if count:
            say(f"Rows that could not be used: {count:,}. They are listed in {path.name}")
    elif count:
        rejects.write_parquet(str(path))
    return count
