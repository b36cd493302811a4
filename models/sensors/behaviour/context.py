"""Our behaviour method: trees and linear models on movement features, smoothed over time."""

from functools import partial

import numba
import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.tree import ExtraTreeClassifier

from features.sensors.behaviour.movement import ignores_mounting
from models.sensors.behaviour.trees import Arrays, grow_trees, tree_votes

_EVIDENCE = 0.4  # a power on each window's vote: neighbours overlap and share their context
_DOUBT = 0.01  # no single window rules a class out


def fit_context(rows: np.ndarray, labels: np.ndarray) -> Arrays:
    """Three voters. Trees draw sharp borders; linear models hold up on an unusual animal.

    The second linear model is blind to the sensor's angle, which can give a bout away in training.
    """
    tree = partial(ExtraTreeClassifier, max_features=0.15, min_samples_leaf=2, max_depth=16)
    centre, scale = rows.mean(axis=0), rows.std(axis=0) + 1e-3
    weights = np.zeros((2, rows.shape[1], labels.max() + 1), np.float32)
    bias = np.zeros((2, 1, labels.max() + 1), np.float32)
    for voter, used in enumerate([np.ones(rows.shape[1], bool), ignores_mounting(rows.shape[1])]):
        linear = LogisticRegression(alpha=20, tol=1e-3, max_iter=500)
        linear.fit((rows[:, used] - centre[used]) / scale[used], labels)
        scored = slice(-len(linear.coef_), None)  # of two classes, only the second gets a score
        weights[voter, used, scored] = (linear.coef_ / scale[used]).T
        bias[voter, 0, scored] = linear.intercept_ - linear.coef_ @ (centre / scale)[used]
    return grow_trees(tree, 40, rows, labels, resample=False) | {"weights": weights, "bias": bias}


def context_votes(model: Arrays, rows: np.ndarray) -> np.ndarray:
    # Voters by classes by rows: one product serves both voters, and a short last axis is slow.
    scores = (rows @ np.hstack([*model["weights"]]) + model["bias"].ravel()).T.copy()
    linear = softmax(scores.reshape(len(model["weights"]), -1, len(rows)), axis=1)
    return (tree_votes(model, rows) + linear.sum(axis=0).T) / 3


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
