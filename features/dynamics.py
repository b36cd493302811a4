"""Herd dynamics: a year's monthly counts, clustered into named patterns."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from features.census import MONTHS
from features.columns import Columns
from features.window import Window, add_months

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "h5py not installed")  # for files that we never write
    from tslearn.clustering import TimeSeriesKMeans

CLUSTERS = 5
_SAMPLE = 600  # profiles that one clustering is fitted on
NONE_KEPT = "none"
_SEASONS = ("winter", "spring", "summer", "autumn")


@dataclass(frozen=True)
class Patterns:
    names: list[str]
    centroids: list[list[float]]  # January to December, relative to the year's peak


def monthly_columns(counts: np.ndarray, window: Window) -> Columns:
    """The herd over time, for display. Months that the extract does not cover are missing."""
    columns = {}
    for back in range(MONTHS):
        covered = add_months(window.as_of, -back - 1) >= window.covered
        values = counts[:, -1 - back] if covered else np.full(len(counts), np.nan)
        columns[f"_month_{back}"] = values.astype(np.float32)
    return columns


def year_profile(series: str, counts: np.ndarray, window: Window) -> Columns:
    """The last 12 months relative to their peak, rearranged to run from January to December.

    The year's drift is taken out before the months are rotated and put back after, so a pattern
    means the same whatever month the run is in.
    """
    year = counts[:, -13:].astype(np.float32)
    peak = year.max(axis=1, keepdims=True)
    year = np.divide(year, peak, out=np.zeros_like(year), where=peak > 0)
    drift = (year[:, -1:] - year[:, :1]) * np.linspace(-0.5, 0.5, 12, dtype="f4")
    last_month = (window.as_of.month - 1 if window.as_of.day < 15 else window.as_of.month) % 12
    profile = np.roll(year[:, 1:] - drift, last_month, axis=1) + drift
    if (window.years or 0) < 0.95:
        profile[:] = np.nan
    return {f"_profile_{series}_{month}": profile[:, month] for month in range(12)}


def series_in(frame: pd.DataFrame) -> list[str]:
    names = (name for name in frame.columns if name.startswith("_profile_") and name[-2:] == "_0")
    return sorted(name.removeprefix("_profile_").removesuffix("_0") for name in names)


def fit_patterns(frame: pd.DataFrame, series: str, seed: int) -> Patterns:
    profiles = _profiles(frame, series)
    profiles = profiles[np.abs(profiles).sum(axis=1) > 0].astype(float)
    sample = np.random.default_rng(seed).permutation(len(profiles))[:_SAMPLE]
    centroids = np.unique(profiles[sample], axis=0)
    if len(centroids) > CLUSTERS:
        means = TimeSeriesKMeans(
            CLUSTERS, metric="euclidean", max_iter=20, tol=1e-3, random_state=seed
        )
        centroids = means.fit(profiles[sample, :, None]).cluster_centers_[:, :, 0]
    centroids = centroids[np.argsort(np.ptp(centroids, axis=1), kind="stable")].round(6)
    shapes = [_shape(centroid) for centroid in centroids]
    names = [
        f"{shape} {shapes[:k].count(shape) + 1}" if shape in shapes[:k] else shape
        for k, shape in enumerate(shapes)
    ]
    return Patterns(names, centroids.tolist())


def assign_patterns(frame: pd.DataFrame, series: str, patterns: Patterns) -> np.ndarray:
    profiles = _profiles(frame, series)
    names = np.full(len(frame), None)
    if patterns.names:
        distances = [
            ((profiles - centre) ** 2).sum(axis=1) for centre in np.array(patterns.centroids)
        ]
        names[:] = np.array(patterns.names, object)[np.argmin(distances, axis=0)]
    names[(profiles == 0).all(axis=1)] = NONE_KEPT
    names[np.isnan(profiles[:, 0])] = None
    return names


def _profiles(frame: pd.DataFrame, series: str) -> np.ndarray:
    return frame.reindex(columns=[f"_profile_{series}_{m}" for m in range(12)]).to_numpy(np.float32)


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
