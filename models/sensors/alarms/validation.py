"""Hold every method against recorded events, on the same days and by the same measures."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import binomtest, rankdata

from features.sensors.alarms.animal_days import AnimalDays
from models.sensors.alarms.baseline import Scores
from models.sensors.alarms.events import Labels, rows_around
from models.sensors.alarms.supervised import fit_supervised, supervised_inputs, supervised_score

REPEATS = 20
ALIGNED_LAGS = np.arange(-10, 11)


@dataclass(frozen=True)
class Outcomes:
    """A method's scores for some of the animals."""

    healthy: np.ndarray  # ascending
    sick: np.ndarray
    windows: np.ndarray  # events x lags; -inf where no day was judged
    events: pd.DataFrame

    @property
    def peaks(self) -> np.ndarray:
        return self.windows.max(axis=1)

    def false_alarms(self, thresholds: np.ndarray | float) -> np.ndarray:
        return len(self.healthy) - np.searchsorted(self.healthy, thresholds, "right")


@dataclass(frozen=True)
class Validation:
    table: pd.DataFrame  # the rows of validation.parquet
    recorded: int  # events, judged or not
    curves: dict[str, pd.DataFrame]  # by method
    cheapest: float  # the chosen method's best threshold
    kinds: pd.DataFrame  # what it detects of each kind of event
    aligned: pd.DataFrame

    @property
    def spread(self) -> pd.DataFrame:
        """Mean and standard deviation over the repeats of each split and method."""
        held_out = self.table[self.table["split"] != "none"]
        return held_out.groupby(["split", "method"], sort=False).agg(["mean", "std"])


def outcomes(score: np.ndarray, labels: Labels, rows: np.ndarray | None = None) -> Outcomes:
    """`rows` marks the part to look at. A day that this method did not judge scores 0."""
    rows = np.ones(len(score), bool) if rows is None else rows
    events = rows[labels.window.max(axis=1)]
    window = labels.window[events]
    return Outcomes(
        np.sort(np.fmax(score[labels.healthy & rows], 0)),
        np.fmax(score[labels.sick & rows], 0),
        np.where(window >= 0, np.fmax(score[window], 0), -np.inf),
        labels.events[events],
    )


def cheapest_threshold(seen: Outcomes, miss_cost: float) -> float:
    """The threshold with the least cost, where a needless check costs 1."""
    peaks = np.sort(seen.peaks)
    # Of thresholds that cost the same, take the middle: between a peak and the healthy day below.
    below = np.r_[0, seen.healthy][np.searchsorted(seen.healthy, peaks)]
    thresholds = np.r_[(peaks + below) / 2, max(peaks[-1], seen.healthy[-1])]
    costs = seen.false_alarms(thresholds) + miss_cost * np.searchsorted(peaks, thresholds, "right")
    return float(thresholds[costs.argmin()])


def measure(
    seen: Outcomes, threshold: float, lags: np.ndarray, miss_cost: float
) -> dict[str, float]:
    alarms = seen.windows > threshold
    hit = alarms.any(axis=1)
    healthy, sick = len(seen.healthy), len(seen.sick)
    false, true = int(seen.false_alarms(threshold)), int((seen.sick > threshold).sum())
    lower = sum(np.searchsorted(seen.healthy, seen.sick, side).sum() for side in ("left", "right"))
    margins = float(true + false) * (sick + healthy - true - false) * sick * healthy
    return {
        "threshold": threshold,
        "events": len(alarms),
        "detected": int(hit.sum()),
        "sensitivity": hit.mean(),
        "lead_days": np.median(-lags[alarms[hit].argmax(axis=1)]) if hit.any() else np.nan,
        "false_alarm_rate": false / healthy,
        "auc": lower / (2 * sick * healthy),
        "mcc": (true * healthy - false * sick) / np.sqrt(margins) if margins else 0.0,
        "severity_correlation": _rank_correlation(seen.peaks, seen.events["severity"].to_numpy()),
        "cost": 100 * (false + miss_cost * (~hit).sum()) / (healthy + sick),
    }


def _rank_correlation(peaks: np.ndarray, severity: np.ndarray) -> float:
    """Spearman's, over the events that are graded."""
    graded = np.array([peaks, severity])[:, ~np.isnan(severity)]
    if graded.shape[1] < 3 or (graded == graded[:, :1]).all(axis=1).any():
        return np.nan
    return np.corrcoef(rankdata(graded, axis=1))[1, 0]


