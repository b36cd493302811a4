"""A species' risk index: train it on past years, and rank today's holdings with it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from features.catalogue import describe
from features.fitting.fit import FeatureFit, apply_fit, fit_features
from features.snapshot import Snapshot
from models.calibration import Calibration, fit_calibration
from models.encoding import Encoding, encode
from models.explanation.shapley import shap_values
from models.forest import Forest, predict
from models.rules import RULES, lottery, rule_scores
from models.settings import TrainingSettings
from models.training import Examples, encode_examples, grow_forest

FOREST = "forest"
Why = Literal["trained", "few_violations", "rule_won"]


@dataclass(frozen=True)
class Trained:
    encoding: Encoding
    forest: Forest
    calibration: Calibration


@dataclass(frozen=True)
class Index:
    ranker: str  # FOREST or a rule
    why: Why
    fit: FeatureFit
    trained: Trained | None = None


@dataclass(frozen=True)
class Ranking:
    scores: pd.DataFrame  # by holding_id, in the snapshot's order, as are the others
    features: pd.DataFrame
    explanations: pd.DataFrame
    explained: pd.DataFrame  # the value behind each explanation
    matrix: np.ndarray  # the features as the forest takes them


def train(examples: Examples, training: TrainingSettings) -> Trained:
    """Calibrated on the scores of trees that saw no row of the holding."""
    forest, unseen = grow_forest(examples, training.model.trees, training, training.seed)
    held_out = predict(forest, examples.matrix, training.threads, usable=unseen)
    return Trained(examples.encoding, forest, fit_calibration(held_out, examples.at_risk))


def at_risk_holdings(at_risk: pd.Series) -> int:
    return at_risk.index[at_risk.to_numpy(bool)].nunique()


def prepare_examples(
    snapshots: Snapshot | None, at_risk: pd.Series, training: TrainingSettings
) -> tuple[FeatureFit, Examples] | None:
    """Fit the features to the training rows. None if there is too little to learn from."""
    fewest = min(at_risk_holdings(at_risk), at_risk_holdings(~at_risk))
    if snapshots is None or fewest < training.model.least_at_risk:
        return None
    fit = fit_features(snapshots, training.features, training.seed)
    frame = apply_fit(snapshots, fit)[[name for name in fit.names if describe(name).in_model]]
    examples = encode_examples(frame, at_risk.to_numpy(bool))
    return (fit, examples) if examples.encoding.names else None


def model_inputs(index: Index, features: pd.DataFrame) -> np.ndarray:
    """A rule takes no columns."""
    return encode(features, index.trained.encoding if index.trained else Encoding([], {}))


def score_holdings(
    index: Index, snapshot: Snapshot, matrix: np.ndarray, training: TrainingSettings
) -> pd.DataFrame:
    if trained := index.trained:
        score = predict(trained.forest, matrix, training.threads)
        risk = trained.calibration.risk(score)
    else:
        score, risk = rule_scores(snapshot)[index.ranker], np.full(len(snapshot), np.nan)
    order = np.lexsort((lottery(snapshot.holding_ids, training.seed, "ties"), -score))
    scores = pd.DataFrame({"canton": snapshot.canton, "rank": np.argsort(order) + 1})
    scores["canton_rank"] = scores.groupby("canton")["rank"].rank().astype(int)
    return scores.assign(ranker=index.ranker, score=score, risk=risk)


def rank(index: Index, snapshot: Snapshot, training: TrainingSettings) -> Ranking:
    """Score and explain every holding. A rule's one feature explains its whole score."""
    features = explained = apply_fit(snapshot, index.fit)
    matrix = model_inputs(index, features)
    scores = score_holdings(index, snapshot, matrix, training).assign(species=snapshot.species.name)
    if trained := index.trained:
        shares = shap_values(trained.forest, matrix, training.threads)
        names, base_value = trained.encoding.names, trained.forest.base_value
    else:
        shares, names, base_value = scores[["score"]].to_numpy(), [RULES[index.ranker].feature], 0.0
        explained = snapshot.features
    explanations = pd.DataFrame(shares, snapshot.holding_ids, names, copy=False)
    explanations.insert(0, "base_value", base_value)
    return Ranking(scores, features, explanations, explained[names], matrix)
