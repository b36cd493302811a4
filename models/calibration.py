"""Map a score to the chance that an average inspector finds a violation, keeping the order."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, logit
from scipy.stats import norm

from models.logistic import Logistic

_LEAST_SLOPE = 1e-3  # a score that knows nothing gives everyone the base rate, still in order
_SLOPE_SPREAD = 1.0  # of the prior, in log odds per standard deviation of the score
_HELD_OUT_VARIANCE = 2  # times that of a slope on new rows: the folds have learned from each other
# How the level moves in a year, in log odds: it drifts, now and then it jumps, and a year may
# stand out alone.
_DRIFTS, _JUMP, _CHANCE_OF_A_JUMP, _PASSING = (0.04, 0.2), 0.6, 0.1, (0.0, 0.05, 0.15)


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
    slope = max(_believed_slope(_platt(x, visits)) / float(x.std() or 1), _LEAST_SLOPE)
    levels = [_level(slope * x[year == k], found[year == k]) for k in np.unique(year)]
    return Calibration(slope, _next_level(*np.array(levels).T), of_votes)


def misfit(score: np.ndarray, visits: pd.DataFrame) -> float:
    """The negative log likelihood of the visits' results under the best calibration."""
    problem = _platt(score, visits)
    return problem.loss(problem.fit())


def _platt(x: np.ndarray, visits: pd.DataFrame) -> Logistic:
    """The first coefficient is that of `x` over its standard deviation."""
    years, found = pd.get_dummies(visits["as_of"]), visits["violation"].to_numpy(float)
    return Logistic(
        np.column_stack([(x - x.mean()) / (x.std() or 1), years]).astype(np.float32),
        found,
        np.ones(len(x)),
        logit(found.mean()) + visits["strictness"].to_numpy(),
        np.zeros(1 + years.shape[1]),
        np.r_[_SLOPE_SPREAD, np.full(years.shape[1], 3.0)],
    )


def _believed_slope(problem: Logistic) -> float:
    """The fitted slope, times the probability that the score knows anything at all."""
    best = problem.fit()
    precision = problem.curvature(best) + np.diag(problem.spread**-2.0)
    error = np.sqrt(_HELD_OUT_VARIANCE * np.linalg.inv(precision)[0, 0])
    skill, luck = norm.logpdf(best[0], scale=[np.hypot(error, _SLOPE_SPREAD), error])
    return float(best[0] * expit(skill - luck))


def _straightened(score: np.ndarray, of_votes: bool) -> np.ndarray:
    return logit(0.005 + 0.99 * score) if of_votes else score - 0.5


def _level(log_odds: np.ndarray, found: np.ndarray) -> tuple[float, float]:
    """The intercept at which a year's mean risk is its rate of violations, and its variance."""
    rate = (found.sum() + 0.25) / (len(found) + 0.5)
    level = brentq(lambda level: expit(level + log_odds).mean() - rate, -100, 100)
    risk = expit(level + log_odds)
    return level, 1 / (risk * (1 - risk)).sum()


def _next_level(levels: np.ndarray, variances: np.ndarray) -> float:
    """The posterior mean: the last years' level where it has clearly moved, else that of all."""
    grid = levels[-1] + np.linspace(-4, 4, 401)
    moves = grid[:, None] - grid
    drift, jump = (norm.pdf(moves, scale=np.reshape(s, (-1, 1, 1))) for s in (_DRIFTS, _JUMP))
    step = (1 - _CHANCE_OF_A_JUMP) * drift + _CHANCE_OF_A_JUMP * jump
    belief = np.ones((len(_DRIFTS), len(_PASSING), len(grid)))
    for year, (level, variance) in enumerate(zip(levels, variances, strict=True)):
        spreads = np.sqrt(variance + np.square(_PASSING))[:, None]
        belief = (belief @ step if year else belief) * (norm.pdf(grid, level, spreads) + 1e-12)
        belief /= belief.sum()
    return float((belief * grid).sum())
