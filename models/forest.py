"""A random forest as plain arrays, and its scores."""

from collections.abc import Callable
from typing import NamedTuple

import numba
import numpy as np

from registries.progress import in_threads

LEAF = -1


class Forest(NamedTuple):
    """The nodes of all trees, each tree depth first, so a node's left child is the next node."""

    roots: np.ndarray  # each tree's first node, and lastly the number of nodes
    right: np.ndarray  # LEAF in a leaf
    feature: np.ndarray
    threshold: np.ndarray  # float32; a value up to it goes left
    missing_left: np.ndarray
    value: np.ndarray  # the at-risk share of the node's training weight
    cover: np.ndarray  # that weight

    @property
    def trees(self) -> int:
        return len(self.roots) - 1

    @property
    def base_value(self) -> float:
        """The score of a holding about which nothing is known."""
        return float(self.value[self.roots[:-1]].mean())


def predict(
    forest: Forest, matrix: np.ndarray, threads: int = 1, usable: np.ndarray | None = None
) -> np.ndarray:
    """The mean over trees, or over those marked in `usable` (trees by rows); NaN if none is."""
    scores = np.empty(len(matrix))

    def score(rows: slice) -> None:
        everywhere = np.ones((forest.trees, len(scores[rows])), bool)
        mask = everywhere if usable is None else np.ascontiguousarray(usable[:, rows])
        scores[rows] = _predict(forest, matrix[rows], mask)

    in_chunks(score, len(matrix), threads)
    return scores


def in_chunks(work: Callable[[slice], None], rows: int, threads: int, size: int = 512) -> None:
    """Threads share rows, never trees, so results do not depend on their number."""
    chunks = [slice(start, start + size) for start in range(0, rows, size)]
    in_threads(threads, work, chunks, "Batches of farms")


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _predict(forest: Forest, matrix: np.ndarray, usable: np.ndarray) -> np.ndarray:
    """All rows take one step down before any takes the next, so none waits for memory."""
    roots, right, feature, threshold, missing_left, value, _ = forest
    total, count = np.zeros(len(matrix)), np.zeros(len(matrix))
    rows, nodes = np.empty(len(matrix), np.uint32), np.empty(len(matrix), np.uint32)
    for tree in range(len(roots) - 1):
        active = 0
        for row in range(len(matrix)):
            rows[active] = row
            nodes[row] = roots[tree]
            active += usable[tree, row] & (right[roots[tree]] != LEAF)
        while active:
            going = 0
            for k in range(active):
                row = rows[k]
                node = nodes[row]
                x = matrix[row, np.uint32(feature[node])]
                left = (x <= threshold[node]) | ((x != x) & missing_left[node])
                child = np.uint32(right[node] + left * (node + 1 - right[node]))
                nodes[row] = child
                rows[going] = row
                going += right[child] != LEAF
            active = going
        for row in range(len(matrix)):
            total[row] += usable[tree, row] * value[nodes[row]]
            count[row] += usable[tree, row]
    return total / count
