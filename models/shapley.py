"""Exact path-dependent SHAP values, by quadrature.

A leaf of value v adds to feature i on its path

    v (s_i - z_i) * integral over t in [0, 1] of the product over j != i of (z_j (1 - t) + s_j t)

where z_j is the product of the cover shares of the path's splits on j, and s_j is 1 if the row
takes them all. One depth-first pass carries the whole product down and the leaves' sum up, and
each split then divides its own factor out. The pass is the same for every row, so it runs on a
block of rows at once. Eight Gauss-Legendre points are exact for paths of up to 16 features, and
agree to float32 precision on longer ones.
"""

import numba
import numpy as np

from models.forest import LEAF, Forest, in_chunks

_POINTS = 8
_BLOCK = 128


def shap_values(forest: Forest, matrix: np.ndarray, threads: int = 1) -> np.ndarray:
    """Rows by features. A row plus `forest.base_value` sums to its score."""
    points, weights = np.polynomial.legendre.leggauss(_POINTS)
    edges = _edges(
        forest.roots, forest.right, forest.feature, forest.cover, (points + 1) / 2, weights / 2
    )
    values = np.empty(matrix.shape)
    leaf_values = forest.value.astype(np.float32)

    def explain(rows: slice) -> None:
        _explain(*forest.splits, leaf_values, *edges, matrix[rows], values[rows])

    in_chunks(explain, len(matrix), threads)
    return values


@numba.njit(cache=True)
def _edges(
    roots: np.ndarray,
    right: np.ndarray,
    feature: np.ndarray,
    cover: np.ndarray,
    t: np.ndarray,
    weight: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """What the edge into each node does, whatever the row.

    Returns its parent, its depth, the depth of the last edge above on the same feature (0 if
    none), and factors at each point. Factors 0 to 2 scale the product for a row that takes this
    edge and the earlier ones on its feature, only the earlier ones, or not even those. Factors 3
    and 4 turn the sum below into the feature's share in the first two cases; the third has none.
    """
    n = roots[-1]
    parent, depth, earlier = np.full(n, -1, np.int32), np.zeros(n, np.int32), np.zeros(n, np.int32)
    z = np.ones(n)
    factors = np.zeros((n, 5, _POINTS), np.float32)
    for node in range(n):
        if right[node] != LEAF:
            parent[node + 1] = parent[right[node]] = node
        above = parent[node]
        if above < 0:
            continue
        depth[node] = depth[above] + 1
        last = above
        while parent[last] >= 0 and feature[parent[last]] != feature[above]:
            last = parent[last]
        earlier[node] = depth[last]
        z[node] = z[last] * cover[node] / cover[above]
        for q in range(_POINTS):
            old, new = z[last] * (1 - t[q]) + t[q], z[node] * (1 - t[q]) + t[q]
            factors[node, 0, q] = new / old
            factors[node, 1, q] = z[node] * (1 - t[q]) / old
            factors[node, 2, q] = z[node] / z[last]
            factors[node, 3, q] = weight[q] * ((1 - z[node]) / new - (1 - z[last]) / old)
            factors[node, 4, q] = weight[q] * (-1 / (1 - t[q]) - (1 - z[last]) / old)
    return parent, depth, earlier, factors


@numba.njit(cache=True, nogil=True, fastmath={"contract"}, error_model="numpy")
def _explain(
    roots: np.ndarray,
    right: np.ndarray,
    feature: np.ndarray,
    threshold: np.ndarray,
    missing_left: np.ndarray,
    value: np.ndarray,
    parent: np.ndarray,
    depth: np.ndarray,
    earlier: np.ndarray,
    factors: np.ndarray,
    matrix: np.ndarray,
    out: np.ndarray,
) -> None:
    levels = depth.max() + 1
    block = np.zeros((matrix.shape[1], _BLOCK), np.float32)
    shares = np.empty((matrix.shape[1], _BLOCK))
    taken = np.ones((levels, _BLOCK), np.float32)
    product = np.ones((levels, _POINTS, _BLOCK), np.float32)
    below = np.zeros((levels, _POINTS, _BLOCK), np.float32)
    before = np.empty(_BLOCK, np.float32)
    share = np.empty(_BLOCK, np.float32)
    zero = np.float32(0)
    for first in range(0, len(matrix), _BLOCK):
        count = min(_BLOCK, len(matrix) - first)
        for r in range(count):
            for column in range(matrix.shape[1]):
                block[column, r] = matrix[first + r, column]
        shares[:] = 0
        for node in range(roots[-1]):
            above = parent[node]
            if above < 0:
                continue
            d, column, limit = depth[node], feature[above], threshold[above]
            e, is_left, nan_left = earlier[node], node == above + 1, missing_left[above]
            for r in range(_BLOCK):
                x = block[column, r]
                before[r] = taken[e, r]
                taken[d, r] = (
                    before[r] if ((x <= limit) | ((x != x) & nan_left)) == is_left else zero
                )
            # A leaf starts the sum with its value times the product.
            leaf = right[node] == LEAF
            target, scale = (below, value[node]) if leaf else (product, np.float32(1))
            for q in range(_POINTS):
                f0, f1 = scale * factors[node, 0, q], scale * factors[node, 1, q]
                f2 = scale * factors[node, 2, q]
                for r in range(_BLOCK):
                    factor = f0 if taken[d, r] > 0 else (f1 if before[r] > 0 else f2)
                    target[d, q, r] = product[d - 1, q, r] * factor
            done = node
            while leaf and parent[done] >= 0:
                above, d, e = parent[done], depth[done], earlier[done]
                is_left = done == above + 1
                keep = zero if is_left else np.float32(1)
                for r in range(_BLOCK):
                    share[r] = zero
                for q in range(_POINTS):
                    f3, f4 = factors[done, 3, q], factors[done, 4, q]
                    for r in range(_BLOCK):
                        total = below[d, q, r]
                        share[r] += total * (f3 if taken[d, r] > 0 else f4)
                        below[d - 1, q, r] = keep * below[d - 1, q, r] + total
                column = feature[above]
                for r in range(_BLOCK):
                    shares[column, r] += share[r] * taken[e, r]
                if is_left:
                    break
                done = above
        for r in range(count):
            for column in range(matrix.shape[1]):
                out[first + r, column] = shares[column, r] / (len(roots) - 1)
