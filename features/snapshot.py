"""What was known about one species' holdings before a day."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from features.catalogue import describe
from features.movements.series import Series
from registries.species import Species


@dataclass(frozen=True)
class Snapshot:
    """All parts have the same rows: one per holding, or per holding and year once stacked."""

    species: Species
    canton: pd.Series
    holding_type: pd.Series
    size_band: pd.Series
    features: pd.DataFrame  # those that need no fitting
    covered: pd.DataFrame  # by table: whether its records would show this holding's
    series: Series

    def __len__(self) -> int:
        return len(self.features)

    @property
    def holding_ids(self) -> pd.Index:
        return self.features.index

    def feature(self, name: str) -> pd.Series:
        return feature_of(self.features, self.covered, name)

    def only(self, rows: np.ndarray) -> "Snapshot":
        parts = {name: getattr(self, name)[rows] for name in _FRAMES}
        return replace(self, **parts, series=self.series.only(rows))


_FRAMES = ("canton", "holding_type", "size_band", "features", "covered")


def stack(years: Sequence[Snapshot]) -> Snapshot:
    parts = {name: pd.concat([getattr(year, name) for year in years]) for name in _FRAMES}
    parts["features"] = with_zeros(parts["features"], parts["covered"])
    return replace(years[0], **parts, series=Series.stack([year.series for year in years]))


def with_zeros(features: pd.DataFrame, covered: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({name: feature_of(features, covered, name) for name in features})


def feature_of(features: pd.DataFrame, covered: pd.DataFrame, name: str) -> pd.Series:
    """0 where its table speaks of the holding but has no such record, and else missing.

    A name that is not declared is an error.
    """
    declared = describe(name)
    values = features[name] if name in features else pd.Series(np.nan, features.index)
    if name not in features and not declared.slots:
        return values
    if declared.zero_if_covered and declared.table in covered:
        return values.mask(np.isnan(values.to_numpy()) & covered[declared.table].to_numpy(), 0.0)
    if declared.zero_with in features:
        known = features[declared.zero_with].notna().to_numpy()
        return values.mask(np.isnan(values.to_numpy()) & known, 0.0)
    return values
