"""Ward clusters, entropy, and their ties to known factors."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.special import entr
from sklearn.metrics import silhouette_score

MOST_CLUSTERS = 10
LEVELS = 4  # entropy is over the quartiles of all values, so at most 2 bits
PERMUTATIONS = 1999
SAMPLE = 250  # rows and columns that the test for any structure looks at


@dataclass(frozen=True)
class Clusters:
    labels: np.ndarray  # 1 is the largest cluster
    linkage: np.ndarray
    p_value: float  # of there being no structure at all
    silhouette: float


class Association(NamedTuple):
    of: str  # animals or days
    factor: str
    mutual_information: float
    share: float  # of the clusters' entropy
    p_value: float
    p_rotated: float


def fill_gaps(matrix: pd.DataFrame, rank: int = 3) -> np.ndarray:
    """Fill from the main patterns. Plain means would make the often missing look like a cluster."""
    values, missing = matrix.to_numpy(copy=True), matrix.isna().to_numpy()
    if missing.any():
        days = matrix.mean().to_numpy()
        values -= days
        values = np.where(missing, np.nanmean(values, axis=1, keepdims=True), values)
        for _ in range(10):
            main = np.linalg.eigh(values.T @ values)[1][:, -rank:]
            values[missing] = (values @ main @ main.T)[missing]
        values += days
    return values


def ward(values: np.ndarray, observed: np.ndarray, count: int | None = None) -> Clusters:
    """Cluster the rows. By default, cut where the merge height jumps by the largest factor."""
    linkage = hierarchy.linkage(values, "ward")
    p_value = _structure_p_value(observed)
    if count is None:
        heights = linkage[::-1, 2][: max(2, min(MOST_CLUSTERS, len(values) // 2))]
        jumps = heights[:-1] / heights[1:].clip(heights[0] * 1e-9 + 1e-300)
        count = int(jumps.argmax()) + 2 if p_value <= 0.01 else 1
    cut = pd.Series(hierarchy.fcluster(linkage, count, "maxclust"))
    labels = cut.value_counts().index.get_indexer(cut) + 1
    sample = slice(None, None, -(-len(values) // 3000))
    measurable = 1 < len(set(labels[sample])) < len(labels[sample])
    silhouette = silhouette_score(values[sample], labels[sample]) if measurable else np.nan
    return Clusters(labels, linkage, p_value, silhouette)


def _structure_p_value(observed: np.ndarray, shuffles: int = 199) -> float:
    """Does the main axis of variation shrink when each column is shuffled on its own?

    Gaps take their column's mean here: filled from the main patterns, they would confirm them.
    """
    rng = np.random.default_rng(0)
    rows, columns = (slice(None, None, -(-size // SAMPLE)) for size in observed.shape)
    values = np.nan_to_num(observed - np.nanmean(observed, axis=0))[rows, columns]
    values = values - values.mean(axis=0)

    def main_axis(x: np.ndarray) -> float:
        return np.linalg.eigvalsh(x.T @ x if len(x) > x.shape[1] else x @ x.T)[-1]

    null = [main_axis(rng.permuted(values, axis=0)) for _ in range(shuffles)]
    return _p_value(main_axis(values), null)


def entropies(matrix: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """In bits, per animal and per day: how evenly its values spread over the herd's quartiles."""
    values = matrix.to_numpy()
    edges = np.nanquantile(values, np.arange(1, LEVELS) / LEVELS)
    level = np.searchsorted(edges, values)
    if edges[-1] == np.nanmax(values):  # many ties at the top must not swallow the levels below
        level[values == edges[-1]] = LEVELS - 1
    level[np.isnan(values)] = -1
    codes = level[..., None] == np.arange(LEVELS)
    return _bits(codes.sum(axis=1)), _bits(codes.sum(axis=0))


def associations(labels: np.ndarray, factors: pd.DataFrame, in_time: bool) -> list[Association]:
    """Mutual information of the clusters with each factor, and its permutation test.

    Days also get a test by rotation, which keeps spells of weather and seasons whole.
    """
    of = "days" if in_time else "animals"
    rng, rows = np.random.default_rng(0), []
    for name, factor in factors.items():
        known = factor.notna().to_numpy()
        cluster, level = labels[known], pd.factorize(factor[known])[0]
        bits = mutual_information(cluster, level)
        null = [mutual_information(cluster, rng.permutation(level)) for _ in range(PERMUTATIONS)]
        shifts = range(1, len(level)) if in_time else ()
        rotated = [mutual_information(cluster, np.roll(level, shift)) for shift in shifts]
        share = bits / (float(_bits(np.bincount(cluster))) or np.nan)
        p_rotated = _p_value(bits, rotated) if in_time else np.nan
        rows.append(Association(of, str(name), bits, share, _p_value(bits, null), p_rotated))
    return rows


def mutual_information(a: np.ndarray, b: np.ndarray) -> float:
    """In bits, between two arrays of small whole numbers."""
    joint = np.bincount(a * (b.max() + 1) + b)
    return max(0.0, float(_bits(np.bincount(a)) + _bits(np.bincount(b)) - _bits(joint)))


def _bits(counts: np.ndarray) -> np.ndarray:
    return entr(counts / counts.sum(axis=-1, keepdims=True)).sum(axis=-1) / np.log(2)


def _p_value(observed: float, null: list[float]) -> float:
    return (1 + int((np.array(null) >= observed * (1 - 1e-9) - 1e-300).sum())) / (1 + len(null))
