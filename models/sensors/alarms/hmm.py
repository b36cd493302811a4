"""The default judge: a hidden Markov model with a well and an unwell state.

An unwell animal's deviations centre on a shift that wanders from day to day. The filter carries
the chance of that state and the shift's estimate, so weak days that agree add up, and a clearly
normal day ends an alarm. Which shifts are usual is learned from the alarms so far.
"""

import numpy as np

ONSET = 0.01  # daily chance of falling ill
STAY = 0.8  # and of staying ill
SHIFT = 3.0  # variance of a shift in an unknown direction, per measure
USUAL_SHIFT = 2.5  # length of a shift in a learned direction
WANDER = 0.3  # variance of the shift's daily step
THRESHOLD = 1.4  # a chance of about three in four
LARGEST = 8.0  # deviations past this are compressed, or one wild value would outweigh a week


class Whitener:
    """Makes deviations independent, so that measures that say the same thing count once."""

    def __init__(self, measures: int) -> None:
        self.products = 30.0 * np.eye(measures)

    def __call__(self, z: np.ndarray) -> np.ndarray:
        scale = np.sqrt(np.diag(self.products))
        values, vectors = np.linalg.eigh(self.products / np.outer(scale, scale))
        values = 0.85 * values + 0.15  # time budgets add up to a day: their matrix is singular
        missing = np.isnan(z)
        z = np.where(missing, 0, z)
        size = np.abs(z)
        z = np.sign(z) * (size.clip(0, LARGEST) + np.log1p((size - LARGEST).clip(0)))
        # A missing measure takes the value that the others lead one to expect (Gauss-Seidel).
        precision = (vectors / values) @ vectors.T
        for column in np.tile(np.flatnonzero(missing.any(axis=0)), 3):
            rows = np.flatnonzero(missing[:, column])
            z[rows, column] -= z[rows] @ precision[column] / precision[column, column]
        return z @ ((vectors / np.sqrt(values)) @ vectors.T)

    def learn(self, z: np.ndarray) -> None:
        z = np.where(np.isnan(z), 0, z).clip(-3, 3)
        self.products += z.T @ z


class HiddenMarkov:
    """Scores a day by minus the log of the chance that the animal is well."""

    def __init__(self, animals: int, measures: int) -> None:
        self.whiten = Whitener(measures)
        self.chance, self.doubt = np.zeros((2, animals))
        self.shift, self.yesterday = np.zeros((2, animals, measures))
        self.lagged, self.squared = 0.0, 100.0
        self.alarms = 0
        self.shift_sum, self.shift_products = np.zeros(measures), np.zeros((measures, measures))

    def __call__(self, animal: np.ndarray, z: np.ndarray) -> np.ndarray:
        white = self.whiten(z)
        # Where well animals' days resemble each other, a run of odd days proves less.
        x = white / np.sqrt(1 + np.clip(self.lagged / self.squared, 0, 0.7))
        chance = self.chance[animal]
        onset, learned = (1 - chance) * ONSET, 0.85 * self.alarms / (self.alarms + 12)
        ways = (
            _update(x, self.shift[animal], self.doubt[animal] + WANDER),
            _update(x, np.zeros_like(x), np.full(len(x), SHIFT)),
            self._usual_onset(x),
        )
        fits, shifts, doubts = map(np.array, zip(*ways, strict=True))
        fits += np.log(np.array([chance * STAY, onset * (1 - learned), onset * learned]) + 1e-300)
        best = fits.max(axis=0)
        weights = np.exp(fits - best)
        total = weights.sum(axis=0)
        log_odds = best + np.log(total / (1 - chance * STAY - onset)) + 0.5 * _dot(x, x)
        shift = np.einsum("wa,wam->am", weights / total, shifts)
        score = np.logaddexp(0, log_odds)
        self.chance[animal], self.shift[animal] = -np.expm1(-score), shift
        self.doubt[animal] = (weights * doubts).sum(axis=0) / total

        normal, yesterday = score <= THRESHOLD, self.yesterday[animal]
        self.whiten.learn(z[normal])
        self.lagged += _dot(white, yesterday) @ normal
        self.squared += _dot(yesterday, yesterday) @ normal
        self.yesterday[animal] = white * normal[:, None]
        seen = shift[~normal]
        seen *= USUAL_SHIFT / np.linalg.norm(seen, axis=1, keepdims=True)
        self.alarms += len(seen)
        self.shift_sum += seen.sum(axis=0)
        self.shift_products += seen.T @ seen
        return score

    def _usual_onset(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """As `_update`, for a new shift drawn from those of earlier alarms."""
        count, measures = max(self.alarms, 1), x.shape[1]
        mean = self.shift_sum / count
        spread = self.shift_products / count - np.outer(mean, mean) + 0.3 * np.eye(measures)
        precision = np.linalg.inv(spread + np.eye(measures))
        noise = (x - mean) @ precision
        fit = 0.5 * (np.linalg.slogdet(precision)[1] - _dot(x - mean, noise))
        return fit, x - noise, np.full(len(x), 1 - np.trace(precision) / measures)


def _update(
    x: np.ndarray, shift: np.ndarray, doubt: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The log likelihood of `x` around an uncertain shift, and the shift and its doubt after it."""
    error, gain = x - shift, doubt / (1 + doubt)
    fit = -0.5 * (_dot(error, error) / (1 + doubt) + x.shape[1] * np.log1p(doubt))
    return fit, shift + gain[:, None] * error, gain


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("am,am->a", a, b)
