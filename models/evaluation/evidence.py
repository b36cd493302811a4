"""Sum up a backtest, and decide from it whether the index has earned its place."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import norm

from models.evaluation.backtest import RANKERS
from models.evaluation.metrics import (
    Estimate,
    Skill,
    bootstrap_weights,
    measure,
    proportion,
    with_interval,
)
from models.index import FOREST, INDEX
from models.rules import DEFAULT_RULE, RULES

LEAST_VIOLATIONS = 10  # with fewer, a bootstrap interval means little

Verdict = Literal["too_short", "wins", "ties", "loses"]  # of the model against the best rule
# Of the ranker that makes a list, against chance.
Standing = Literal["better", "unclear", "worse", "untested"]

# Each of three rules is compared with the model and with chance, and any could win by luck.
_CLEARLY = norm.isf(0.025 / (2 * len(RULES)))  # standard errors


@dataclass(frozen=True)
class Performance:
    ranker: str
    visits: int
    violations: int
    overall: Skill
    within_cantons: Skill
    mean_risk: float


@dataclass(frozen=True)
class Margin:
    """One ranker's AUC minus another's."""

    overall: Estimate
    within_cantons: Estimate


@dataclass(frozen=True)
class RiskBand:
    visits: int
    mean_risk: float
    found: Estimate


@dataclass(frozen=True)
class Evidence:
    """Stored with the model, and shown in the report."""

    verdict: Verdict = "too_short"
    rival: str = DEFAULT_RULE  # the best simple rule
    margin: Margin | None = None  # the model's over the rival
    capacity: float = 0.0
    years: list[str] = field(default_factory=list)  # the pooled ones
    yearly: dict[str, list[Performance]] = field(default_factory=dict)
    pooled: list[Performance] = field(default_factory=list)
    by_canton: dict[str, list[Performance]] = field(default_factory=dict)
    calibration: list[RiskBand] = field(default_factory=list)
    gains: dict[str, list[float]] = field(default_factory=dict)
    by_inspector: bool = False  # whether only visits by the same inspector were compared

    def auc_of(self, ranker: str) -> Estimate:
        """The one measure that rankers are judged by: the pooled AUC within cantons."""
        return next((r.within_cantons.auc for r in self.pooled if r.ranker == ranker), Estimate())

    @property
    def spans_cantons(self) -> bool:
        """Whether any visits that were compared lie in different cantons."""
        return any(r.overall.auc.value != r.within_cantons.auc.value for r in self.pooled)

    def standing_of(self, ranker: str) -> Standing:
        auc = self.auc_of(ranker)
        if np.isnan(auc.value) or _too_few(self.pooled[0].visits, self.pooled[0].violations):
            return "untested"
        return "worse" if auc.value < 0.5 else "better" if auc.low > 0.5 else "unclear"


class _Draws(NamedTuple):
    """One ranker's figures by bootstrap draws, AUC first."""

    overall: np.ndarray
    within_cantons: np.ndarray


def pooled_years(trials: pd.DataFrame) -> pd.DataFrame:
    """The years in which every ranker took part."""
    return trials.dropna(subset=FOREST) if FOREST in trials else trials


def weigh(trials: pd.DataFrame, capacity: float, seed: int, model: str = INDEX) -> Evidence:
    """`capacity` is the share of holdings that the list gets to choose. `model` would make it."""
    if trials.empty:
        return Evidence(capacity=capacity)
    yearly = {
        str(day): _performances(year, _draws(year, capacity, seed), model)
        for day, year in trials.groupby("as_of")
    }
    pool = pooled_years(trials)
    draws = _draws(pool, capacity, seed)
    verdict, rival, margin = _judge(draws, model, _too_few(len(pool), pool["at_risk"].sum()))
    shown = [name for name in (model, rival) if name in draws]
    by_canton = {
        str(canton): _performances(rows, _draws(rows, capacity, seed, shown), model)
        for canton, rows in pool.groupby("canton")
        if rows["at_risk"].sum() >= LEAST_VIOLATIONS
    }
    return Evidence(
        verdict,
        rival,
        margin,
        capacity,
        [str(day) for day in pool["as_of"].unique()],
        yearly,
        _performances(pool, draws, model),
        by_canton,
        _calibration(pool) if FOREST in pool else [],
        {name: _gains(pool, name) for name in shown if pool["at_risk"].any()},
        bool(pool["inspector"].nunique() > 1),
    )


