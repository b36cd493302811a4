"""Map the balanced forest's score to a probability, keeping the order."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

_LEAST_SLOPE = 1e-3  # a forest that knows nothing gives everyone the base rate, still in order


@dataclass(frozen=True)
class Calibration:
    slope: float
    intercept: float

    def risk(self, score: np.ndarray) -> np.ndarray:
        return expit(self.intercept + self.slope * _log_odds(score))


def fit_calibration(score: np.ndarray, at_risk: np.ndarray) -> Calibration:
    """Platt's method on the log odds, with his softened targets and a positive slope."""
    known = ~np.isnan(score)
    x, y = _log_odds(score[known]), at_risk[known]
    target = np.where(y, (y.sum() + 1) / (y.sum() + 2), 1 / ((~y).sum() + 2))

    def loss(line: np.ndarray) -> tuple[float, list[float]]:
        odds = line[0] * x + line[1]
        error = expit(odds) - target
        return (np.logaddexp(0, odds) - target * odds).sum(), [(error * x).sum(), error.sum()]

    bounds = [(_LEAST_SLOPE, 5), (None, None)]
    best = minimize(loss, [1, logit(target.mean())], jac=True, bounds=bounds, tol=1e-12)
    return Calibration(*map(float, best.x))


def _log_odds(score: np.ndarray) -> np.ndarray:
    return logit(0.005 + 0.99 * score)
