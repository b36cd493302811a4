"""The codebook that turns pseudonyms back into the numbers of holdings and inspectors."""

import csv
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from registries.database import connect
from registries.errors import UserError, private
from registries.parsing.reading import read_table
from registries.schema import Column, Table
from registries.spreadsheet_text import as_it_was, inert

CODEBOOK = Table(
    "codebook",
    "One row per holding or inspector.",
    (
        Column("pseudonym", "id", "As in the pseudonymised extracts.", required=True),
        Column("holding_id", "id", "The real number.", required=True),
    ),
    key=("pseudonym",),
    spares_no_row=True,
)
_OF_A_HOLDING = re.compile(r"H[0-9A-F]{16}")


def extend_codebook(path: Path, numbers: dict[str, str]) -> None:
    """An existing one keeps its rows, so that it serves earlier deliveries too."""
    known = read_codebook(path) if path.exists() else {}
    pseudonyms = {(pseudonym[0], number): pseudonym for pseudonym, number in known.items()}
    if any(pseudonyms.get((new[0], number), new) != new for new, number in numbers.items()):
        raise UserError(f"{path} was made with another key. Use that key, or a new codebook.")
    draft = path.with_name(f".{path.name}.part")
    with draft.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(CODEBOOK.column_names)
        writer.writerows((key, inert(number)) for key, number in sorted((known | numbers).items()))
    draft.replace(path)


def read_codebook(path: Path) -> dict[str, str]:
    """Pseudonym -> real number."""
    with tempfile.TemporaryDirectory() as scratch, connect(Path(scratch)) as db:
        read_table(db, CODEBOOK, [path])
        rows = db.execute("FROM codebook").fetchall()
    return {pseudonym: as_it_was(number) for pseudonym, number in rows}


def as_in_run(numbers: Iterable[str], holdings: Iterable[str], codebook: Path | None) -> list[str]:
    """Holdings' numbers as a user gave them, in the form that the run's `holdings` have."""
    if not all(map(_OF_A_HOLDING.fullmatch, holdings)):
        return list(numbers)
    book = read_codebook(codebook) if codebook else {}
    pseudonyms = {real: key for key, real in book.items() if _OF_A_HOLDING.fullmatch(key)}
    found = [pseudonyms.get(number, number) for number in numbers]
    if real := next((number for number in found if not _OF_A_HOLDING.fullmatch(number)), None):
        raise UserError(
            f"{codebook} has no holding {private(real)}."
            if codebook
            else f"The holdings have pseudonyms, and {private(real)} looks like a real number. "
            "Give --codebook with the file that `farmrisk pseudonymise` wrote."
        )
    return found
