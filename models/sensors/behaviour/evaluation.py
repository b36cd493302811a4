"""Score behaviour methods on held-out animals, and on the papers' random splits."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from time import thread_time

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn.model_selection import GroupKFold

from features.sensors.behaviour.examples import Examples
from models.sensors.behaviour.methods import METHODS, classify, fit_method
from registries.sensors.behaviour.accelerations import UNLABELLED

SPLITS = ("animal", "random")


@dataclass(frozen=True)
class Trial:
    """One method's held-out predictions for one target and split."""

    method: str
    target: str
    split: str
    windows: pd.DataFrame  # animal, fold, seen, predicted
    confusion: np.ndarray  # seen by predicted
    cost: dict[str, float]


def held_out(name: str, split: str, animal: np.ndarray, animal_folds: int) -> list[np.ndarray]:
    """The positions that each fold tests; it trains on all the others."""
    if split == "animal":
        folds = GroupKFold(min(animal_folds, len(np.unique(animal))))
        return [test for _, test in folds.split(animal, groups=animal)]
    shuffled = np.random.default_rng(0).permutation(len(animal))
    if METHODS[name].source == "collar paper":
        return np.array_split(shuffled, min(10, len(animal)))
    return np.array_split(shuffled, 4)[:1]


def run_trial(
    name: str, examples: Examples, target: str, split: str, animal_folds: int, pool: Executor
) -> Trial:
    labels, view = examples.labels[target], METHODS[name].view
    labelled = np.flatnonzero(labels != UNLABELLED)

    def run_fold(fold: int, positions: np.ndarray) -> tuple[pd.DataFrame, dict[str, float]]:
        test = asked = np.sort(labelled[positions])
        if METHODS[name].source == "ours":  # it smooths over whole stretches, as it will in use
            asked = np.flatnonzero(np.isin(examples.stretch, examples.stretch[test]))
        began = thread_time()
        model = fit_method(name, examples, target, np.delete(labelled, positions))
        fitted = thread_time()
        predicted = classify(name, model, examples.views[view][asked], examples.stretch[asked])
        per_window = (thread_time() - fitted) / len(asked) + examples.view_seconds[view]
        cost = {
            "fit_seconds": fitted - began,
            "microseconds_per_window": 1e6 * per_window,
            "model_kb": sum(array.nbytes for array in model.values()) / 1000,
        }
        windows = {"animal": examples.animal[test], "fold": fold, "seen": labels[test]}
        return pd.DataFrame(windows | {"predicted": predicted[asked.searchsorted(test)]}), cost

    tests = held_out(name, split, examples.animal[labelled], animal_folds)
    parts, costs = zip(*pool.map(run_fold, range(len(tests)), tests), strict=True)
    windows = pd.concat(parts, ignore_index=True)
    confusion = confusion_of(windows, int(labels.max()) + 1)
    cost = pd.DataFrame(costs).min().to_dict()  # the least, since one fold loads compiled code
    return Trial(name, target, split, windows, confusion, cost)


def confusion_of(windows: pd.DataFrame, classes: int) -> np.ndarray:
    cells = windows["seen"].astype(int) * classes + windows["predicted"]
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def class_measures(confusion: np.ndarray, names: Sequence[str] = ()) -> pd.DataFrame:
    """One row per class, against all the others. A share of nothing is missing."""
    hits, total = pd.Series(confusion.diagonal()), confusion.sum()
    seen, predicted = confusion.sum(axis=1), confusion.sum(axis=0)
    rejections = total - seen - predicted + hits
    sensitivity, specificity = hits / seen, rejections / (total - seen)
    measures = {
        "windows": seen,
        "prevalence": seen / total,
        "sensitivity": sensitivity,
        "specificity": specificity,
        "precision": hits / predicted,
        "npv": rejections / (total - predicted),
        "balanced_accuracy": (sensitivity + specificity) / 2,
        "f1": 2 * hits / (seen + predicted),
    }
    return pd.DataFrame(measures).rename(dict(enumerate(names)))


def overall_measures(confusion: np.ndarray) -> dict[str, float]:
    """`accuracy_p` tests the accuracy against always answering the commonest class."""
    hits, total = int(confusion.trace()), int(confusion.sum())
    classes = class_measures(confusion)
    chance = (confusion.sum(axis=0) / total) @ (confusion.sum(axis=1) / total)
    interval = binomtest(hits, total).proportion_ci(method="exact")
    return {
        "accuracy": hits / total,
        "macro_f1": classes["f1"].mean(),
        "kappa": (hits / total - chance) / (1 - chance) if chance < 1 else np.nan,
        "accuracy_low": interval.low,
        "accuracy_high": interval.high,
        "accuracy_p": binomtest(hits, total, classes["prevalence"].max(), "greater").pvalue,
        "weighted_f1": _weighted_f1(confusion),
        "windows": total,
    }


def summarise(trial: Trial) -> dict[str, object]:
    """A row of `metrics.parquet`."""
    windows, classes = trial.windows, len(trial.confusion)
    by_fold = [_weighted_f1(confusion_of(part, classes)) for _, part in windows.groupby("fold")]
    by_animal = (windows["seen"] == windows["predicted"]).groupby(windows["animal"]).mean()
    return {
        "method": trial.method,
        "target": trial.target,
        "split": trial.split,
        **overall_measures(trial.confusion),
        "folds": len(by_fold),
        "weighted_f1_sd": pd.Series(by_fold).std(),
        "worst_animal_accuracy": by_animal.min(),
        **trial.cost,
    }


def time_shares(trial: Trial, names: list[str]) -> pd.DataFrame:
    """Each class's share of the time, and how far a single animal's predicted share is off."""
    windows = trial.windows
    seen, predicted = (
        pd.crosstab(windows["animal"], windows[side]).reindex(
            columns=range(len(trial.confusion)), fill_value=0
        )
        for side in ("seen", "predicted")
    )
    error = (predicted - seen).abs().div(seen.sum(axis=1), axis=0)
    shares = {"Seen": seen.sum() / len(windows), "Predicted": predicted.sum() / len(windows)}
    shares |= {"Mean error": error.mean(), "Largest error": error.max()}
    return pd.DataFrame(shares).rename(dict(enumerate(names)))


def _weighted_f1(confusion: np.ndarray) -> float:
    classes = class_measures(confusion)
    return (classes["f1"] * classes["prevalence"]).sum()
