"""The codebook that turns pseudonyms back into holding numbers."""

import csv
import re
import tempfile
from pathlib import Path

from registries.database import connect
from registries.parsing.reading import read_table
from registries.schema import Column, Table
from registries.spreadsheet_text import inert

CODEBOOK = Table(
    "codebook",
    "One row per holding.",
    (
        Column("pseudonym", "id", "The holding in the pseudonymised extracts.", required=True),
        Column("holding_id", "id", "Its real number.", required=True),
    ),
    key=("pseudonym",),
)


def write_codebook(path: Path, numbers: dict[str, str]) -> None:
    with path.open("x", encoding="utf-8", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(CODEBOOK.column_names)
        writer.writerows((pseudonym, inert(numbers[pseudonym])) for pseudonym in sorted(numbers))


def read_codebook(path: Path) -> dict[str, str]:
    """Pseudonym -> real holding number."""
    with tempfile.TemporaryDirectory() as scratch, connect(Path(scratch)) as db:
        read_table(db, CODEBOOK, [path])
        rows = db.execute("FROM codebook").fetchall()
    return {pseudonym: re.sub(r"^'(?=[-=+@])", "", number) for pseudonym, number in rows}
