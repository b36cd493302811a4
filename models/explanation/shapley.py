"""Exact path-dependent SHAP values, by quadrature.

A leaf of value v adds to feature i on its path

    v (s_i - z_i) * integral over t in [0, 1] of the product over j != i of (z_j (1 - t) + s_j t)

where z_j is the product of the cover shares of the path's splits on j, and s_j is 1 if the row
takes them all. One depth-first pass carries the whole product down and the leaves' sum up, and
each split then divides its own factor out. The pass is the same for every row, so it runs on a
block of rows at once. Six Gauss-Legendre points are exact for paths of up to 12 features, and
agree to float32 precision on longer ones.
"""

import numba
import numpy as np

from models.forest import LEAF, Forest, in_chunks

_POINTS = 6
_BLOCK = 256
_STEP: dict = {"cache": True, "fastmath": {"contract"}, "error_model": "numpy"}


def shap_values(forest: Forest, matrix: np.ndarray, threads: int = 1) -> np.ndarray:
    """Rows by features. A row plus `forest.base_value` sums to its score."""
    points, weights = np.polynomial.legendre.leggauss(_POINTS)
    edges = _edges(forest, (points + 1) / 2, weights / 2)
    values, levels = np.empty(matrix.shape), edges[1].max() + 1

    def explain(rows: slice) -> None:
        own = matrix[rows]
        block = np.zeros((own.shape[1], _BLOCK), np.float32)
        block[:, : len(own)] = own.T
        shares = np.zeros(block.shape)
        taken = np.ones((levels, _BLOCK), np.float32)
        product = np.ones((levels, _POINTS, _BLOCK), np.float32)
        _explain(forest, edges, block, shares, taken, product, np.zeros_like(product))
        values[rows] = shares[:, : len(own)].T / forest.trees

    in_chunks(explain, len(matrix), threads, _BLOCK)
    return values


@numba.njit(cache=True)
def _edges(forest: Forest, t: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, ...]:
    """What the edge into each node does, whatever the row.

    Returns its parent, its depth, the depth of the last edge above on the same feature (0 if
    none), and factors at each point. Factors 0 to 2 scale the product for a row that takes this
    edge and the earlier ones on its feature, only the earlier ones, or not even those. Factors 3
    and 4 turn the sum below into the feature's share in the first two cases; the third has none.
    """
    n, right, feature, cover = forest.roots[-1], forest.right, forest.feature, forest.cover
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


@numba.njit(nogil=True, **_STEP)
def _explain(
    forest: Forest,
    edges: tuple[np.ndarray, ...],
    block: np.ndarray,
    shares: np.ndarray,
    taken: np.ndarray,
    product: np.ndarray,
    below: np.ndarray,
) -> None:
    """Add each tree's values to `shares`, by feature and row. The later arrays are by depth."""
    roots, right, feature, threshold, missing_left, value, _ = forest
    parent, depth, earlier, factors = edges
    for node in range(roots[-1]):
        above, d, e = parent[node], depth[node], earlier[node]
        if above < 0:
            continue
        column, is_left = feature[above], node == above + 1
        _take(taken, d, e, block, column, threshold[above], missing_left[above], is_left)
        if right[node] != LEAF:
            _descend(product, product, taken, d, e, factors, node, np.float32(1))
            continue
        _descend(below, product, taken, d, e, factors, node, np.float32(value[node]))
        done = node
        while parent[done] >= 0:  # back up, for as long as this finishes a right child
            above, d, e = parent[done], depth[done], earlier[done]
            is_left = done == above + 1
            _ascend(shares, feature[above], below, taken, d, e, factors, done, is_left)
            if is_left:
                break
            done = above


@numba.njit(forceinline=True, **_STEP)
def _take(
    taken: np.ndarray,
    d: int,
    e: int,
    block: np.ndarray,
    column: int,
    limit: float,
    missing_left: bool,
    is_left: bool,
) -> None:
    """1 for the rows that take the edge at depth `d`, and the earlier ones on its feature."""
    for r in range(_BLOCK):
        x, before = block[column, r], taken[e, r]
        goes_left = (x <= limit) | ((x != x) & missing_left)
        taken[d, r] = before if goes_left == is_left else np.float32(0)


@numba.njit(forceinline=True, **_STEP)
def _descend(
    target: np.ndarray,
    product: np.ndarray,
    taken: np.ndarray,
    d: int,
    e: int,
    factors: np.ndarray,
    node: int,
    scale: float,
) -> None:
    for q in range(_POINTS):
        f0, f1 = scale * factors[node, 0, q], scale * factors[node, 1, q]
        f2 = scale * factors[node, 2, q]
        for r in range(_BLOCK):
            now, before = taken[d, r] > 0, taken[e, r] > 0
            target[d, q, r] = product[d - 1, q, r] * (f0 if now else f1 if before else f2)


@numba.njit(forceinline=True, **_STEP)
def _ascend(
    shares: np.ndarray,
    column: int,
    below: np.ndarray,
    taken: np.ndarray,
    d: int,
    e: int,
    factors: np.ndarray,
    node: int,
    is_left: bool,
) -> None:
    for r in range(_BLOCK):
        taking = leaving = np.float32(0)
        for q in range(_POINTS):
            taking += below[d, q, r] * factors[node, 3, q]
            leaving += below[d, q, r] * factors[node, 4, q]
        shares[column, r] += (taking if taken[d, r] > 0 else leaving) * taken[e, r]
    keep = np.float32(not is_left)
    for q in range(_POINTS):
        for r in range(_BLOCK):
            below[d - 1, q, r] = keep * below[d - 1, q, r] + below[d, q, r]
