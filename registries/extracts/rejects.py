"""Every row that was not used: its table, file, row, column and problem."""

import csv
from pathlib import Path

import pyarrow as pa

from registries.extracts.loaded import Extracts
from registries.spreadsheet_text import inert


def rejected_rows(extracts: Extracts) -> pa.Table:
    return extracts.db.sql("FROM rejects ORDER BY ALL").to_arrow_table()


def write_rejects(rejects: pa.Table, path: Path) -> None:
    """File names and headers are the user's, so none may start a formula."""
    with path.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(rejects.column_names)
        for batch in rejects.to_batches(10_000):
            writer.writerows(map(inert, map(str, row.values())) for row in batch.to_pylist())
