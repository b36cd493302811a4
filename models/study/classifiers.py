"""The paper's classifiers. Each scores the held-out rows from 0 to 1.

A row that the paper copies six times appears once with a weight of six, which is the same problem.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from models.study import network
from models.study.sampling import Split
from models.study.thresholds import curve

BINS = 16
LARGEST_KERNEL = 16_000  # rows, 2 GB; beyond it libsvm computes the kernel piecemeal
_BLOCK = 1024


@dataclass(frozen=True)
class Problem:
    """Scaled rows to learn from, and rows to score: the validation part, then the test part."""

    rows: np.ndarray
    at_risk: np.ndarray
    copies: np.ndarray
    held_out: np.ndarray
    validation_at_risk: np.ndarray
    seed: int

    def narrowed(self, columns: np.ndarray) -> Problem:
        return replace(self, rows=self.rows[:, columns], held_out=self.held_out[:, columns])


def pose(values: np.ndarray, at_risk: np.ndarray, split: Split, seed: int) -> Problem:
    """Scale to the mean and deviation of the training part."""
    training = values[split.training]
    mean, spread = training.mean(axis=0, dtype=float), training.std(axis=0, dtype=float)
    spread[np.ptp(training, axis=0) == 0] = 1
    rows, held_out = (
        ((values[part] - mean) / spread).astype(np.float32)
        for part in (split.drawn, np.append(split.validation, split.test))
    )
    return Problem(
        rows, at_risk[split.drawn], split.copies, held_out, at_risk[split.validation], seed
    )


def forest(problem: Problem, trees: int) -> tuple[np.ndarray, np.ndarray]:
    """Scores, and each column's share of the decrease in impurity."""
    model = RandomForestClassifier(trees, criterion="entropy")
    held_out = _grow(model, problem, problem.at_risk)
    return model.predict_proba(held_out)[:, 1], model.feature_importances_


def regression_forest(problem: Problem, trees: int, violation_share: np.ndarray) -> np.ndarray:
    model = RandomForestRegressor(trees, max_features="sqrt")
    return model.predict(_grow(model, problem, violation_share))


def _grow(
    model: RandomForestClassifier | RandomForestRegressor, problem: Problem, target: np.ndarray
) -> np.ndarray:
    """Fit on quantile bins, which sort faster; return the held-out rows in the same bins."""
    edges = np.quantile(problem.rows, np.arange(BINS) / BINS, axis=0, method="lower")
    rows, held_out = (
        sum((part > edge for edge in edges), np.zeros_like(part))
        for part in (problem.rows, problem.held_out)
    )
    # Weights are chances of being drawn, and each tree draws as many rows as there are copies.
    model.set_params(max_samples=int(problem.copies.sum()), random_state=problem.seed)
    model.fit(np.asfortranarray(rows), target, sample_weight=problem.copies)
    return held_out


def logistic(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    """Scores, and each column's log-odds per standard deviation."""
    model = LogisticRegression(solver="newton-cholesky")
    model.fit(problem.rows.astype(float), problem.at_risk, sample_weight=problem.copies)
    return model.predict_proba(problem.held_out.astype(float))[:, 1], model.coef_[0]


def svm(problem: Problem) -> np.ndarray:
    """An RBF machine with scikit-learn's default width, its kernel from matrix products."""
    rows, copies = problem.rows, problem.copies
    mean = np.average(rows.mean(axis=1, dtype=float), weights=copies)
    variance = np.average(((rows - mean) ** 2).mean(axis=1), weights=copies)
    gamma = float(1 / (rows.shape[1] * variance)) if variance else 1.0
    if len(rows) <= LARGEST_KERNEL:
        model = SVC(kernel="precomputed").fit(_rbf(rows, rows, gamma), problem.at_risk, copies)
    else:
        model = SVC(gamma=gamma, cache_size=1500).fit(rows, problem.at_risk, copies)
    support, blocks = rows[model.support_], range(_BLOCK, len(problem.held_out), _BLOCK)
    margins = [
        _rbf(block, support, gamma) @ model.dual_coef_[0]
        for block in np.split(problem.held_out, blocks)
    ]
    return expit(np.concatenate(margins) + model.intercept_[0])


def _rbf(left: np.ndarray, right: np.ndarray, gamma: float) -> np.ndarray:
    kernel = np.empty((len(left), len(right)))
    right_norms = (right**2).sum(axis=1)
    for start in range(0, len(left), _BLOCK):
        block = left[start : start + _BLOCK]
        distances = -2 * block @ right.T
        distances += (block**2).sum(axis=1, keepdims=True)
        distances += right_norms
        np.maximum(distances, 0, out=distances)
        distances *= -gamma
        kernel[start : start + _BLOCK] = np.exp(distances, out=distances)
    return kernel


def neural_net(problem: Problem) -> np.ndarray:
    validation = problem.held_out[: len(problem.validation_at_risk)], problem.validation_at_risk
    rng = np.random.default_rng(problem.seed)
    trained = network.train(problem.rows, problem.at_risk, problem.copies, validation, rng)
    return expit(trained.log_odds(problem.held_out))


def committee(scores: list[np.ndarray], validation_at_risk: np.ndarray) -> np.ndarray:
    """The mean score, each member weighted by how far its validation AUC exceeds chance."""
    count = len(validation_at_risk)
    skill = np.array([max(curve(s[:count], validation_at_risk).auc - 0.5, 0) for s in scores])
    return np.average(scores, axis=0, weights=skill if skill.any() else None)
