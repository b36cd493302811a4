"""Turn a feature frame into the numbers that trees split on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

_LEAST_ROWS = 10  # a rarer category is treated as missing
MOST_CATEGORIES = 100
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


def fit_encoding(frame: pd.DataFrame, rows: np.ndarray, found: np.ndarray) -> Encoding:
    """`rows` and `found` are by visit. Features that never vary in training are left out."""
    names, categories = [], {}
    for name in frame.columns:
        column = frame[name]
        if pd.api.types.is_numeric_dtype(column):
            values = column.to_numpy(float)[rows]
            missing = np.isnan(values)
            if not missing.all() and (missing.any() or values.min() < values.max()):
                names.append(name)
            continue
        codes, levels = pd.factorize(column, sort=True)
        sizes = pd.Series(codes[np.unique(rows)]).value_counts().sort_index()
        common = sizes[(sizes.index >= 0) & (sizes >= _LEAST_ROWS)].nlargest(MOST_CATEGORIES)
        if len(common) and common.iloc[0] < sizes.sum():
            rates = _rates(codes[rows], found, len(levels))[common.index]
            names.append(name)
            categories[name] = levels[common.index[np.argsort(rates, kind="stable")]].tolist()
    return Encoding(names, categories)


def with_unseen_categories(
    matrix: np.ndarray, encoding: Encoding, folds: np.ndarray, rows: np.ndarray, found: np.ndarray
) -> np.ndarray:
    """For training: a row's categories take their places from the other folds' visits alone.

    Otherwise a place would give away the row's own result, and noise would pass for skill.
    """
    matrix = matrix.copy()
    for name, levels in encoding.categories.items():
        column = matrix[:, encoding.names.index(name)]
        codes = np.nan_to_num(column, nan=-1).astype(int)
        # Equal rates go by name, since the stored order comes from all the results.
        by_name = np.argsort(np.argsort(levels))
        for fold in np.unique(folds):
            others, own = folds[rows] != fold, (folds == fold) & (codes >= 0)
            rates = _rates(codes[rows[others]], found[others], len(levels))
            column[own] = np.argsort(np.lexsort((by_name, rates)))[codes[own]]
    return matrix


def _rates(codes: np.ndarray, found: np.ndarray, count: int) -> np.ndarray:
    """Of violations in each category, shrunk. The code -1 is a missing one."""
    violations, visits = (np.bincount(codes + 1, w, count + 1)[1:] for w in (found, None))
    return (violations + _PRIOR_ROWS * found.sum() / max(len(found), 1)) / (visits + _PRIOR_ROWS)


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