def _too_few(visits: int, violations: int) -> bool:
    return min(violations, visits - violations) < LEAST_VIOLATIONS


def _draws(
    trials: pd.DataFrame, capacity: float, seed: int, rankers: list[str] | None = None
) -> dict[str, _Draws]:
    """All rankers share the draws, so differences are paired."""
    weights = bootstrap_weights(trials["holding_id"], seed)
    at_risk = trials["at_risk"].to_numpy(bool)
    scopes = ["as_of", "inspector"], ["as_of", "inspector", "canton"]
    strata = [trials.groupby(keys).ngroup().to_numpy() for keys in scopes]
    return {
        ranker: _Draws(
            *(measure(trials[ranker].to_numpy(), at_risk, s, weights, capacity) for s in strata)
        )
        for ranker in rankers or RANKERS
        if ranker in trials and trials[ranker].notna().all()
    }


def _performances(trials: pd.DataFrame, draws: dict[str, _Draws], model: str) -> list[Performance]:
    return [
        Performance(
            ranker,
            len(trials),
            int(trials["at_risk"].sum()),
            Skill(*map(with_interval, own.overall)),
            Skill(*map(with_interval, own.within_cantons)),
            trials["risk"].mean() if ranker == model else np.nan,
        )
        for ranker, own in draws.items()
    ]


def _judge(draws: dict[str, _Draws], model: str, few: bool) -> tuple[Verdict, str, Margin | None]:
    """By the AUC within cantons, which is how lists are used."""
    auc = {ranker: own.within_cantons[0] for ranker, own in draws.items()}
    if few or np.isnan(auc[DEFAULT_RULE][0]):
        return "too_short", DEFAULT_RULE, None
    rules = sorted((name for name in RULES if name in auc), key=lambda name: -auc[name][0])

    def beats(rule: str, other: str) -> bool:
        leads = auc[rule] - auc[other], auc[rule] - 0.5
        return all(lead[0] > _CLEARLY * np.nanstd(lead[1:]) for lead in leads)

    best = rules[0]
    if model not in auc:
        return "too_short", best if beats(best, DEFAULT_RULE) else DEFAULT_RULE, None
    scopes = zip(draws[model], draws[best], strict=True)
    lead = Margin(*(with_interval(ours[0] - theirs[0]) for ours, theirs in scopes))
    if beats(best, model):
        return "loses", best, lead
    wins = lead.within_cantons.low > 0 and with_interval(auc[model]).low > 0.5
    return "wins" if wins else "ties", best, lead


def _calibration(trials: pd.DataFrame) -> list[RiskBand]:
    """Predicted against found, in bands of risk that get narrower towards the top."""
    place = trials["risk"].rank(pct=True)
    bands = trials.groupby(np.searchsorted([0.4, 0.6, 0.8, 0.9, 0.95], place))
    return [RiskBand(len(b), b["risk"].mean(), proportion(b["at_risk"])) for _, b in bands]


def _gains(trials: pd.DataFrame, ranker: str) -> list[float]:
    """The share of violations found after each further 2% of a year's visits, best first."""
    found = np.zeros(51)
    for _, year in trials.groupby("as_of"):
        ties = year.groupby(-year[ranker])["at_risk"].agg(["size", "sum"]).cumsum()
        found += np.interp(np.linspace(0, len(year), 51), [0, *ties["size"]], [0, *ties["sum"]])
    return (found / found[-1]).tolist()
