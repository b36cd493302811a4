"""Add routes to the extracts."""

import csv
import io
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from registries.schema import Table
from registries.settings import TableMapping
from registries.sources.files import table_files


def save_rows(folder: Path, table: Table, routes: Sequence[tuple]) -> Path:
    """Add rows to the table without rewriting any. Returns the file that took them."""
    header = ",".join(table.column_names).encode()
    existing = table_files(folder, table.name, TableMapping())
    target, text = folder / f"{table.name}.csv", header
    if existing == [target] and target.read_bytes().splitlines()[0] == header:
        text = target.read_bytes().rstrip(b"\r\n")
    elif existing:  # in another layout, so it becomes one part of a folder
        parts = folder / existing[0].relative_to(folder).parts[0]
        if parts.is_file():
            parts = folder / table.name
            parts.mkdir()
            existing[0].rename(parts / existing[0].name)
        target = next(p for n in count(1) if not (p := parts / f"routes_{n}.csv").exists())
    rows = io.StringIO()
    csv.writer(rows, lineterminator="\n").writerows(routes)
    draft = target.with_name(f".{target.name}.part")
    draft.write_bytes(text + b"\n" + rows.getvalue().encode())
    draft.replace(target)
    return target