def validate(
    days: AnimalDays, methods: dict[str, Scores], labels: Labels, chosen: str, miss_cost: float
) -> Validation:
    seen = {name: outcomes(scores.score, labels) for name, scores in methods.items()}
    return Validation(
        table=compare(days, methods, labels, miss_cost),
        recorded=labels.recorded,
        curves={name: curves(one) for name, one in seen.items()},
        cheapest=cheapest_threshold(seen[chosen], miss_cost),
        kinds=by_kind(seen[chosen], methods[chosen].threshold, labels.lags),
        aligned=aligned(days, methods["hmm"], labels.events),
    )


def compare(
    days: AnimalDays, methods: dict[str, Scores], labels: Labels, miss_cost: float
) -> pd.DataFrame:
    """One row per method, split and repeat.

    Split `none` is each method as it comes, on all animals. In the others, the threshold and the
    supervised model come from one half of the animals or holdings, the figures from the other.
    """
    rows = []
    for name, scores in methods.items():
        row = measure(outcomes(scores.score, labels), scores.threshold, labels.lags, miss_cost)
        low, high = binomtest(row["detected"], row["events"]).proportion_ci()
        interval = {"sensitivity_low": low, "sensitivity_high": high}
        rows.append({"method": name, "split": "none", "repeat": 0} | row | interval)
    inputs = supervised_inputs(days, methods["hmm"])
    for split, repeat, train in _halves(days, labels):
        model = fit_supervised(inputs, labels.sick & train, labels.healthy & train)
        fitted = supervised_score(model, inputs)
        for name, scores in methods.items():
            score = fitted if name == "supervised" else scores.score
            threshold = cheapest_threshold(outcomes(score, labels, train), miss_cost)
            row = measure(outcomes(score, labels, ~train), threshold, labels.lags, miss_cost)
            rows.append({"method": name, "split": split, "repeat": repeat} | row)
    return pd.DataFrame(rows)


def _halves(days: AnimalDays, labels: Labels) -> Iterator[tuple[str, int, np.ndarray]]:
    """Random halves as masks of the rows, with events and healthy days on both sides."""
    rng = np.random.default_rng(0)
    units = {"animal": days.animal}
    if "holding_id" in days.rows:  # an animal that moves stays with her first holding
        holding = pd.factorize(days.rows["holding_id"], use_na_sentinel=False)[0]
        units["holding"] = holding[np.unique(days.animal, return_index=True)[1]][days.animal]
    for split, unit in units.items():
        has_event = np.isin(np.arange(unit.max() + 1), unit[labels.sick])
        for repeat in range(REPEATS if has_event.sum() > 1 else 0):
            dealt = np.lexsort((rng.random(len(has_event)), has_event))
            train = np.isin(unit, dealt[repeat % 2 :: 2], kind="table")
            if (labels.healthy & train).any() and (labels.healthy & ~train).any():
                yield split, repeat, train


def curves(seen: Outcomes) -> pd.DataFrame:
    """The ROC curve by day, and the share of events detected, along the false-alarm rate."""
    thresholds = np.quantile(seen.healthy, 1 - np.geomspace(1e-4, 1, 150), method="lower")
    return pd.DataFrame(
        {
            "false_alarm_rate": seen.false_alarms(thresholds) / len(seen.healthy),
            "sick_days": [(seen.sick > threshold).mean() for threshold in thresholds],
            "events": (seen.peaks[:, None] > thresholds).mean(axis=0),
        }
    )


def by_kind(seen: Outcomes, threshold: float, lags: np.ndarray) -> pd.DataFrame:
    alarms = seen.windows > threshold
    lead = pd.Series(-lags[alarms.argmax(axis=1)]).where(alarms.any(axis=1))
    kinds = lead.groupby(seen.events["kind"]).agg(
        events="size", detected="count", lead_days="median"
    )
    return kinds.sort_values("events", ascending=False, kind="stable").reset_index()


def aligned(days: AnimalDays, default: Scores, events: pd.DataFrame) -> pd.DataFrame:
    """Each measure's median deviation by kind of event and days from its record."""
    rows = rows_around(days, events, ALIGNED_LAGS)
    event, lag = np.nonzero(rows >= 0)
    deviations = pd.DataFrame(default.deviation[rows[event, lag]], columns=days.measures)
    return deviations.groupby([events["kind"].to_numpy()[event], ALIGNED_LAGS[lag]]).median()
