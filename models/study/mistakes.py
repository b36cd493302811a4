"""The kinds of farm that the forest gets wrong in nearly every repeat."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from models.study.dataset import Dataset

FEWEST_TESTS = 3
CONSISTENT = 0.9  # share of a holding's tests
SMALLEST_GROUP = 10  # a rate among fewer holdings is noise
_TRAITS_SHOWN = 6


@dataclass(frozen=True)
class Mistakes:
    """Among holdings that were tested often enough."""

    # By dimension and kind: `others` and the share of them `flagged` consistently, `at_risk` and
    # the share of them `missed` consistently. The first row is all holdings.
    kinds: pd.DataFrame
    # What sets the consistently flagged apart from the other sound holdings: label, theirs, rest.
    traits: pd.DataFrame


def consistent_mistakes(dataset: Dataset, tested: np.ndarray, flagged: np.ndarray) -> Mistakes:
    """`tested` and `flagged` count, per holding, the repeats in which it was so."""
    at_risk, judged = dataset.arrays["at_risk"], tested >= FEWEST_TESTS
    wrong = judged & (np.where(at_risk, tested - flagged, flagged) >= CONSISTENT * tested)
    sound = judged & ~at_risk
    counts = pd.DataFrame(
        {
            "others": sound,
            "flagged": wrong & ~at_risk,
            "at_risk": judged & at_risk,
            "missed": wrong & at_risk,
        }
    )
    dimensions = {"All": np.full(len(counts), "all holdings"), **dataset.kinds}
    kinds = pd.concat({name: counts.groupby(kind).sum() for name, kind in dimensions.items()})
    for share, base in (("flagged", "others"), ("missed", "at_risk")):
        kinds[base] = kinds[base].where(kinds[base] >= SMALLEST_GROUP)
        kinds[share] = kinds[share] / kinds[base]
    return Mistakes(kinds.dropna(how="all"), _traits(dataset, sound & wrong, sound & ~wrong))


def _traits(dataset: Dataset, flagged: np.ndarray, rest: np.ndarray) -> pd.DataFrame:
    """The column that differs most, in standard deviations, in each of the leading groups."""
    if min(flagged.sum(), rest.sum()) < SMALLEST_GROUP:
        return pd.DataFrame()
    values = dataset.arrays["values"]
    traits = dataset.columns.assign(
        theirs=values[flagged].mean(axis=0, dtype=float),
        rest=values[rest].mean(axis=0, dtype=float),
    )
    gap = (traits["theirs"] - traits["rest"]).abs() / values.std(axis=0, dtype=float)
    order = gap[gap > 0].sort_values(ascending=False, kind="stable").index
    return traits.loc[order].drop_duplicates("group").head(_TRAITS_SHOWN)
