"""Spread query results into one array per feature."""

import itertools
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from features.declaration import PERCENTILES, SLOTS

Columns = dict[str, np.ndarray]
MOST_CATEGORIES = 40
SPARSE = np.dtype([("row", int), ("value", float)])


def spread(result: pa.Table, holdings: np.ndarray, least_holdings: int = 1) -> Columns:
    """Arrays in the order of the sorted keys `holdings`, missing where the result has no row.

    A column named like `{event}_per_year` becomes one feature for each value of the column
    `event`. Of values outside a closed list, all but the commonest are `SPARSE`.
    """
    rows = np.searchsorted(holdings, result["holding"].to_numpy())
    slot = next((name for name in result.column_names if _is_slot(name, result)), None)
    members, rare = _members(result[slot], slot, least_holdings) if slot else ({}, set())
    columns = {}
    for template in result.column_names:
        if template in ("holding", slot) or pa.types.is_struct(result[template].type):
            continue
        marker = f"{{{slot}}}"
        picks = members.items() if marker in template else [("", slice(None))]
        for (name, values), (member, pick) in itertools.product(_arrays(template, result), picks):
            if marker in template and member in rare:
                column = np.empty(len(rows[pick]), SPARSE)
                column["row"], column["value"] = rows[pick], values[pick]
            else:
                column = np.full(len(holdings), None if values.dtype == object else np.nan)
                column[rows[pick]] = values[pick]
            columns[name.replace(marker, member)] = column
    return columns


def counts_of(result: pa.Table, holdings: np.ndarray) -> dict[str, np.ndarray]:
    """Cases and exposure of each rate that the result has as `counted(...) AS <rate>_counts`."""
    counts = {}
    for field in result.schema:
        if pa.types.is_struct(field.type):
            both = spread(result.select(["holding", field.name]).flatten(), holdings)
            counts[field.name.removesuffix("_counts")] = np.column_stack(list(both.values()))
    return counts


def _is_slot(name: str, result: pa.Table) -> bool:
    return any(f"{{{name}}}" in template for template in result.column_names)


def _members(
    values: pa.ChunkedArray, slot: str, least: int
) -> tuple[dict[str, np.ndarray], set[str]]:
    """The rows of each value, and the rare values."""
    codes, names = pd.factorize(values.cast(pa.string()).to_pandas(), sort=True)
    order = np.argsort(codes, kind="stable")
    parts = np.split(order, np.searchsorted(codes[order], np.arange(len(names))))[1:]
    rows = dict(zip(names, parts, strict=True))
    if slot in SLOTS:
        return {name: rows.get(name, order[:0]) for name in SLOTS[slot]}, set()
    ranked = sorted(rows, key=lambda name: -len(rows[name]))
    common = {name for name in ranked[:MOST_CATEGORIES] if len(rows[name]) >= least}
    return {name: rows[name] for name in ranked}, rows.keys() - common


def _arrays(template: str, result: pa.Table) -> Iterator[tuple[str, np.ndarray]]:
    column = result[template]
    if pa.types.is_list(column.type):
        for position, percentile in enumerate(PERCENTILES):
            name = template.replace("{percentile}", str(percentile))
            yield name, pc.list_element(column, position).to_numpy().astype(float)
    elif pa.types.is_string(column.type):
        yield template, column.to_numpy().astype(object)
    else:
        yield template, column.cast(pa.float64(), safe=False).to_numpy()
