"""The interface of a source: it hands over a header, and rows that DuckDB can select from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal, Protocol

from registries.database import Database
from registries.errors import UserError

MAX_COLUMNS = 1_000

# Of a text file with no line end after its last row: "cut" if that row is plainly incomplete.
Ending = Literal["whole", "open", "cut"]
HeaderScore = Callable[[list[str]], int]  # how many declared columns a row names


@dataclass(frozen=True)
class RawRows:
    header: list[str]
    relation: str  # SQL, with the columns c0, c1, ... in the order of the header
    first_row: int = 1  # the number that a spreadsheet shows for the first row of data
    types: dict[int, str] = field(default_factory=dict)  # of columns that are not text
    ragged: str = "false"  # SQL: the row's cells do not line up with the header
    delimiter: str = ""
    skipped_lines: Callable[[], list[int]] = list  # for each, the rows of data before it
    ending: Ending = "whole"
    day_zero: date = date(1899, 12, 30)  # from which a spreadsheet's day numbers count
    sheet: str = ""
    sheets: tuple[str, ...] = ()  # all of the workbook that may hold rows


@dataclass(frozen=True)
class Request:
    db: Database
    scratch: Path  # for copies, which last until the table is read
    score: HeaderScore
    sheet: str | None
    is_complete: Callable[[list[str]], bool]  # whether a row names every required column


Sheets = dict[str, Iterable[RawRows]]


class Source(Protocol):
    def open(self, request: Request) -> Sheets:
        """For each sheet ("" if there is one), ways to read it. The first that works counts."""


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise UserError(f"it has over {MAX_COLUMNS:,} columns, the limit. Export fewer.")
