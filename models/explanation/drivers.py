"""What drives a species' ranking as a whole."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from features.catalogue import describe
from features.declaration import GROUPS
from features.fitting.patterns import Patterns
from models.index import Index, Ranking

_TOP_FEATURES = 15
_SAMPLE = 1000


@dataclass(frozen=True)
class Pattern:
    name: str
    centroid: list[float]
    holdings: int
    mean_risk: float


@dataclass(frozen=True)
class Drivers:
    labels: list[str]  # of the strongest features
    shares: np.ndarray  # their SHAP values, for a sample of holdings
    values: np.ndarray  # and their values; NaN for a category
    first: tuple[list[str], np.ndarray, float]  # the top holding: labels, SHAP values, base value
    groups: dict[str, float]  # each group's part of the mean absolute contribution
    patterns: dict[str, list[Pattern]]  # by the label of a series


def find_drivers(index: Index, ranking: Ranking, totals: pd.DataFrame, seed: int) -> Drivers | None:
    """`totals` is from `topic_points`. A rule has no drivers to find."""
    if index.trained is None or ranking.explained.empty:
        return None
    encoding, names = index.trained.encoding, ranking.explained.columns.tolist()
    sample = np.random.default_rng(seed).permutation(len(ranking.scores))[:_SAMPLE]
    shares = ranking.explanations.iloc[sample][names].to_numpy()
    top = np.argsort(-np.abs(shares).mean(axis=0), kind="stable")[:_TOP_FEATURES]
    values = ranking.matrix[sample][:, np.isin(encoding.names, names)]
    values[:, [name in encoding.categories for name in names]] = np.nan
    weight = totals.abs().mean().sort_values(ascending=False)
    labels = [describe(name).text for name in names]
    first = ranking.explanations.iloc[ranking.scores["rank"].argmin()]
    return Drivers(
        [labels[column] for column in top],
        shares[:, top],
        values[:, top],
        (labels, first[names].to_numpy(), first["base_value"]),
        {GROUPS[group].label: part for group, part in (weight / (weight.sum() or 1)).items()},
        {
            describe(f"dynamics_{series}").slots["series"]: _members(ranking, series, patterns)
            for series, patterns in index.fit.patterns.items()
            if patterns.names
        },
    )


def _members(ranking: Ranking, series: str, patterns: Patterns) -> list[Pattern]:
    assigned, risk = ranking.features[f"dynamics_{series}"], ranking.scores["risk"]
    return [
        Pattern(name, centroid, int((assigned == name).sum()), risk[assigned == name].mean())
        for name, centroid in zip(patterns.names, patterns.centroids, strict=True)
    ]
