"""Sum up a backtest, and decide from it whether the forest has earned its place."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from models.evaluation.backtest import RANKERS
from models.evaluation.metrics import METRICS, bootstrap_weights, measure, proportion, with_interval
from models.index import FOREST
from models.rules import DEFAULT_RULE, RULES

LEAST_VIOLATIONS = 10  # with fewer, a bootstrap interval means little
YEARLY_COLUMNS = [
    "as_of",
    "ranker",
    "visits",
    "violations",
    *(
        f"{metric}{scope}{end}"
        for scope in ("", "_within_cantons")
        for metric in METRICS
        for end in ("", "_low", "_high")
    ),
    "mean_risk",
]

Rows = list[dict]


@dataclass(frozen=True)
class Evidence:
    """Plain rows, stored with the model and shown in the report."""

    verdict: str = "too_short"  # or how the forest did against the rival: "wins", "ties", "loses"
    rival: str = DEFAULT_RULE  # the best simple rule
    margin: dict = field(default_factory=dict)  # the forest's AUC minus the rival's
    capacity: float = 0.0
    years: list[str] = field(default_factory=list)  # the pooled ones
    yearly: Rows = field(default_factory=list)
    pooled: Rows = field(default_factory=list)
    by_canton: Rows = field(default_factory=list)
    calibration: Rows = field(default_factory=list)
    gains: dict[str, list[float]] = field(default_factory=dict)


def pooled_years(trials: pd.DataFrame) -> pd.DataFrame:
    """The years in which every ranker took part."""
    return trials.dropna(subset=FOREST) if FOREST in trials else trials


def weigh(trials: pd.DataFrame, capacity: float, seed: int) -> Evidence:
    """`capacity` is the share of holdings that the office can visit."""
    if trials.empty:
        return Evidence(capacity=capacity)
    yearly = [
        {"as_of": str(day), **row}
        for day, year in trials.groupby("as_of")
        for row in _rows(year, _draws(year, capacity, seed))
    ]
    pool = pooled_years(trials)
    draws = _draws(pool, capacity, seed)
    verdict, rival, margin = _judge(draws, int(pool["at_risk"].sum()))
    shown = [name for name in (FOREST, rival) if name in draws]
    by_canton = [
        {"canton": canton, **row}
        for canton, rows in pool.groupby("canton")
        if rows["at_risk"].sum() >= LEAST_VIOLATIONS
        for row in _rows(rows, _draws(rows, capacity, seed, shown))
    ]
    return Evidence(
        verdict,
        rival,
        margin,
        capacity,
        [str(day) for day in pool["as_of"].unique()],
        yearly,
        _rows(pool, draws),
        by_canton,
        _calibration(pool) if FOREST in pool else [],
        {name: _gains(pool, name) for name in shown if pool["at_risk"].any()},
    )


def _draws(
    trials: pd.DataFrame, capacity: float, seed: int, rankers: list[str] | None = None
) -> dict[str, dict[str, np.ndarray]]:
    """Ranker -> metric -> draws. All rankers share the draws, so differences are paired."""
    weights = bootstrap_weights(trials["holding_id"], seed)
    at_risk = trials["at_risk"].to_numpy(bool)
    scopes = {"": ["as_of"], "_within_cantons": ["as_of", "canton"]}
    strata = {scope: trials.groupby(keys).ngroup().to_numpy() for scope, keys in scopes.items()}
    return {
        ranker: {
            f"{metric}{scope}": values
            for scope in scopes
            for metric, values in zip(
                METRICS,
                measure(trials[ranker].to_numpy(), at_risk, strata[scope], weights, capacity),
                strict=True,
            )
        }
        for ranker in rankers or RANKERS
        if ranker in trials and trials[ranker].notna().all()
    }


def _rows(trials: pd.DataFrame, draws: dict[str, dict[str, np.ndarray]]) -> Rows:
    rows = []
    for ranker, metrics in draws.items():
        row = {"ranker": ranker, "visits": len(trials), "violations": int(trials["at_risk"].sum())}
        for name, values in metrics.items():
            row |= with_interval(name, values)
        rows.append(row | {"mean_risk": trials["risk"].mean() if ranker == FOREST else np.nan})
    return rows


def _judge(draws: dict[str, dict[str, np.ndarray]], violations: int) -> tuple[str, str, dict]:
    """Lists are used within cantons, so a clear loss there counts as well as one overall."""

    def margin(ranker: str, rival: str) -> dict[str, float]:
        overall, within = (
            draws[ranker][m] - draws[rival][m] for m in ("auc", "auc_within_cantons")
        )
        return with_interval("auc", overall) | with_interval("auc_within_cantons", within)

    if violations < LEAST_VIOLATIONS or np.isnan(draws[DEFAULT_RULE]["auc"][0]):
        return "too_short", DEFAULT_RULE, {}
    rules = sorted((name for name in RULES if name in draws), key=lambda n: -draws[n]["auc"][0])
    if FOREST not in draws:
        clearly_best = margin(rules[0], DEFAULT_RULE)["auc_low"] > 0
        return "too_short", rules[0] if clearly_best else DEFAULT_RULE, {}
    for rule in rules:
        lead = margin(FOREST, rule)
        if lead["auc_high"] < 0 or lead["auc_within_cantons_high"] < 0:
            return "loses", rule, lead
    lead = margin(FOREST, rules[0])
    return "wins" if lead["auc_low"] > 0 else "ties", rules[0], lead


def _calibration(trials: pd.DataFrame) -> Rows:
    """Predicted against found, in bands of risk that get narrower towards the top."""
    place = trials["risk"].rank(pct=True)
    bands = trials.groupby(np.searchsorted([0.4, 0.6, 0.8, 0.9, 0.95], place))
    return [
        {"visits": len(band), "mean_risk": band["risk"].mean()}
        | proportion("found", band["at_risk"].sum(), len(band))
        for _, band in bands
    ]


def _gains(trials: pd.DataFrame, ranker: str) -> list[float]:
    """The share of violations found after each further 2% of a year's visits, best first."""
    found = np.zeros(51)
    for _, year in trials.groupby("as_of"):
        ties = year.groupby(-year[ranker])["at_risk"].agg(["size", "sum"]).cumsum()
        found += np.interp(np.linspace(0, len(year), 51), [0, *ties["size"]], [0, *ties["sum"]])
    return (found / found[-1]).tolist()
