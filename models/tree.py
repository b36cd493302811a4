"""Grow one entropy tree on binned features, by counting each bin's rows instead of sorting."""

import numba
import numpy as np

from models.forest import LEAF

BINS = 16
MISSING = BINS  # the bin of a missing value
NODE = np.dtype(
    [
        ("right", np.int32),
        ("feature", np.int32),
        ("last_bin", np.int32),  # that goes left
        ("missing_left", bool),
        ("found", np.int32),  # the copies that have a violation
        ("cover", np.int32),  # all copies
    ]
)
_ROWS, _COPIES, _FOUND = range(3)  # what is counted of each bin


@numba.njit(cache=True, nogil=True)
def grow_tree(
    bins: np.ndarray, copies: np.ndarray, found: np.ndarray, leaf_size: int, tried: int, seed: int
) -> np.ndarray:
    """Its nodes, depth first. Of a row's `copies`, so many `found` a violation.

    Each split is the best on `tried` random features that leaves `leaf_size` rows on both sides.
    """
    np.random.seed(seed)  # numba's own generator, of which each thread has one
    rows, features = np.arange(len(bins)), np.arange(bins.shape[1])
    nodes, count = np.zeros(2 * len(bins) // leaf_size + 1, NODE), 0
    x_log_x = np.zeros(copies.sum() + 1)
    for x in range(1, len(x_log_x)):
        x_log_x[x] = x * np.log(x)
    waiting = [(0, len(rows), LEAF)]  # a node's range of `rows`, and whose right child it is
    while waiting:
        start, end, parent = waiting.pop()
        own, node = rows[start:end], nodes[count]
        if parent != LEAF:
            nodes[parent].right = count
        node.right = LEAF
        for row in own:
            node.cover += copies[row]
            node.found += found[row]
        least, drawn, varies = np.inf, 0, False
        mixed = 0 < node.found < node.cover and len(own) >= 2 * leaf_size
        while mixed and drawn < len(features) and (drawn < tried or not varies):
            other = np.random.randint(drawn, len(features))
            feature, features[other] = features[other], features[drawn]
            features[drawn], drawn = feature, drawn + 1
            counts = np.zeros((BINS + 1, 3), np.int64)
            for row in own:
                counts[bins[row, feature], _ROWS] += 1
                counts[bins[row, feature], _COPIES] += copies[row]
                counts[bins[row, feature], _FOUND] += found[row]
            varies |= counts[bins[own[0], feature], _ROWS] < len(own)
            entropy, last_bin, missing_left = _best_cut(counts, len(own), node, leaf_size, x_log_x)
            if entropy < least:
                least, node.feature = entropy, feature
                node.last_bin, node.missing_left = last_bin, missing_left
        if least < np.inf:
            middle = start + _left_first(own, bins, node)
            waiting.append((middle, end, count))
            waiting.append((start, middle, LEAF))
        count += 1
    return nodes[:count]


@numba.njit(cache=True)
def _best_cut(
    counts: np.ndarray, rows: int, node: np.record, leaf_size: int, x_log_x: np.ndarray
) -> tuple[float, int, bool]:
    """The entropy that it leaves, infinite if no cut is allowed; its last bin; `missing_left`.

    It lies midway between two filled bins. Where no row is missing, such rows follow the most.
    """
    least, last_bin, missing_left = np.inf, 0, False
    for missing in range(2 if counts[MISSING, _ROWS] else 1):  # 1 if they go left
        left = missing * counts[MISSING, _ROWS]
        cover, found = missing * counts[MISSING, _COPIES], missing * counts[MISSING, _FOUND]
        low = -1
        for high in range(BINS + 1):
            if not counts[high, _ROWS]:
                continue
            if low >= 0 and leaf_size <= left <= rows - leaf_size:
                other_cover, other_found = node.cover - cover, node.found - found
                entropy = x_log_x[cover] - x_log_x[found] - x_log_x[cover - found]
                entropy += x_log_x[other_cover] - x_log_x[other_found]
                entropy -= x_log_x[other_cover - other_found]
                if entropy < least:
                    least, last_bin = entropy, BINS - 1 if high == MISSING else (low + high) // 2
                    missing_left = missing == 1 if counts[MISSING, _ROWS] else 2 * left > rows
            left += counts[high, _ROWS]
            cover += counts[high, _COPIES]
            found += counts[high, _FOUND]
            low = high
    return least, last_bin, missing_left


@numba.njit(cache=True)
def _left_first(rows: np.ndarray, bins: np.ndarray, node: np.record) -> int:
    """Move the rows that go left to the front, and count them."""
    left = 0
    for at in range(len(rows)):
        own = bins[rows[at], node.feature]
        if node.missing_left if own == MISSING else own <= node.last_bin:
            rows[left], rows[at] = rows[at], rows[left]
            left += 1
    return left
