"""Check the tables behind tours, and take them out of the database."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from registries.database import Database, connect, fetch_sql, run_sql
from registries.errors import private
from registries.fieldwork.tables import CONTACTS
from registries.parsing.reading import read_table
from registries.settings import TableMapping

if TYPE_CHECKING:
    import pandas as pd

_MISMATCHES = {
    "absent": "absences: {0:,} rows name an inspector who is not in `inspectors`, such as {1}. "
    "Correct the number, or delete the rows of those who have left.",
    "barred": "inspectors: `barred` names no known holding in {0:,} rows, such as that of {1}. "
    "Write the numbers as `holdings` has them, with commas between them.",
    "canton": "inspectors: no `canton` is spelled as in `holdings`.",
}


@dataclass(frozen=True)
class Fieldwork:
    inspectors: pd.DataFrame
    absences: pd.DataFrame
    car_times: pd.DataFrame
    contacts: pd.DataFrame  # one row per holding


def fieldwork_stops(db: Database) -> list[str]:
    """Or an inspector would be sent out while away, or to a farm that they must not visit."""
    found = run_sql(db, Path(__file__).with_name("mismatches.sql")).fetchall()
    return [_MISMATCHES[kind].format(rows, private(example)) for kind, rows, example in found]


def take_fieldwork(db: Database) -> Fieldwork:
    names = "inspectors", "absences", "car_times"
    frames = (db.sql(f"FROM {name} ORDER BY ALL").to_arrow_table().to_pandas() for name in names)
    inspectors, absences, car_times = frames
    return Fieldwork(inspectors, absences, car_times, _contacts(db))


def read_contacts(path: Path, mapping: TableMapping) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as scratch, connect(Path(scratch)) as db:
        read_table(db, CONTACTS, [path], mapping)
        return _contacts(db)


def _contacts(db: Database) -> pd.DataFrame:
    if len(db.table("contacts").columns) == 1:
        return db.sql("FROM contacts LIMIT 0").to_arrow_table().to_pandas()
    return fetch_sql(db, Path(__file__).with_name("contacts.sql")).to_pandas()
