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

from models.forest import LEAF, Forest, in_blocks

_POINTS = 6
_BLOCK = 256
_TREES_AT_ONCE = 16  # whose values are summed in float32, which is twice as fast
_STEP: dict = {"cache": True, "fastmath": {"contract"}, "error_model": "numpy"}
# One for each depth. Its fixed shape lets the compiler work on eight rows at once.
_LEVEL = np.dtype(
    [
        ("taken", "f4", _BLOCK),  # 1 if the row takes the edge, and the earlier ones on its feature
        ("product", "f4", (_POINTS, _BLOCK)),
        ("below", "f4", (_POINTS, _BLOCK)),  # the sum over the leaves
    ]
)
# An edge's factors. It scales the product by _ALWAYS, plus _IF_BEFORE for a row that takes the
# earlier edges on its feature, plus _IF_TAKEN if it also takes this one. The last two turn the sum
# below into the feature's share for a row that takes this edge, or only the earlier ones.
_ALWAYS, _IF_BEFORE, _IF_TAKEN, _TAKING, _LEAVING = np.arange(5)


def shap_values(forest: Forest, matrix: np.ndarray, threads: int = 1) -> np.ndarray:
    """Rows by features. A row plus `forest.base_value` sums to its score."""
    points, weights = np.polynomial.legendre.leggauss(_POINTS)
    edges = _edges(forest, (points + 1) / 2, weights / 2)
    values, blank = np.empty(matrix.shape), np.ones(edges[1].max() + 1, _LEVEL)

    def explain(rows: slice, block: np.ndarray) -> None:
        total = np.zeros(block[0].shape)
        for first in range(0, forest.trees, _TREES_AT_ONCE):
            start, *_, end = forest.roots[first : first + _TREES_AT_ONCE + 1]
            total += _explain(forest, edges, start, end, block, blank)
        values[rows] = total.T[: len(values[rows])] / forest.trees

    in_blocks(explain, matrix, threads, _BLOCK)
    return values


@numba.njit(cache=True)
def _edges(forest: Forest, t: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, ...]:
    """What the edge into each node does, whatever the row.

    Returns its parent, its depth, the depth of the last edge above on the same feature (0 if
    none), and its factors at each point. Those of a leaf's edge include the leaf's value.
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
        scale = forest.value[node] if right[node] == LEAF else 1.0
        for q in range(_POINTS):
            old, new = z[last] * (1 - t[q]) + t[q], z[node] * (1 - t[q]) + t[q]
            neither, before = z[node] / z[last], z[node] * (1 - t[q]) / old
            factors[node, _ALWAYS, q] = scale * neither
            factors[node, _IF_BEFORE, q] = scale * (before - neither)
            factors[node, _IF_TAKEN, q] = scale * (new / old - before)
            factors[node, _TAKING, q] = weight[q] * ((1 - z[node]) / new - (1 - z[last]) / old)
            factors[node, _LEAVING, q] = weight[q] * (-1 / (1 - t[q]) - (1 - z[last]) / old)
    return parent, depth, earlier, factors


@numba.njit(nogil=True, **_STEP)
def _explain(
    forest: Forest,
    edges: tuple[np.ndarray, ...],
    start: int,
    end: int,
    block: np.ndarray,
    blank: np.ndarray,
) -> np.ndarray:
    """The values of the trees with the nodes from `start` to `end`, summed by feature and row."""
    _, right, feature, threshold, missing_left, _, _ = forest
    parent, depth, earlier, factors = edges
    shares, levels = np.zeros(block.shape[1:], np.float32), np.empty(len(blank), _LEVEL)
    for level in range(len(blank)):  # numba's own arrays lie evenly in the processor's cache
        levels[level] = blank[level]
    for node in range(start, end):
        above, is_leaf = parent[node], right[node] == LEAF
        if above < 0:
            continue
        own, upper, before = levels[depth[node]], levels[depth[above]], levels[earlier[node]]
        column, is_left = feature[above], node == above + 1
        side, limit, other_way = int(missing_left[above]), threshold[above], np.float32(not is_left)
        for r in range(_BLOCK):
            goes_left = np.float32(block[side, column, r] <= limit)
            own.taken[r] = before.taken[r] * abs(goes_left - other_way)
        if not is_leaf:
            _descend(own, upper, before, factors, node)
            continue
        _ascend(shares, column, own, upper, before, factors, node, is_left, True)
        while not is_left and parent[above] >= 0:  # a right child finishes its parent
            done, above = np.int64(above), parent[above]
            own, upper, before = levels[depth[done]], levels[depth[above]], levels[earlier[done]]
            is_left = done == above + 1
            _ascend(shares, feature[above], own, upper, before, factors, done, is_left, False)
    return shares


@numba.njit(forceinline=True, **_STEP)
def _descend(
    own: np.record, upper: np.record, before: np.record, factors: np.ndarray, node: int
) -> None:
    for q in range(_POINTS):
        always, if_before = factors[node, _ALWAYS, q], factors[node, _IF_BEFORE, q]
        if_taken = factors[node, _IF_TAKEN, q]
        for r in range(_BLOCK):
            factor = always + before.taken[r] * if_before + own.taken[r] * if_taken
            own.product[q, r] = upper.product[q, r] * factor


@numba.njit(forceinline=True, **_STEP)
def _ascend(
    shares: np.ndarray,
    column: int,
    own: np.record,
    upper: np.record,
    before: np.record,
    factors: np.ndarray,
    node: int,
    is_left: bool,
    is_leaf: bool,
) -> None:
    """The sum below a leaf is its own product, which is never stored."""
    always, if_before = _at_points(factors, node, _ALWAYS), _at_points(factors, node, _IF_BEFORE)
    if_taken = _at_points(factors, node, _IF_TAKEN)
    of_taking, of_leaving = _at_points(factors, node, _TAKING), _at_points(factors, node, _LEAVING)
    keep = np.float32(not is_left)
    for r in range(_BLOCK):
        taken, so_far = own.taken[r], before.taken[r]
        taking = leaving = np.float32(0)
        for q in range(_POINTS):
            factor = always[q] + so_far * if_before[q] + taken * if_taken[q]
            below = upper.product[q, r] * factor if is_leaf else own.below[q, r]
            taking += below * of_taking[q]
            leaving += below * of_leaving[q]
            upper.below[q, r] = keep * upper.below[q, r] + below
        shares[column, r] += taking * taken + leaving * (so_far - taken)


@numba.njit(forceinline=True, **_STEP)
def _at_points(factors: np.ndarray, node: int, factor: int) -> tuple:
    """At each of the _POINTS. The compiler knows that no loop changes a tuple."""
    return (
        factors[node, factor, 0], factors[node, factor, 1], factors[node, factor, 2],
        factors[node, factor, 3], factors[node, factor, 4], factors[node, factor, 5],
    )  # fmt: skip
