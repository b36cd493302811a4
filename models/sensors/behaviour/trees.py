"""Decision trees as plain arrays, and their votes."""

from collections.abc import Callable, Sequence
from typing import Any

import numba
import numpy as np

Arrays = dict[str, np.ndarray]
_LANES = 16


def float32_thresholds(exact: np.ndarray) -> np.ndarray:
    """scikit-learn compares float32 values with float64 thresholds, so round these down."""
    rounded = exact.astype(np.float32)
    return np.where(rounded > exact, np.nextafter(rounded, np.float32(-np.inf)), rounded)


def tree_arrays(estimators: Sequence[Any]) -> Arrays:
    """The nodes of all trees in one table. A leaf's children are the leaf itself."""
    trees = [estimator.tree_ for estimator in estimators]
    sizes = np.array([tree.node_count for tree in trees])
    roots = sizes.cumsum() - sizes
    children = np.vstack([np.c_[tree.children_left, tree.children_right] for tree in trees])
    leaves = np.arange(len(children))[:, None]
    children = np.where(children < 0, leaves, children + np.repeat(roots, sizes)[:, None])
    return {
        "roots": roots.astype(np.uint32),
        "children": children.astype(np.uint32),
        "feature": np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.uint16),
        "threshold": float32_thresholds(np.concatenate([tree.threshold for tree in trees])),
        "shares": np.vstack([tree.value[:, 0] for tree in trees]).astype(np.float32),
    }


def grow_trees(
    tree: Callable[..., Any], count: int, rows: np.ndarray, labels: np.ndarray, resample: bool
) -> Arrays:
    """The trees of scikit-learn's forest with the seed 0.

    Its forests reset the process's warning filters, which goes wrong when folds run in threads.
    """
    rows, grown = np.ascontiguousarray(rows, np.float32), []
    for seed in np.random.RandomState(0).randint(2**31 - 1, size=count):
        drawn = np.random.RandomState(seed).randint(len(rows), size=len(rows))
        copies = np.bincount(drawn, minlength=len(rows)) if resample else None
        grown.append(tree(random_state=seed).fit(rows, labels, copies, check_input=False))
    return tree_arrays(grown)


def tree_votes(trees: Arrays, rows: np.ndarray) -> np.ndarray:
    """Each class's mean share in the leaves that a row reaches."""
    table = (trees[name] for name in ("roots", "children", "feature", "threshold", "shares"))
    return _votes(np.ascontiguousarray(rows, np.float32), *table)


@numba.njit(cache=True, nogil=True)
def _votes(
    rows: np.ndarray,
    roots: np.ndarray,
    children: np.ndarray,
    feature: np.ndarray,
    threshold: np.ndarray,
    shares: np.ndarray,
) -> np.ndarray:
    """Several rows descend side by side, so that the processor never waits for one of them."""
    votes = np.zeros((len(rows) + _LANES, shares.shape[1]), np.float32)
    nodes, sides = np.empty(_LANES, np.uint32), children.ravel()
    block = np.zeros((rows.shape[1], _LANES), np.float32)  # always full, which lets loops unroll
    for low in range(0, len(rows), _LANES):
        for lane, row in enumerate(rows[low : low + _LANES]):
            for column in range(len(row)):
                block[column, lane] = row[column]
        for root in roots:
            nodes[:] = root
            moving = True
            while moving:
                moving = False
                for lane in range(_LANES):
                    node = nodes[lane]
                    goes_right = block[feature[node], lane] > threshold[node]
                    nodes[lane] = child = sides[np.uint64(2 * node + goes_right)]
                    moving |= child != node
            for lane in range(_LANES):
                for label in range(shares.shape[1]):
                    votes[low + lane, label] += shares[nodes[lane], label]
    return votes[: len(rows)] / np.float32(len(roots))
