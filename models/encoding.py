"""Turn a feature frame into the numbers that trees split on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

_LEAST_ROWS = 10  # a rarer category is treated as missing
_MOST_CATEGORIES = 100
_PRIOR_ROWS = 50
_LARGEST = float(np.finfo(np.float32).max) / 1e9


@dataclass(frozen=True)
class Encoding:
    """One column per feature, so that a feature gets one SHAP value.

    A category becomes its place in a list ordered by the training rows' violation rate: the order
    in which a tree finds the best split of its values.
    """

    names: list[str]
    categories: dict[str, list[str]]


def fit_encoding(frame: pd.DataFrame, at_risk: np.ndarray) -> Encoding:
    """Features that never vary in training are left out."""
    names, categories = [], {}
    for name in frame.columns:
        column = frame[name]
        if pd.api.types.is_numeric_dtype(column):
            values = column.to_numpy(float)
            missing = np.isnan(values)
            if not missing.all() and (missing.any() or values.min() < values.max()):
                names.append(name)
            continue
        counts = pd.Series(at_risk).groupby(column.to_numpy()).agg(["sum", "size"])
        counts = counts[counts["size"] >= _LEAST_ROWS].nlargest(_MOST_CATEGORIES, "size")
        if len(counts) and counts["size"].iloc[0] < len(frame):
            rate = (counts["sum"] + _PRIOR_ROWS * at_risk.mean()) / (counts["size"] + _PRIOR_ROWS)
            names.append(name)
            categories[name] = rate.sort_values(kind="stable").index.tolist()
    return Encoding(names, categories)


def encode(frame: pd.DataFrame, encoding: Encoding) -> np.ndarray:
    """Missing values and unknown categories are NaN."""
    matrix = np.empty((len(encoding.names), len(frame)), np.float32)
    for row, name in zip(matrix, encoding.names, strict=True):
        if name in encoding.categories:
            codes = pd.Index(encoding.categories[name]).get_indexer(frame[name])
            row[:] = np.where(codes < 0, np.nan, codes)
        elif pd.api.types.is_numeric_dtype(frame[name]):
            row[:] = frame[name].to_numpy(float).clip(-_LARGEST, _LARGEST)
        else:  # an indicator that has turned into text since
            row[:] = np.nan
    return np.ascontiguousarray(matrix.T)
