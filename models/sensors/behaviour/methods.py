"""Every behaviour method behind the same two calls. A fitted method is a dict of arrays."""

from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec
from typing import Literal

import numpy as np

from features.sensors.behaviour.examples import Examples
from models.sensors.behaviour import collar, context, flank
from models.sensors.behaviour.trees import Arrays, tree_votes

_EXTRAS = {"xgboost": "sensors", "torch": "cnn"}


@dataclass(frozen=True)
class Method:
    source: Literal["ours", "flank paper", "collar paper"]
    view: str  # a key of VIEWS
    fit: flank.Fit  # on labels 0, 1, ... with none absent
    score: flank.Score  # the highest column wins
    needs: str | None = None
    most_windows: int = 25_000  # a seeded sample beyond that; the flank paper trains on 24,377

    @property
    def views(self) -> set[str]:
        return {self.view, "tilted"} if self.source == "ours" else {self.view}

    @property
    def missing_extra(self) -> str | None:
        return _EXTRAS[self.needs] if self.needs and not find_spec(self.needs) else None


def _flank(fit: flank.Fit, score: flank.Score) -> Method:
    return Method("flank paper", "flank", *flank.with_preparation(fit, score))


def _network(kind: str) -> Method:
    module = "models.sensors.behaviour.networks"
    return Method(
        "collar paper",
        "samples",
        lambda samples, labels: import_module(module).fit_network(kind, samples, labels),
        lambda model, samples: import_module(module).network_scores(kind, model, samples),
        needs="torch",
    )


METHODS = {
    "context": Method("ours", "movement", context.fit_context, context.context_votes),
    "random_forest": _flank(flank.fit_forest, tree_votes),
    "knn": _flank(flank.fit_neighbours, flank.neighbour_votes),
    "xgboost": replace(_flank(flank.fit_boosting, flank.boosting_votes), needs="xgboost"),
    "svm": replace(_flank(flank.fit_svm, flank.svm_votes), most_windows=8_000),
    "thresholds": Method(
        "collar paper", "median_1s", collar.fit_thresholds, collar.threshold_scores
    ),
    "decision_tree": Method("collar paper", "median_5s", collar.fit_tree, tree_votes),
    **{kind: _network(kind) for kind in ("branched_cnn", "plain_cnn", "mlp")},
}


def fit_method(name: str, examples: Examples, target: str, training: np.ndarray) -> Arrays:
    """Fit on the labelled windows at the rising positions `training`."""
    method = METHODS[name]
    classes, labels = np.unique(examples.labels[target][training], return_inverse=True)
    model = {"classes": classes}
    if len(classes) == 1:
        return model
    drawn = _sample(labels, method.most_windows)
    rows = examples.views[method.view][training[drawn]]
    if method.source != "ours":
        return model | method.fit(rows, labels[drawn])
    # Each window as it was measured and with a tilted sensor; half of each if there are many.
    rows = np.vstack([rows, examples.views["tilted"][training[drawn]]])
    twice = np.tile(labels[drawn], 2)
    drawn = _sample(twice, method.most_windows)
    model["transitions"] = context.count_transitions(labels, examples.stretch[training])
    return model | method.fit(rows[drawn], twice[drawn])


def classify(name: str, model: Arrays, rows: np.ndarray, stretch: np.ndarray) -> np.ndarray:
    """The class number of each window, given in order of time."""
    if len(model["classes"]) == 1:
        return model["classes"].repeat(len(rows))
    scores = METHODS[name].score(model, rows)
    if "transitions" in model:
        scores = context.smooth(scores, stretch, model["transitions"])
    return model["classes"][scores.argmax(axis=1)]


def _sample(labels: np.ndarray, most: int) -> np.ndarray:
    """About `most` positions, with every class among them."""
    drawn = np.random.default_rng(0).permutation(len(labels))[:most]
    return np.union1d(drawn, np.unique(labels, return_index=True)[1])
