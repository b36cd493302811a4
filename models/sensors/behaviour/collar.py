"""The collar paper's two methods that fit in firmware: thresholds and one decision tree."""

from functools import cache

import numpy as np
from scipy import stats
from sklearn.neighbors import NearestNeighbors
from sklearn.tree import DecisionTreeClassifier

from models.sensors.behaviour.trees import Arrays, tree_arrays

ALPHA = 0.05


def fit_thresholds(rows: np.ndarray, labels: np.ndarray) -> Arrays:
    """Each class's 95% interval on each axis, and the axes that tell it from the others.

    Arrays are classes by axes. A class uses an axis if the ANOVA is significant there and
    Tukey's test confuses it with at most one class; with no such axis it uses all three.
    """
    groups = [rows[labels == label].astype(float) for label in range(labels.max() + 1)]
    counts = np.array([len(group) for group in groups])[:, None]
    means = np.array([group.mean(axis=0) for group in groups])
    squares = np.array([group.var(axis=0) for group in groups]) * counts
    freedom = max(len(rows) - len(groups), 1)
    within = squares.sum(axis=0) / freedom + 1e-12
    between = (counts * (means - rows.mean(axis=0, dtype=float)) ** 2).sum(axis=0)
    anova_p = stats.f.sf(between / (len(groups) - 1) / within, len(groups) - 1, freedom)
    error = np.sqrt(within / 2 * (1 / counts + 1 / counts[:, None]))
    alike = np.abs(means - means[:, None]) <= _tukey_range(len(groups), freedom) * error
    overlaps = alike.sum(axis=1) - 1
    used = (anova_p < ALPHA) & (overlaps <= min(1, len(groups) - 2))
    used[~used.any(axis=1)] = True
    margin = 1.96 * np.sqrt(squares / np.maximum(counts - 1, 1) / counts)
    return {
        "low": means - margin,
        "high": means + margin,
        "weight": used / used.sum(axis=1, keepdims=True) / within,
        "overlaps": overlaps,
        "anova_p": anova_p,
    }


def threshold_scores(model: Arrays, rows: np.ndarray) -> np.ndarray:
    """Few windows fall inside an interval of a mean, so the nearest intervals win."""
    values = rows[:, None].astype(float)
    outside = np.maximum(np.maximum(model["low"] - values, values - model["high"]), 0)
    return -(outside * outside * model["weight"]).sum(axis=2)


@cache
def _tukey_range(classes: int, freedom: int) -> float:
    # The limit is within 0.1% from here on, and far quicker to integrate.
    return stats.studentized_range.ppf(1 - ALPHA, classes, np.inf if freedom > 2000 else freedom)


def smote(rows: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fill each class to the largest one's size, with points between a row and a near one."""
    rng = np.random.default_rng(0)
    counts = np.bincount(labels)
    filled = [rows]
    for label, count in enumerate(counts):
        own, wanted = rows[labels == label], counts.max() - count
        finder = NearestNeighbors(n_neighbors=min(5, count - 1) or 1).fit(own)
        near = finder.kneighbors(None if count > 1 else own, return_distance=False)
        base = rng.integers(count, size=wanted)
        other = near[base, rng.integers(near.shape[1], size=wanted)]
        filled.append(own[base] + rng.random((wanted, 1)) * (own[other] - own[base]))
    return np.vstack(filled), np.r_[labels, np.repeat(range(len(counts)), counts.max() - counts)]


def fit_tree(rows: np.ndarray, labels: np.ndarray) -> Arrays:
    tree = DecisionTreeClassifier(max_depth=10, random_state=0)
    return tree_arrays([tree.fit(*smote(rows, labels))])
