"""The features that are fitted: patterns and shrunk rates. Each model has its own fit."""

from dataclasses import dataclass

import pandas as pd

from features.catalogue import describe, in_order
from features.columns import fill_absent
from features.dynamics import Patterns, assign_patterns, fit_patterns, series_in
from features.peers import RATES, Prior, fit_prior, shrink
from features.settings import FeatureSettings


@dataclass(frozen=True)
class FeatureFit:
    names: list[str]
    patterns: dict[str, Patterns]
    priors: dict[str, Prior]


def fit_features(snapshot: pd.DataFrame, settings: FeatureSettings, seed: int = 0) -> FeatureFit:
    def is_on(name: str) -> bool:
        return describe(name).group not in settings.groups_off

    series = [name for name in series_in(snapshot) if is_on(f"dynamics_{name}")]
    rates = [rate for rate in RATES if f"_{rate}_cases" in snapshot and is_on(f"{rate}_shrunk")]
    fitted = [f"dynamics_{name}" for name in series] + [f"{rate}_shrunk" for rate in rates]
    return FeatureFit(
        [name for name in in_order([*snapshot.columns, *fitted]) if is_on(name)],
        {name: fit_patterns(snapshot, name, seed) for name in series},
        {rate: fit_prior(snapshot, rate) for rate in rates},
    )


def apply_fit(snapshot: pd.DataFrame, fit: FeatureFit) -> pd.DataFrame:
    """The fit's features, unscaled, for the holdings of any snapshot."""
    fitted = {f"{rate}_shrunk": shrink(snapshot, rate, prior) for rate, prior in fit.priors.items()}
    for series, patterns in fit.patterns.items():
        fitted[f"dynamics_{series}"] = pd.array(assign_patterns(snapshot, series, patterns), "str")
    unseen = [name for name in fit.names if name not in snapshot and name not in fitted]
    if unseen:
        snapshot = fill_absent(snapshot.reindex(columns=[*snapshot.columns, *unseen]))
    return pd.concat([snapshot, pd.DataFrame(fitted, snapshot.index)], axis=1)[fit.names]


def unavailable_features(snapshot: pd.DataFrame, fit: FeatureFit, names: list[str]) -> list[str]:
    """Those of `names` that have no value in this snapshot because their input is gone.

    A category that merely no longer occurs is 0 for everyone, and so is still available.
    """
    fitted = {f"dynamics_{series}" for series in series_in(snapshot)}
    fitted |= {f"{rate}_shrunk" for rate in fit.priors if f"_{rate}_cases" in snapshot}
    absent = [name for name in names if name not in snapshot and name not in fitted]
    return [n for n in absent if not (describe(n).slots and describe(n).zero_with in snapshot)]
