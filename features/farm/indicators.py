"""The office's own indicators."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from features.columns import Columns
from features.scope import Scope
from features.window import add_months
from registries.database import quoted
from registries.extracts.farm_numbers import FarmNumbers


def indicator_rows(scope: Scope, months: int) -> pd.DataFrame:
    """Of all holdings, by holding and day, the latest first. Columns of numbers are numeric."""
    since = add_months(scope.window.as_of, -months)
    rows = scope.fetch(Path(__file__).with_suffix(".sql"), since=since)
    rows = rows.to_pandas(date_as_object=False).set_index(["holding", "observed_on"])
    for text in rows.select_dtypes(exclude="number").columns:
        if (numbers := _as_numbers(scope, text)) is not None:
            rows = rows[rows[text].isna() | rows[text].isin(numbers)]  # as typos are on reading
            rows[text] = rows[text].map(numbers).astype(float)
    return rows


def latest_indicators(scope: Scope) -> Columns:
    """Each holding's latest row of the last 12 months.

    Columns that never share a row come from different sources, such as antibiotic use and sensor
    summaries. Each source has its own latest row, so that one does not hide another.
    """
    rows = indicator_rows(scope, months=12).droplevel("observed_on")
    filled = rows.notna().drop_duplicates().to_numpy(int)
    count, source = connected_components(filled.T @ filled)
    columns = {}
    for number in range(count):
        own = rows.loc[:, source == number]
        own = own.dropna(how="all") if count > 1 else own
        latest = own[~own.index.duplicated()]
        for name, values in latest.items():
            shown = without_farm_numbers(values, scope.extracts.farm_numbers)
            kind = float if pd.api.types.is_numeric_dtype(values) else object
            columns[f"indicator_{name}"] = shown.reindex(scope.holdings).to_numpy(kind)
    return columns


def _as_numbers(scope: Scope, name: str) -> dict[str, float] | None:
    """The number behind each text, if the rows known so far hold mostly numbers."""
    mapping = scope.extracts.settings.mapping("indicators")
    if name in mapping.text_columns:
        return None
    found = scope.db.execute(
        f"""SELECT text, count(*), if(is_number(text), read_number(
            text, coalesce(?, max(decimal_mark_of(text)) OVER (), '.')), NULL)
        FROM (SELECT {quoted(name)} AS text FROM indicators WHERE observed_on < ?)
        WHERE text IS NOT NULL GROUP BY text""",
        [mapping.decimal, scope.window.as_of],
    ).fetchall()
    if found and sum(-rows if number is None else rows for _, rows, number in found) <= 0:
        return None
    return {text: number for text, _, number in found if number is not None}


def without_farm_numbers(values: pd.Series, numbers: FarmNumbers) -> pd.Series:
    """As reasons and in the stored model, they would reach other cantons and farmers."""
    distinct = values.dropna().unique()
    if pd.api.types.is_numeric_dtype(values):
        whole = not np.mod(distinct, 1).any()
        return (
            values * np.nan if whole and numbers.make_up([f"{v:.0f}" for v in distinct]) else values
        )
    if numbers.make_up(distinct):
        return values.where(values.isna())
    return values.mask(values.isin([text for text in distinct if numbers.occur_in(text)]))
