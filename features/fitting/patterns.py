"""Herd dynamics: a year's monthly counts, clustered into named patterns."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

CLUSTERS = 5
_SAMPLE = 600  # profiles that one clustering is fitted on
NONE_KEPT = "none"
_SEASONS = ("winter", "spring", "summer", "autumn")


@dataclass(frozen=True)
class Patterns:
    names: list[str]
    centroids: list[list[float]]  # January to December, relative to the year's peak


def fit_patterns(profiles: np.ndarray, seed: int) -> Patterns:
    profiles = profiles[np.abs(profiles).sum(axis=1) > 0].astype(float)
    sample = np.random.default_rng(seed).permutation(len(profiles))[:_SAMPLE]
    centroids = np.unique(profiles[sample], axis=0)
    if len(centroids) > CLUSTERS:
        centroids = _cluster(profiles[sample], seed)
    centroids = centroids[np.argsort(np.ptp(centroids, axis=1), kind="stable")].round(6)
    shapes = [_shape(centroid) for centroid in centroids]
    names = [
        f"{shape} {shapes[:k].count(shape) + 1}" if shape in shapes[:k] else shape
        for k, shape in enumerate(shapes)
    ]
    return Patterns(names, centroids.tolist())


def _cluster(profiles: np.ndarray, seed: int) -> np.ndarray:
    """tslearn takes seconds to import, which a run with a stored model is spared."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "h5py not installed")  # for files that we never write
        from tslearn.clustering import TimeSeriesKMeans
    means = TimeSeriesKMeans(CLUSTERS, metric="euclidean", max_iter=20, tol=1e-3, random_state=seed)
    return means.fit(profiles[:, :, None]).cluster_centers_[:, :, 0]


def assign_patterns(profiles: np.ndarray, patterns: Patterns) -> np.ndarray:
    names = np.full(len(profiles), None)
    if patterns.names:
        distances = cdist(profiles, patterns.centroids, "sqeuclidean")
        names[:] = np.array(patterns.names, object)[distances.argmin(axis=1)]
    names[(profiles == 0).all(axis=1)] = NONE_KEPT
    names[np.isnan(profiles[:, 0])] = None
    return names


def _shape(centroid: np.ndarray) -> str:
    """A plain name for the strongest trait of a centroid."""
    if np.ptp(centroid) < 0.2:
        return "steady"
    slope = np.polyfit(np.arange(12), centroid, 1)[0]
    if slope**2 * np.arange(12).var() > 0.6 * centroid.var():
        return "growing" if slope > 0 else "shrinking"
    seasons = np.roll(centroid, 1).reshape(4, 3).mean(axis=1) - np.median(centroid)
    strongest = int(np.abs(seasons).argmax())
    return f"{_SEASONS[strongest]} {'peak' if seasons[strongest] > 0 else 'dip'}"
