"""What was known about one species' holdings before a day."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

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
    # Categories that get no column of their own, but which a model from other years may ask for.
    rare: dict[str, pd.Series] = field(default_factory=dict)
    # Features that show who inspected as much as what was there. No new model is given them.
    unfair: frozenset[str] = frozenset()

    def __len__(self) -> int:
        return len(self.features)

    @property
    def holding_ids(self) -> pd.Index:
        return self.features.index

    def feature(self, name: str) -> pd.Series:
        if name in self.features:
            return self.features[name]
        if name in self.rare:
            own = self.features.assign(**{name: self.rare[name].reindex(self.holding_ids)})
            return feature_of(own, self.covered, name)
        return feature_of(self.features, self.covered, name)

    def with_feature(self, name: str, values: pd.Series) -> Snapshot:
        column = values.reindex(self.holding_ids).rename(name)
        return replace(self, features=pd.concat([self.features, column], axis=1))

    def only(self, rows: np.ndarray) -> Snapshot:
        parts = {name: getattr(self, name)[rows] for name in _FRAMES}
        return replace(self, **parts, series=self.series.only(rows))


_FRAMES = ("canton", "holding_type", "size_band", "features", "covered")


def is_among(holding_ids: pd.Index | pd.Series, others: Iterable[str]) -> np.ndarray:
    """As `isin`, which takes microseconds for each of many texts."""
    return pd.Index(others, "str").unique().get_indexer(holding_ids) >= 0


def stack(years: Sequence[Snapshot]) -> Snapshot:
    """An indicator has the type of its latest year, and is missing in years of another."""
    types = {
        str(name): values.dtype
        for filled in (False, True)
        for year in years
        for name, values in year.features.items()
        if not filled or (str(name).startswith("indicator_") and values.notna().any())
    }

    def completed(year: Snapshot) -> Snapshot:
        own = year.features.dtypes
        columns = {name: year.feature(name) for name in year.rare if name in types}
        for name in own.index[own != pd.Series(types)[own.index]]:
            columns[name] = pd.Series(np.nan, year.holding_ids, types[name])
        return replace(year, features=year.features.assign(**columns))

    years = [completed(year) for year in years]
    parts = {name: pd.concat([getattr(year, name) for year in years]) for name in _FRAMES}
    uneven = [name for name in types if any(name not in year.features for year in years)]
    filled = {name: feature_of(parts["features"], parts["covered"], name) for name in uneven}
    parts["features"] = parts["features"].assign(**filled)
    series = Series.stack([year.series for year in years])
    unfair = frozenset().union(*(year.unfair for year in years))
    return replace(years[0], **parts, series=series, rare={}, unfair=unfair)


def with_zeros(features: pd.DataFrame, covered: pd.DataFrame) -> pd.DataFrame:
    columns = {name: feature_of(features, covered, name).array for name in features}
    return pd.DataFrame(columns, features.index)


def feature_of(features: pd.DataFrame, covered: pd.DataFrame, name: str) -> pd.Series:
    """0 where its table speaks of the holding but has no such record, and else missing.

    A name that is not declared is an error.
    """
    declared = describe(name)
    values = features[name] if name in features else pd.Series(np.nan, features.index)
    if name not in features and not declared.slots:
        return values
    if declared.zero_if_covered and declared.table in covered:
        known = covered[declared.table].to_numpy()
    elif declared.zero_with in features:
        known = pd.notna(features[declared.zero_with].to_numpy())
    else:
        return values
    numbers = values.to_numpy()
    zeroed = np.where(np.isnan(numbers) & known, 0.0, numbers)
    return pd.Series(zeroed, values.index, name=values.name, copy=False)
