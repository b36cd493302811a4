"""The methods that need no events. Each takes animal-days and gives `Scores`."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
lazy from scipy.special import chdtri

from features.sensors.alarms.animal_days import AnimalDays
from models.sensors.alarms.baseline import LEARNING_DAYS, PATIENCE, SMALLEST_GROUP, Scores, follow
from models.sensors.alarms.hmm import THRESHOLD, HiddenMarkov, Whitener

WINDOW = 28  # records that the rolling methods look back on
GROUP_THRESHOLD = 5.0
GROUP_PATIENCE = 7  # abnormal days after which a group's new level counts as normal


def hmm(days: AnimalDays) -> Scores:
    return follow(days, HiddenMarkov(days.animals, len(days.measures)), THRESHOLD)


def kalman(days: AnimalDays) -> Scores:
    """Today's Mahalanobis distance from the filter's forecast."""
    whiten = Whitener(len(days.measures))
    threshold = float(np.sqrt(chdtri(len(days.measures), 0.002)))

    def judge(_: np.ndarray, z: np.ndarray) -> np.ndarray:
        distance = np.linalg.norm(whiten(z), axis=1)
        whiten.learn(z[distance <= threshold])
        return distance

    return follow(days, judge, threshold)


def cusum(days: AnimalDays) -> Scores:
    """Page's two-sided chart per measure, capped so that it comes down after recovery."""
    sums, threshold = np.zeros((days.animals, 2, len(days.measures))), 4.0

    def judge(animal: np.ndarray, z: np.ndarray) -> np.ndarray:
        steps = np.nan_to_num(np.stack([z, -z], axis=1)) - 1.0
        sums[animal] = (sums[animal].clip(0, threshold) + steps).clip(0)
        return sums[animal].max(axis=(1, 2))

    return follow(days, judge, threshold)


def smoother(days: AnimalDays) -> Scores:
    """The largest residual from an exponential smoother, adjusted for the group."""
    return follow(days, lambda _, z: _largest(z), 3.5, gain=0.1)


def quantiles(days: AnimalDays) -> Scores:
    """How far a value lies outside both the animal's own past and its group's day."""
    deviation, threshold = np.full(days.values.shape, np.nan), 3.5
    run = np.zeros(days.animals, int)
    normal = np.ones(len(days.day), bool)
    for today, past in _windows(days, normal):
        past = np.sort(past)  # missing values go last; np.nanquantile would loop over the rows
        count = (~np.isnan(past)).sum(axis=2, keepdims=True)
        places = np.rint((count - 1) * np.array([0.1, 0.5, 0.9])).astype(int)
        low, middle, high = np.moveaxis(np.take_along_axis(past, places, axis=2), 2, 0)
        own = _beyond(days.values[today], low, middle, high)
        own[count[..., 0] < LEARNING_DAYS] = np.nan
        peers = pd.DataFrame(own).groupby(days.group[today])
        low, middle, high = (peers.transform("quantile", q).to_numpy() for q in (0.1, 0.5, 0.9))
        among = _beyond(own, low, middle, high)
        nearer = (peers.transform("count").to_numpy() >= SMALLEST_GROUP) & (abs(among) < abs(own))
        deviation[today] = np.where(nearer, among, own)
        animal, abnormal = days.animal[today], _largest(deviation[today]) > threshold
        run[animal] = (run[animal] + 1) * abnormal
        normal[today] = ~abnormal | (run[animal] > PATIENCE)
    return Scores(_largest(deviation), threshold, deviation)


def fixed(days: AnimalDays, limits: dict[str, tuple[float, float]] | None = None) -> Scores:
    """The same limits for all: the user's, else 98% of the values of the first 14 days."""
    values = pd.DataFrame(days.values, columns=days.measures)
    if limits:
        low, high = pd.DataFrame(limits).reindex(columns=days.measures).to_numpy(float)
    else:
        early = days.day <= np.unique(days.day)[:14][-1]
        low, high = values[early].quantile([0.01, 0.99]).to_numpy()
        values[early] = np.nan
    deviation = 2.5 * _divide(values.to_numpy() - (low + high) / 2, (high - low) / 2)
    return Scores(_largest(deviation), 2.5, deviation)


def zscore(days: AnimalDays) -> Scores:
    """The usual rolling z-score per animal. As the yardstick, it keeps its faults."""
    deviation = np.full(days.values.shape, np.nan)
    for today, past in _windows(days, np.ones(len(days.day), bool)):
        count = (~np.isnan(past)).sum(axis=2).astype(float)
        count[count < LEARNING_DAYS] = np.nan
        mean = np.nansum(past, axis=2) / count
        sd = np.sqrt(np.nansum((past - mean[..., None]) ** 2, axis=2) / (count - 1))
        deviation[today] = _divide(days.values[today] - mean, sd)
    return Scores(_largest(deviation), 3.0, deviation)


METHODS: dict[str, Callable[[AnimalDays], Scores]] = {
    method.__name__: method for method in (hmm, kalman, cusum, smoother, quantiles, fixed, zscore)
}


def group_alarms(days: AnimalDays, baseline: Scores) -> pd.DataFrame:
    """One row per change of a whole group, on its first day. Each group is judged as one animal."""
    assert baseline.group_level is not None
    _, first = np.unique(days.day * (days.group.max() + 1) + days.group, return_index=True)
    rows, group = days.rows.iloc[first].drop(columns="animal_id"), days.group[first]
    levels = baseline.group_level[first].astype(float)
    groups = AnimalDays(rows, days.measures, levels, days.day[first], group, group)
    judge = HiddenMarkov(groups.animals, len(days.measures))
    scores = follow(groups, judge, GROUP_THRESHOLD, patience=GROUP_PATIENCE)
    abnormal = np.flatnonzero(scores.score > GROUP_THRESHOLD)
    since = pd.Series(groups.day[abnormal]).groupby(group[abnormal]).diff()
    onset = abnormal[~(since <= GROUP_PATIENCE)]
    reasons = main_reason(scores.deviation[onset], days.measures)
    return rows.iloc[onset].reset_index(drop=True).assign(score=scores.score[onset], **reasons)


def main_reason(deviation: np.ndarray, measures: list[str]) -> dict[str, pd.Series]:
    """Each row's most abnormal measure and its signed deviation."""
    column = np.nan_to_num(np.abs(deviation), nan=-1).argmax(axis=1)
    size = deviation[np.arange(len(column)), column].astype(float)
    measure = pd.Series(measures, dtype=str).take(column).reset_index(drop=True)
    return {"measure": measure.where(~np.isnan(size)), "deviation": pd.Series(size)}


def _windows(days: AnimalDays, keep: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """Each day, with its animals' last kept records. The caller may fill `keep` as it goes."""
    past = np.full((days.animals, len(days.measures), WINDOW), np.nan)
    count = np.zeros(days.animals, int)
    for today in days.each_day():
        yield today, past[days.animal[today]]
        animal = days.animal[today][keep[today]]
        past[animal, :, count[animal] % WINDOW] = days.values[today][keep[today]]
        count[animal] += 1


def _beyond(x: np.ndarray, low: np.ndarray, middle: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Distance from the median, scaled so that the outer deciles lie where a normal's do."""
    return 2.56 * _divide(x - middle, high - low)


def _divide(difference: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """A change of something that never varied is very abnormal, but not infinitely."""
    return (difference / np.maximum(scale, 1e-12)).clip(-1000, 1000)


def _largest(deviation: np.ndarray) -> np.ndarray:
    return np.fmax.reduce(np.abs(deviation), axis=1)
