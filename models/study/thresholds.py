"""Choose a decision threshold on the validation part, and measure it on the test part."""

from dataclasses import dataclass

import numpy as np

RULES = ("f1", "fpr20", "compromise")
DEFAULT_RULE = "compromise"
METRICS = ("auc", "sensitivity", "precision", "accuracy", "f1", "fpr")


@dataclass(frozen=True)
class Curve:
    """What each threshold flags, from none to all. A score at the threshold is flagged."""

    thresholds: np.ndarray  # falling from infinity
    hits: np.ndarray
    false_alarms: np.ndarray

    @property
    def sensitivity(self) -> np.ndarray:
        return self.hits / self.hits[-1]

    @property
    def fpr(self) -> np.ndarray:
        return self.false_alarms / self.false_alarms[-1]

    @property
    def auc(self) -> float:
        return float(np.trapezoid(self.sensitivity, self.fpr))


def curve(scores: np.ndarray, at_risk: np.ndarray) -> Curve:
    values, level = np.unique(-scores, return_inverse=True)
    hits, false_alarms = (
        np.cumsum(np.bincount(level[rows] + 1, minlength=len(values) + 1))
        for rows in (at_risk, ~at_risk)
    )
    return Curve(np.append(np.inf, -values), hits, false_alarms)


def by_rule(validation: Curve, balanced: bool) -> np.ndarray:
    """The threshold of each of `RULES`. If `balanced`, both classes weigh the same in F1."""
    sensitivity, fpr = validation.sensitivity, validation.fpr
    others_per_case = 1 if balanced else validation.false_alarms[-1] / validation.hits[-1]
    f1 = 2 * sensitivity / (1 + sensitivity + others_per_case * fpr)
    chosen = [f1.argmax(), np.flatnonzero(fpr <= 0.2)[-1], (f1 - 0.1 * fpr).argmax()]
    return validation.thresholds[chosen]


def by_sensitivity(validation: Curve, targets: np.ndarray) -> np.ndarray:
    """The highest threshold that reaches each target."""
    return validation.thresholds[np.searchsorted(validation.sensitivity, targets)]


def measure(test: Curve, thresholds: np.ndarray) -> np.ndarray:
    """A row of `METRICS` per threshold. Precision is missing where nothing is flagged."""
    at = np.searchsorted(-test.thresholds, -thresholds, side="right") - 1
    hits, flagged = test.hits[at], test.hits[at] + test.false_alarms[at]
    cases, others = test.hits[-1], test.false_alarms[-1]
    return np.column_stack(
        [
            np.full(len(at), test.auc),
            test.sensitivity[at],
            hits / np.where(flagged > 0, flagged, np.nan),
            (hits + others - test.false_alarms[at]) / (cases + others),
            2 * hits / (flagged + cases),
            test.fpr[at],
        ]
    )
