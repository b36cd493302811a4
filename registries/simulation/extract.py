"""Stream rows to the CSV files of an extract, as the table declarations lay them out."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
from pyarrow import csv

from registries.schema import HOLDING_COLUMNS, Column, Table
from registries.tables import TABLES

NOTHING = -1  # in place of a holding, a day or a code: an empty cell
TRUTH = Table(
    "truth/holdings",
    "One row per open holding and species. No real registry has it.",
    (
        Column("holding_id", "id", "The holding."),
        Column("species", "text", "The species kept."),
        Column("violation_probability", "number", "Of a routine visit in the next 12 months."),
    ),
)
_KNOWN_ON = ("notified_on", "reported_on")
_PLAIN = csv.WriteOptions(include_header=False, quoting_style="none", batch_size=16384)


def coded(labels: Sequence[str] | pa.Array, codes: np.ndarray) -> pa.Array:
    """The label of each code."""
    return pa.array(labels, pa.string()).take(pa.array(codes, mask=codes == NOTHING))


class Extract(ExitStack):
    def __init__(self, folder: Path, holding_ids: pa.Array, end: int) -> None:
        super().__init__()
        self._folder, self._holding_ids, self._end = folder, holding_ids, end
        self._files: dict[str, BinaryIO] = {}

    def add(self, name: str, /, **values: Any) -> None:
        """Append rows, less those that the registry hears of only after the last day.

        Holdings are given by position and days as numbers. A single value fills its column.
        """
        table = TRUTH if name == TRUTH.name else TABLES[name]
        kinds = {column.name: column.kind for column in table.columns}
        names = [n for n in kinds if n in values] + [n for n in values if n not in kinds]
        if not table.open_ended and not values.keys() <= kinds.keys():
            raise KeyError(f"{name} does not declare {values.keys() - kinds.keys()}")
        count = len(next(iter(values.values())))
        rows = pa.table({n: self._column(n, kinds.get(n), values[n], count) for n in names})
        for known_on in values.keys() & _KNOWN_ON:
            rows = rows.filter(values[known_on] < self._end)
        csv.write_csv(rows, self._file(name, names), _PLAIN)

    def _column(self, name: str, kind: str | None, value: Any, count: int) -> pa.Array:
        if isinstance(value, pa.Array):
            return value
        if not isinstance(value, np.ndarray):
            return pa.repeat(value, count)
        if name in HOLDING_COLUMNS:
            return coded(self._holding_ids, value)
        if kind == "date":
            return pa.array(value.astype(np.int32), pa.date32(), mask=value == NOTHING)
        return pa.array(value, from_pandas=True)

    def _file(self, name: str, header: list[str]) -> BinaryIO:
        if name not in self._files:
            path = self._folder / f"{name}.csv"
            path.parent.mkdir(parents=True, exist_ok=True)
            self._files[name] = self.enter_context(path.open("wb"))
            self._files[name].write(f"{','.join(header)}\n".encode())
        return self._files[name]
