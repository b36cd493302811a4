"""Find the header among rows of text, and line the other rows up with it."""

import csv
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from statistics import mode
from uuid import uuid4

from registries.database import file_literal, literal
from registries.sources.source import MAX_COLUMNS, HeaderScore, RawRows

MAX_LINE = 1_000_000  # characters
MAX_TITLE_ROWS = 50


def header_position(rows: list[list[str]], score: HeaderScore) -> int:
    """The first row that names most columns or, if none names any, that fills most cells."""
    rows = [row[: MAX_COLUMNS + 1] for row in rows]
    return max(range(len(rows)), key=lambda i: (score(rows[i]), sum(map(bool, rows[i]))))


def lined_up(header: list[str], rows: Iterable[list[str]], above: int, scratch: Path) -> RawRows:
    """Write rows out at one width, each marked if it was too long or too short.

    Short rows are in order where the exporter always leaves out empty cells at the end.
    """
    rows = iter(rows)
    first = list(islice(rows, 100))
    width = len(header)
    named = max((i + 1 for i, name in enumerate(header) if name.strip()), default=width)
    widest = max(width, mode([len(row) for row in first if any(row)] or [0]))
    writes_empty_ends = False
    copy = scratch / f"{uuid4()}.csv"
    with copy.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out, quoting=csv.QUOTE_ALL, lineterminator="\n")
        for row in chain(first, rows):
            shape = ""
            if len(row) < named:
                shape = "short"
            elif len(row) > widest or "".join(row[width:]).strip():
                shape = "long"
            elif not row[named - 1] and any(row):
                writes_empty_ends = True
            writer.writerow([*row[:width], *[""] * (width - len(row)), shape])
    ragged = f"c{width} IS NOT NULL" if writes_empty_ends else f"c{width} = 'long'"
    return RawRows(header, csv_relation(copy, ",", 0, width + 1), above + 2, ragged=ragged)


def csv_relation(path: Path, delimiter: str, skip: int, width: int) -> str:
    columns = ", ".join(f"c{i}: 'VARCHAR'" for i in range(width))
    return (
        f"read_csv({file_literal(path)}, auto_detect = false, header = false, skip = {skip}, "
        f"delim = {literal(delimiter)}, quote = '\"', escape = '\"', columns = {{{columns}}}, "
        f"max_line_size = {MAX_LINE}, buffer_size = {8 * MAX_LINE}, compression = 'none', "
        "hive_partitioning = false)"
    )
