"""Which cells a log may quote. Columns slip and headers go missing, so a cell's form decides."""

import re

from registries.errors import private
from registries.schema import DATES, NUMBERS

_YEAR, _PART = r"(?:19|20)\d\d", r"\d\d?"
_MONTH = r"(?:[0-3]?\d|[^\W\d_]{3,9}\.?)"
_DATE = re.compile(
    rf"(?:{_YEAR}[-./]{_PART}[-./]{_PART}|[0-3]?\d[-./ ] ?{_MONTH}[-./ ](?:{_YEAR}|\d\d))"
    r"(?:[ T]\d\d?:[\d:.+Z-]+)?"
)
_CODE = re.compile(r"(?:[^\W\d]|[-/?#!]){1,24}|\d\d?")  # one word, or a small number
_AMOUNT = re.compile(r"-?\d{1,3}[.,]\d{1,3}|-\d{1,3}")
_FEW_CODES = 4  # a column with more unknown ones may hold names


def quote_cells(kind: str, cells: list[str]) -> list[str]:
    """In quotation marks, and private unless they are dates, small amounts or codes, as due."""
    form = _DATE if kind in DATES else _AMOUNT if kind in NUMBERS else None
    if kind in ("code", "boolean") and len(set(cells)) <= _FEW_CODES:
        form = _CODE
    return [
        f"'{cell}'" if form and form.fullmatch(cell.strip()) else private(f"'{cell}'")
        for cell in cells
    ]


def quote_header(header: str, recognised: bool = True) -> str:
    """A row in which no column is `recognised` may be the first record of a file without header."""
    shown = repr(header[:40])
    return shown if recognised and not re.search(r"\d{3}", header) else private(shown)
