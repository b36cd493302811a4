"""Turn a feature frame into the numbers that trees split on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

_LEAST_ROWS = 10  # a rarer category is treated as missing
MOST_CATEGORIES = 100
_LARGEST = float(np.finfo(np.float32).max) / 1e9


@dataclass(frozen=True)
class Encoding:
    """One column per feature, so that a feature gets one SHAP value.

    A category becomes its place in a list. The order is by frequency, never by results: one made
    from results, even from other folds', lets noise pass for skill in held-out scores.
    """

    names: list[str]
    categories: dict[str, list[str]]


def fit_encoding(frame: pd.DataFrame) -> Encoding:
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
        sizes = column.value_counts().sort_index().sort_values(ascending=False, kind="stable")
        common = sizes[sizes >= _LEAST_ROWS].head(MOST_CATEGORIES)
        if len(common) and common.iloc[0] < len(frame):
            names.append(name)
            categories[name] = common.index.tolist()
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
