"""Map a score to the chance that an average inspector finds a violation, keeping the order."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, logit, softmax

from models.logistic import Logistic

_LEAST_SLOPE = 1e-3  # a score that knows nothing gives everyone the base rate, still in order
_SLOPE_SPREAD = 1.0  # of the prior, in log odds per standard deviation of the score
# How far the log odds may move in a year, for good and for that year alone.
_LASTING, _PASSING = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8), (0.0, 0.1, 0.2)


@dataclass(frozen=True)
class Calibration:
    slope: float
    intercept: float
    of_votes: bool = True  # the score is a share of a forest's votes, not a sum of effects

    def risk(self, score: np.ndarray) -> np.ndarray:
        return expit(self.intercept + self.slope * _straightened(score, self.of_votes))


def fit_calibration(score: np.ndarray, visits: pd.DataFrame, of_votes: bool) -> Calibration:
    """Platt's method on routine and random visits, with a level for each year.

    Each visit's `score` must come from a model that never saw its holding.
    """
    usable = ~np.isnan(score) & visits["unbiased"].to_numpy()
    if visits.loc[usable, "violation"].nunique() < 2:  # an office with nothing but risk visits
        usable = np.ones(len(score), bool)
    x, visits = _straightened(np.nan_to_num(score[usable], nan=0.5), of_votes), visits[usable]
    found, year = visits["violation"].to_numpy(float), pd.factorize(visits["as_of"], sort=True)[0]
    unit, years = x.std() or 1.0, year.max() + 1
    problem = Logistic(
        np.column_stack([(x - x.mean()) / unit, np.eye(years)[year]]).astype(np.float32),
        found,
        np.ones(len(x)),
        logit(found.mean()) + visits["strictness"].to_numpy(),
        np.zeros(years + 1),
        np.r_[_SLOPE_SPREAD, np.full(years, 3.0)],
    )
    slope = max(float(problem.fit()[0] / unit), _LEAST_SLOPE)
    levels = [_level(slope * x[year == k], found[year == k]) for k in range(years)]
    return Calibration(slope, _next_level(*np.array(levels).T), of_votes)


def _straightened(score: np.ndarray, of_votes: bool) -> np.ndarray:
    return logit(0.005 + 0.99 * score) if of_votes else score - 0.5


def _level(log_odds: np.ndarray, found: np.ndarray) -> tuple[float, float]:
    """The intercept at which a year's mean risk is its rate of violations, and its variance."""
    rate = (found.sum() + 0.25) / (len(found) + 0.5)
    level = brentq(lambda level: expit(level + log_odds).mean() - rate, -100, 100)
    risk = expit(level + log_odds)
    return level, 1 / (risk * (1 - risk)).sum()


def _next_level(levels: np.ndarray, variances: np.ndarray) -> float:
    """Follows the last years as far as the levels have moved by more than chance.

    It is a Kalman filter for each pace of change, averaged by how well each foresaw the years.
    """
    lasting, passing = np.array(list(product(_LASTING, _PASSING))).T ** 2
    level, doubt, fit = np.full(len(lasting), levels[0]), variances[0] + passing, 0 * lasting
    for seen, variance in zip(levels[1:], variances[1:], strict=True):
        doubt = doubt + lasting
        total = doubt + passing + variance
        fit -= ((seen - level) ** 2 / total + np.log(total)) / 2
        level, doubt = level + doubt / total * (seen - level), doubt * (1 - doubt / total)
    return float((softmax(fit) * level).sum())
