"""Keep a spreadsheet from taking a cell of a CSV file for a formula."""

import re

FORMULA = r"^(?:\s*[=+\-@]|[\t\r])"


def as_it_was(text: str) -> str:
    """Undoes `inert`."""
    return re.sub(r"^'(?=\s*[=+\-@])", "", text)


def inert(text: str) -> str:
    return f"'{text}" if re.match(FORMULA, text) else text
