"""Tell from the end of a text file whether it was cut off in mid-row."""

import csv
import re
from pathlib import Path

from registries.sources.source import Ending

TAIL = 100_000  # characters
_HABIT = 20  # so many rows show how the exporter always writes the last cell


def tail_of(path: Path) -> str:
    """Of a file in UTF-8 or Windows-1252, good for counting cells only."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - TAIL))
        return file.read().decode("latin-1").replace("\r", "\n")


def ending_of(tail: str, delimiter: str, header: list[str]) -> Ending:
    """Many sound files lack the last line end, so the last row is compared with those above."""
    *lines, end = tail[-TAIL:].split("\n")
    if not lines or not end.strip(f" \x1a{delimiter}"):
        return "whole"
    named = max((i + 1 for i, name in enumerate(header) if name.strip()), default=1)
    *above, last = (
        next(csv.reader([line], delimiter=delimiter)) for line in [*filter(None, lines[1:]), end]
    )
    if len(last) < named:
        as_often = sum(len(row) == len(last) for row in above) >= max(1, len(above) / _HABIT)
        return "open" if as_often else "cut"
    if end.count('"') % 2 and f'{delimiter}"' in end and not end.endswith('"'):
        return "cut"
    cells = [row[named - 1] for row in above if len(row) >= named]
    if _is_start_of_a_date(last[named - 1], cells):
        return "cut"
    lengths = list(map(len, cells))
    if len(lengths) >= _HABIT and len(last[named - 1]) < min(lengths):
        return "cut" if not last[named - 1] or min(lengths) == max(lengths) > 1 else "open"
    return "open"


def _is_start_of_a_date(cell: str, above: list[str]) -> bool:
    """2024-03-1 and 13.03.20 would read as other days."""
    own, *others = (re.sub(r"\d", "0", text) for text in (cell, *above))
    dates = {shape for shape in others if re.fullmatch(r"0+([-./]0+){2}", shape)}
    return bool(own) and own not in others and any(shape.startswith(own) for shape in dates)
