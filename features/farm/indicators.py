"""The office's own indicators."""

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse.csgraph import connected_components

from features.columns import Columns


def latest_indicators(found: pa.Table, holdings: np.ndarray) -> Columns:
    """Each holding's latest row of the last 12 months.

    Columns that never share a row come from different sources, such as antibiotic use and sensor
    summaries. Each source has its own latest row, so that one does not hide another.
    """
    rows = found.to_pandas().set_index("holding")
    filled = rows.notna().drop_duplicates().to_numpy(int)
    count, source = connected_components(filled.T @ filled)
    columns = {}
    for number in range(count):
        own = rows.loc[:, source == number]
        own = own.dropna(how="all") if count > 1 else own
        for name, values in own[~own.index.duplicated()].reindex(holdings).items():
            numeric = pd.api.types.is_numeric_dtype(values)
            columns[f"indicator_{name}"] = values.to_numpy(float if numeric else object)
    return columns
