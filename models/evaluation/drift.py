"""Which features have moved since an earlier run."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from features.catalogue import describe

DRIFT = 0.1  # the usual line for the population stability index
_FITTED = ("dynamics", "shrunk_rates")
_SLIP = 0.05  # of a value, or of the spread between holdings


@dataclass(frozen=True)
class Level:
    median: float
    missing: float


@dataclass(frozen=True)
class Drift:
    label: str
    index: float
    before: Level
    now: Level


def drifted(features: pd.DataFrame, old_features: pd.DataFrame) -> list[Drift]:
    """Features whose distribution moved by a population stability index over 0.1.

    Both frames are indexed by holding. Left out is what each model fits anew, and what moves with
    time alone.
    """
    rows = []
    for name in features.columns.intersection(old_features.columns):
        now, before = features[name], old_features[name]
        feature, is_number = describe(name), now.dtype == float
        if feature.group in _FITTED or feature.ages or is_number != (before.dtype == float):
            continue
        both = pd.concat([before, _without_slips(now, before) if is_number else now])
        if both.dtype == float:
            cuts = np.unique(both.quantile(np.arange(1, 10) / 10).dropna())
            cuts += _SLIP / 2 * np.abs(cuts)  # clear of a value that many holdings nearly share
            bins = np.where(both.isna(), 0, np.searchsorted(cuts, both) + 1)
        else:
            bins = pd.factorize(both)[0] + 1
        old, new = (
            np.bincount(part, minlength=bins.max() + 1) + 0.5
            for part in np.split(bins, [len(before)])
        )
        old, new = old / old.sum(), new / new.sum()
        chance = (len(old) - 1) * (1 / len(now) + 1 / len(before))  # what sampling alone gives
        if (index := float(((new - old) * np.log(new / old)).sum())) > DRIFT + chance:
            rows.append(Drift(describe(name).text, index, _level(before), _level(now)))
    return sorted(rows, key=lambda row: -row.index)


def _without_slips(now: pd.Series, before: pd.Series) -> pd.Series:
    """A holding whose value has barely moved keeps the old one.

    Where many share a value, a leap day in its denominator would carry them all across a cut.
    """
    then = before.reindex(now.index)
    return now.mask((now - then).abs() <= _SLIP * np.maximum(then.abs(), before.std()), then)


def _level(values: pd.Series) -> Level:
    return Level(values.median() if values.dtype == float else np.nan, values.isna().mean())
