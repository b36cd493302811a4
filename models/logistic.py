"""Logistic regression under a normal prior, and what it would be on other weights of its rows."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import expit

_MOST_STEPS = 30
_SETTLED = 1e-3  # a step that gains less log likelihood is the last


@dataclass(frozen=True)
class Logistic:
    design: np.ndarray  # float32, a row per case
    found: np.ndarray
    weight: np.ndarray
    offset: np.ndarray  # log odds that are known beforehand
    mean: np.ndarray  # of each coefficient's prior
    spread: np.ndarray

    def fit(self) -> np.ndarray:
        """The likeliest coefficients, by Newton's method."""
        best = np.zeros(len(self.mean))
        for _ in range(_MOST_STEPS):
            before, step = self.loss(best), self.step(best, self.weight, self.curvature(best))
            while (gain := before - self.loss(best + step)) < -_SETTLED:
                step /= 2
            best += step
            if gain < _SETTLED * len(best):
                break
        return best

    def curvature(self, at: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Of the loss of `rows`, without the prior. That of all rows is the sum of its parts."""
        chance = expit(self._log_odds(at))[rows]
        root = np.sqrt(self.weight[rows] * chance * (1 - chance)).astype(np.float32)
        scaled = self.design[rows] * root[:, None]
        return (scaled.T @ scaled).astype(float)

    def step(self, at: np.ndarray, weight: np.ndarray, curvature: np.ndarray) -> np.ndarray:
        """Towards the fit under `weight`. From the full fit, one such step stands for a refit."""
        error = weight * (self.found - expit(self._log_odds(at)))
        slope = error.astype(np.float32) @ self.design - (at - self.mean) / self.spread**2
        return cho_solve(cho_factor(curvature + np.diag(self.spread**-2.0)), slope)

    def _log_odds(self, at: np.ndarray) -> np.ndarray:
        return self.offset + self.design @ at.astype(np.float32)

    def loss(self, at: np.ndarray) -> float:
        odds = self._log_odds(at)
        misfit = (self.weight * (np.logaddexp(0, odds) - self.found * odds)).sum()
        return float(misfit + (((at - self.mean) / self.spread) ** 2).sum() / 2)
