"""A random forest as plain arrays, and its scores."""

from collections.abc import Callable
from typing import NamedTuple

import numba
import numpy as np

from registries.progress import in_threads

LEAF = -1
_BLOCK = 256  # rows that go through a tree together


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
    longest = int(np.diff(forest.roots).max())

    def score(rows: slice, block: np.ndarray) -> None:
        everywhere = np.ones((forest.trees, len(scores[rows])), bool)
        mask = everywhere if usable is None else np.ascontiguousarray(usable[:, rows])
        scores[rows] = _predict(forest, block, mask, longest)

    in_blocks(score, matrix, threads, _BLOCK)
    return scores


def in_blocks(
    work: Callable[[slice, np.ndarray], None], matrix: np.ndarray, threads: int, size: int
) -> None:
    """`work` gets `size` rows, and their values by `missing_left`, feature and row.

    Threads share rows, never trees, so results do not depend on their number.
    """

    def on_block(start: int) -> None:
        rows = slice(start, start + size)
        work(rows, _as_block(np.ascontiguousarray(matrix[rows], np.float32), size))

    in_threads(threads, on_block, range(0, len(matrix), size), "Batches of farms")


@numba.njit(cache=True, nogil=True)
def _as_block(rows: np.ndarray, size: int) -> np.ndarray:
    """A missing value that goes left is the lowest of all, so that one comparison decides."""
    block = np.zeros((2, rows.shape[1], size), np.float32)
    for feature in range(rows.shape[1]):
        for r in range(len(rows)):
            x = rows[r, feature]
            block[0, feature, r], block[1, feature, r] = x, -np.inf if np.isnan(x) else x
    return block


@numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})
def _predict(forest: Forest, block: np.ndarray, usable: np.ndarray, longest: int) -> np.ndarray:
    """From the leaves up, each split picks one of its children's leaves for every row.

    That is more work than one path for each row, but eight rows are done at once.
    """
    roots, right, feature, threshold, missing_left, value, _ = forest
    stack = np.empty((longest // 2 + 1, _BLOCK), np.float32)  # leaves, counted from the root
    total, count = np.zeros(usable.shape[1]), np.zeros(usable.shape[1])
    for tree in range(len(roots) - 1):
        root, top = roots[tree], -1
        for node in range(roots[tree + 1] - 1, root - 1, -1):
            if right[node] == LEAF:
                top += 1
                for r in range(_BLOCK):
                    stack[top, r] = node - root
                continue
            top -= 1
            side, column, limit = int(missing_left[node]), feature[node], threshold[node]
            for r in range(_BLOCK):
                goes_left = np.float32(block[side, column, r] <= limit)
                stack[top, r] += goes_left * (stack[top + 1, r] - stack[top, r])
        for r in range(len(total)):
            total[r] += usable[tree, r] * value[root + int(stack[0, r])]
            count[r] += usable[tree, r]
    return total / count
