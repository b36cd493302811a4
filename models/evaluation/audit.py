"""Whom the list treats differently, and how firm its top is."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.stats import binomtest, fisher_exact

from features.farm.kinds import IN_NEITHER, IN_PROGRAMME, has_dairy_cows, programme_membership
from features.snapshot import Snapshot
from models.blend import Fitted
from models.evaluation.metrics import Estimate, proportion
from models.index import MODELS
from models.rules import lottery
from models.settings import TrainingSettings

LISTED_SHARE = 0.1  # for the audit, the top tenth of a canton's list counts as listed
LEAST_GROUP = 30
LEAST_DENOMINATOR = 10
DIMENSIONS = ("canton", "zone", "holding_type", "size", "programmes")
_RESAMPLES = 5


@dataclass(frozen=True)
class Errors:
    """Of a group, in the backtest."""

    mean_risk: float
    false_positives: Estimate
    false_negatives: Estimate
    found: Estimate


@dataclass(frozen=True)
class GroupAudit:
    holdings: int
    listed: Estimate  # today
    errors: Errors


@dataclass(frozen=True)
class DairyBias:
    outside: Errors
    inside: Errors
    p_listed_more: float
    p_overstated: float


@dataclass(frozen=True)
class Stability:
    trees: int
    kept: list[float]  # the share of today's top tenth, for each new draw
    always: float


def audit_groups(snapshot: Snapshot) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "canton": snapshot.canton,
            "zone": snapshot.feature("zone"),
            "holding_type": snapshot.holding_type,
            "size": snapshot.size_band,
            "programmes": programme_membership(snapshot.features),
            "dairy": has_dairy_cows(snapshot.features).fillna(False).astype(bool),
        }
    )


def audit(
    today: pd.DataFrame, trials: pd.DataFrame, ranker: str, seed: int
) -> dict[str, dict[str, GroupAudit | None]]:
    """By dimension and group; None if it is too small. `today` has the groups and `score`."""
    today = _shuffled(today.reset_index(), seed)
    today = today.assign(listed=_listed(today, "score", ["canton"]))
    trials = _with_listed(trials, ranker, seed)

    def of_group(members: pd.DataFrame, tested: pd.DataFrame) -> GroupAudit | None:
        if len(members) < LEAST_GROUP:
            return None
        return GroupAudit(len(members), proportion(members["listed"]), _errors(tested))

    return {
        dimension: {
            str(group): of_group(members, trials[trials[dimension] == group])
            for group, members in today.groupby(dimension)
        }
        for dimension in DIMENSIONS
    }


def dairy_bias(trials: pd.DataFrame, ranker: str, seed: int) -> DairyBias | None:
    """The paper's finding: are compliant dairy farms outside BTS and RAUS listed more often?

    That can follow from a truly higher rate, so their risk is also tested for being overstated.
    """
    dairy = _with_listed(trials, ranker, seed).query("dairy")
    outside, inside = (dairy[dairy["programmes"] == group] for group in (IN_NEITHER, IN_PROGRAMME))
    clean = [farms.loc[~farms["at_risk"], "listed"] for farms in (outside, inside)]
    if min(map(len, clean)) < LEAST_GROUP:
        return None
    table = [[listed.sum(), (~listed).sum()] for listed in clean]
    risk, found = outside["risk"].mean(), int(outside["at_risk"].sum())
    listed_more = float(fisher_exact(table, alternative="greater").pvalue)
    overstated = binomtest(found, len(outside), risk, "less").pvalue if risk > 0 else np.nan
    return DairyBias(_errors(outside), _errors(inside), listed_more, overstated)


def stability(
    fitted: Fitted, matrix: np.ndarray, today: pd.DataFrame, training: TrainingSettings
) -> Stability:
    """How much of today's top tenth stays there when the training holdings are drawn again."""
    farms = _shuffled(today.reset_index(), training.seed)
    listed = _listed(farms, "score", ["canton"])
    trees, again = max(training.model.trees // _RESAMPLES, 10), []
    holdings = fitted.examples.holdings[fitted.examples.visits["row"]]
    for resample in range(_RESAMPLES):
        random, n = np.random.default_rng([training.seed, resample]), holdings.max() + 1
        copies = np.bincount(random.integers(n, size=n), minlength=n)[holdings]
        seed = int(random.integers(2**31))
        other = fitted.resampled(copies, trees, replace(training, seed=seed))
        farms["resampled"] = other.score(matrix, training.threads)[farms.index]
        again.append(_listed(farms, "resampled", ["canton"])[listed])
    return Stability(trees, np.mean(again, axis=1).tolist(), float(np.all(again, axis=0).mean()))


def _shuffled(farms: pd.DataFrame, seed: int) -> pd.DataFrame:
    """In the order that breaks ties."""
    return farms.iloc[np.argsort(lottery(farms["holding_id"], seed, "ties"))]


def _listed(shuffled: pd.DataFrame, score: str, within: list[str]) -> pd.Series:
    lists = shuffled.groupby(within)[score]
    place = lists.rank(method="first", ascending=False)
    return place <= np.ceil(LISTED_SHARE * lists.transform("size"))


def _with_listed(trials: pd.DataFrame, ranker: str, seed: int) -> pd.DataFrame:
    if ranker not in trials:
        columns = [*DIMENSIONS, "dairy", "at_risk", "listed", "risk"]
        return pd.DataFrame({name: pd.Series(dtype=bool) for name in columns})
    trials = trials.dropna(subset=ranker).astype({"dairy": bool})
    listed = _listed(_shuffled(trials, seed), ranker, ["as_of", "canton"])
    return trials.assign(listed=listed, risk=trials["risk"] if ranker in MODELS else np.nan)


def _errors(trials: pd.DataFrame) -> Errors:
    def rate(cases: pd.Series) -> Estimate:
        return proportion(cases) if len(cases) >= LEAST_DENOMINATOR else Estimate()

    at_risk, listed = trials["at_risk"], trials["listed"]
    risk = trials["risk"].mean() if len(trials) >= LEAST_DENOMINATOR else np.nan
    return Errors(float(risk), rate(listed[~at_risk]), rate(~listed[at_risk]), rate(at_risk))
