"""Our behaviour method: trees and a linear model on movement features, smoothed over time."""

import numba
import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression

from models.sensors.behaviour_trees import Arrays, tree_arrays, tree_votes

_EVIDENCE = 0.4  # a power on each window's vote: neighbours overlap and share their context
_DOUBT = 0.01  # no single window rules a class out


def fit_context(rows: np.ndarray, labels: np.ndarray) -> Arrays:
    """The trees draw sharp borders; the linear model holds up better on an unusual animal."""
    forest = ExtraTreesClassifier(
        60, max_features=0.15, min_samples_leaf=2, max_depth=16, random_state=0
    )
    centre, scale = rows.mean(axis=0), rows.std(axis=0) + 1e-3
    linear = LogisticRegression(C=0.05, tol=1e-3, max_iter=500)
    linear.fit((rows - centre) / scale, labels)
    weights, bias = linear.coef_ / scale, linear.intercept_ - linear.coef_ @ (centre / scale)
    if len(weights) == 1:  # with two classes, scikit-learn scores the second against zero
        weights, bias = np.vstack([0 * weights, weights]), np.r_[0, bias]
    return tree_arrays(forest.fit(rows, labels).estimators_) | {
        "weights": np.ascontiguousarray(weights.T, np.float32),
        "bias": bias.astype(np.float32),
    }


def context_votes(model: Arrays, rows: np.ndarray) -> np.ndarray:
    scores = rows @ model["weights"] + model["bias"]
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return (tree_votes(model, rows) + odds / odds.sum(axis=1, keepdims=True)) / 2


def count_transitions(labels: np.ndarray, stretch: np.ndarray) -> np.ndarray:
    """The chance of each class given the one before it, from labelled windows in order."""
    counts = np.full((labels.max() + 1,) * 2, 0.5)
    joined = stretch[1:] == stretch[:-1]
    np.add.at(counts, (labels[:-1][joined], labels[1:][joined]), 1)
    return counts / counts.sum(axis=1, keepdims=True)


def smooth(votes: np.ndarray, stretch: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """Scores from a hidden Markov model that starts afresh after each gap."""
    return _forward_backward((votes.astype(float) + _DOUBT) ** _EVIDENCE, stretch, transitions)


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _forward_backward(evidence: np.ndarray, stretch: np.ndarray, moves: np.ndarray) -> np.ndarray:
    count, classes = evidence.shape
    forward, backward = evidence.copy(), np.ones_like(evidence)
    for i in range(1, count):
        if stretch[i] == stretch[i - 1]:
            total = forward[i - 1].sum()
            for now in range(classes):
                reach = 0.0
                for before in range(classes):
                    reach += forward[i - 1, before] * moves[before, now]
                forward[i, now] *= reach / total
    for i in range(count - 2, -1, -1):
        if stretch[i] == stretch[i + 1]:
            total = backward[i + 1].sum()
            for now in range(classes):
                reach = 0.0
                for after in range(classes):
                    reach += moves[now, after] * evidence[i + 1, after] * backward[i + 1, after]
                backward[i, now] = reach / total
    return forward * backward
