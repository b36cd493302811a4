"""The flank paper's four classifiers, with their libraries' default settings."""

from collections.abc import Callable
from functools import partial
from itertools import combinations

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
lazy import xgboost

from models.sensors.behaviour.trees import Arrays, grow_trees

Fit = Callable[[np.ndarray, np.ndarray], Arrays]
Score = Callable[[Arrays, np.ndarray], np.ndarray]


def uncorrelated(rows: np.ndarray, cutoff: float = 0.8) -> np.ndarray:
    """The columns left when, of each closest pair, the one more like the others is dropped."""
    kept = np.flatnonzero(np.ptp(rows, axis=0) > 0)
    if len(kept) < 2:
        return kept if len(kept) else np.array([0])
    likeness = np.abs(np.corrcoef(rows[:, kept].T)) - np.eye(len(kept))
    while likeness.max() >= cutoff:
        pair = np.unravel_index(likeness.argmax(), likeness.shape)
        rest = np.arange(len(kept)) != max(pair, key=lambda column: likeness[column].mean())
        kept, likeness = kept[rest], likeness[np.ix_(rest, rest)]
    return kept


def with_preparation(fit: Fit, score: Score) -> tuple[Fit, Score]:
    """The same classifier on uncorrelated, standardised columns, both learned in training."""

    def prepared(model: Arrays, rows: np.ndarray) -> np.ndarray:
        return (rows[:, model["kept"]] - model["centre"]) / model["scale"]

    def fit_prepared(rows: np.ndarray, labels: np.ndarray) -> Arrays:
        kept = uncorrelated(rows)
        centre, scale = rows[:, kept].mean(axis=0), rows[:, kept].std(axis=0) + 1e-9
        model = {"kept": kept, "centre": centre, "scale": scale}
        return model | fit(prepared(model, rows), labels)

    return fit_prepared, lambda model, rows: score(model, prepared(model, rows))


def fit_forest(rows: np.ndarray, labels: np.ndarray) -> Arrays:
    tree = partial(DecisionTreeClassifier, max_features="sqrt")
    return grow_trees(tree, 100, rows, labels, resample=True)


def fit_neighbours(rows: np.ndarray, labels: np.ndarray) -> Arrays:
    return {"rows": rows, "labels": labels}


def neighbour_votes(model: Arrays, rows: np.ndarray) -> np.ndarray:
    neighbours = KNeighborsClassifier(min(5, len(model["labels"])), algorithm="brute")
    return neighbours.fit(model["rows"], model["labels"]).predict_proba(rows)


def fit_boosting(rows: np.ndarray, labels: np.ndarray) -> Arrays:
    settings = {"objective": "multi:softprob", "num_class": int(labels.max()) + 1, "nthread": 1}
    booster = xgboost.train(settings, xgboost.DMatrix(rows, labels, nthread=1), 100)
    return {"booster": np.frombuffer(booster.save_raw("ubj"), np.uint8)}


def boosting_votes(model: Arrays, rows: np.ndarray) -> np.ndarray:
    booster = xgboost.Booster({"nthread": 1}, model_file=bytearray(model["booster"]))
    return booster.inplace_predict(rows)


def fit_svm(rows: np.ndarray, labels: np.ndarray) -> Arrays:
    """A radial SVM, with one column of weights for each pair of classes."""
    svm = SVC(gamma=1 / rows.shape[1]).fit(rows, labels)
    owner = labels[svm.support_]
    pairs = np.array(list(combinations(svm.classes_, 2)))
    weights = [
        (owner == first) * svm.dual_coef_[second - 1] + (owner == second) * svm.dual_coef_[first]
        for first, second in pairs
    ]
    sign = -1 if len(pairs) == 1 else 1  # scikit-learn turns the two-class case round
    return {
        "vectors": svm.support_vectors_.astype(np.float32),
        "weights": sign * np.column_stack(weights).astype(np.float32),
        "bias": sign * svm.intercept_,
        "pairs": pairs,
    }


def svm_votes(model: Arrays, rows: np.ndarray) -> np.ndarray:
    vectors, pairs = model["vectors"], model["pairs"]
    lengths = (vectors**2).sum(axis=1)
    margins = []
    for block in np.array_split(rows, len(rows) // 256 + 1):
        closeness = block @ (2 * vectors.T) - lengths - (block**2).sum(axis=1, keepdims=True)
        # Clipped, since numbers too small for float32's normal range are very slow.
        margins.append(np.exp((closeness / rows.shape[1]).clip(-50)) @ model["weights"])
    winners = np.where(np.vstack(margins) + model["bias"] > 0, pairs[:, 0], pairs[:, 1])
    return np.column_stack([(winners == label).sum(axis=1) for label in range(pairs.max() + 1)])
