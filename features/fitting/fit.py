"""Fit patterns and shrunk rates to one snapshot, and apply that fit to any."""

from dataclasses import dataclass

import pandas as pd

from features.catalogue import describe, in_order
from features.fitting.patterns import Patterns, assign_patterns, fit_patterns
from features.fitting.peers import Prior, fit_prior, shrink
from features.settings import FeatureSettings
from features.snapshot import Snapshot

_PER_HUNDRED = ("death_rate",)


@dataclass(frozen=True)
class FeatureFit:
    names: list[str]
    patterns: dict[str, Patterns]  # by series
    priors: dict[str, Prior]  # by rate


def fit_features(snapshot: Snapshot, settings: FeatureSettings, seed: int = 0) -> FeatureFit:
    names = [n for n in _offered(snapshot) if settings.allows(describe(n))]
    profiles, peers = snapshot.series.profiles, _peers(snapshot)
    return FeatureFit(
        in_order(names),
        {s: fit_patterns(profiles[s], seed) for s in sorted(profiles) if f"dynamics_{s}" in names},
        {
            rate: fit_prior(counts, peers)
            for rate, counts in snapshot.series.counts.items()
            if f"{rate}_shrunk" in names
        },
    )


def apply_fit(snapshot: Snapshot, fit: FeatureFit) -> pd.DataFrame:
    """The fit's features, unscaled."""
    fitted, peers = {}, _peers(snapshot)
    for rate in fit.priors.keys() & snapshot.series.counts.keys():
        shrunk = shrink(snapshot.series.counts[rate], peers, fit.priors[rate])
        fitted[f"{rate}_shrunk"] = 100 * shrunk if rate in _PER_HUNDRED else shrunk
    for series in fit.patterns.keys() & snapshot.series.profiles.keys():
        assigned = assign_patterns(snapshot.series.profiles[series], fit.patterns[series])
        fitted[f"dynamics_{series}"] = pd.array(assigned, "str")
    columns = {n: fitted[n] if n in fitted else snapshot.feature(n).array for n in fit.names}
    return pd.DataFrame(columns, snapshot.holding_ids)


def unavailable_features(snapshot: Snapshot, names: list[str]) -> list[str]:
    """Those of `names` that have no value in this snapshot because their input is gone.

    A category that merely no longer occurs is 0 for everyone, and so is still available.
    """

    def is_category(name: str) -> bool:
        feature = describe(name)
        counted = feature.zero_if_covered and feature.table in snapshot.covered
        return bool(feature.slots) and (counted or feature.zero_with in snapshot.features)

    offered = {*_offered(snapshot), *snapshot.rare}
    return [name for name in names if name not in offered and not is_category(name)]


def _offered(snapshot: Snapshot) -> list[str]:
    patterns = (f"dynamics_{series}" for series in snapshot.series.profiles)
    return [*snapshot.features, *patterns, *(f"{rate}_shrunk" for rate in snapshot.series.counts)]


def _peers(snapshot: Snapshot) -> pd.Series:
    return snapshot.holding_type.fillna("") + ", " + snapshot.size_band.astype(str)
