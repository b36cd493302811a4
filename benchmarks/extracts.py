"""Simulated extracts that 0.1.0 can read as well: cattle and pigs, and no tours."""

from pathlib import Path

import duckdb

from benchmarks.measure import farmrisk
from registries.database import run_sql


def without_tours(folder: Path, *world: object) -> Path:
    farmrisk("simulate", folder, "--only-cattle-and-pigs", *world)
    for table in ("inspectors", "absences"):
        (folder / f"{table}.csv").unlink()
    return folder


def give_short_lives(folder: Path, animals: int) -> Path:
    """Replace the cattle with some that the simulator did not make."""
    with duckdb.connect() as db:
        holdings = str(folder / "holdings.csv")
        run_sql(db, Path(__file__).with_name("short_lives.sql"), holdings=holdings, animals=animals)
        for table in ("animals", "cattle_events"):
            db.table(table).write_csv(str(folder / f"{table}.csv"))
    return folder
