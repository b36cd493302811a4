"""A species' risk index: train it on past years, and rank today's holdings with it."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

import numpy as np
import pandas as pd

from features.catalogue import describe
from features.examples import Past, TrainingRows
from features.fitting.fit import FeatureFit, apply_fit, fit_features
from features.history.declarations import SHARED_SCORE
from features.snapshot import Snapshot
from models.blend import Fitted, Trained, train
from models.encoding import Encoding, encode
from models.examples import encode_examples
from models.linear import Term
from models.rules import lottery, rule_score
from models.settings import TrainingSettings

INDEX, FOREST = "index", "forest"
MODELS = (INDEX, FOREST)  # the rankers that give a risk
Why = Literal["trained", "few_violations", "rule_won"]
_LEAST_SHARED_ROWS = 20


@dataclass(frozen=True)
class Index:
    ranker: str  # one of MODELS, or a rule
    why: Why
    fit: FeatureFit
    trained: Trained | None = None
    rule_feature: str | None = None  # that a rule ranks by
    teacher: str | None = None  # the species whose score is one of its features


@dataclass(frozen=True)
class Lesson:
    """What one species' index, fitted as of some day, hands on to the other species."""

    weights: dict[Term, float]
    scores: dict[date, pd.Series]  # by anniversary; in training years, held out


@dataclass(frozen=True)
class Training:
    fit: FeatureFit
    fitted: Fitted
    lesson: Lesson


@dataclass(frozen=True)
class Ranking:
    scores: pd.DataFrame  # by holding_id, in the snapshot's order, as are the others
    features: pd.DataFrame
    explanations: pd.DataFrame
    explained: pd.DataFrame  # the value behind each explanation
    matrix: np.ndarray  # the features as the model takes them


def holdings_with(visits: pd.DataFrame, violation: bool) -> int:
    return visits.loc[visits["violation"] == violation, "holding_id"].nunique()


def train_before(
    past: Past, day: date, training: TrainingSettings, lesson: Lesson | None
) -> Training | None:
    """Fit the features and the model to what was known before `day`. None if that is too little."""
    if lesson:
        past = past.with_feature(SHARED_SCORE, {d: 100 * s for d, s in lesson.scores.items()})
    rows = past.before(day, training.features.label_half_life_years)
    if rows is None:
        return None
    if (
        min(holdings_with(rows.visits, found) for found in (True, False))
        < training.model.least_at_risk
    ):
        return None
    fit = fit_features(rows.snapshot, training.features, training.seed)
    examples = encode_examples(_given_to_model(rows, fit), rows.visits)
    if not examples.encoding.names:
        return None
    fitted = train(examples, training, lesson.weights if lesson else None)
    held_out = pd.Series(fitted.held_out, rows.snapshot.holding_ids)
    scores = {start: held_out[rows.days == start] for start in set(rows.days)}
    return Training(fit, fitted, Lesson(fitted.linear_fit.weights, scores))


def _given_to_model(rows: TrainingRows, fit: FeatureFit) -> pd.DataFrame:
    frame, left_out = apply_fit(rows.snapshot, fit), rows.snapshot.unfair
    if rows.snapshot.feature(SHARED_SCORE).count() < _LEAST_SHARED_ROWS:
        left_out |= {SHARED_SCORE}
    return frame[[name for name in fit.names if describe(name).in_model and name not in left_out]]


def with_shared_score(snapshot: Snapshot, scores: pd.Series | None) -> Snapshot:
    """`scores` are the teaching species', by holding."""
    return snapshot if scores is None else snapshot.with_feature(SHARED_SCORE, 100 * scores)


def model_inputs(index: Index, features: pd.DataFrame) -> np.ndarray:
    """A rule takes no columns."""
    return encode(features, index.trained.encoding if index.trained else Encoding([], {}))


def score_holdings(
    index: Index, snapshot: Snapshot, matrix: np.ndarray, training: TrainingSettings
) -> pd.DataFrame:
    if trained := index.trained:
        score = trained.score(matrix, training.threads)
        risk = trained.calibration.risk(score)
    else:
        score, risk = rule_score(snapshot, str(index.rule_feature)), np.full(len(snapshot), np.nan)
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
        shares = trained.shares(matrix, training.threads)
        names, base_value = trained.encoding.names, trained.base_value
    else:
        shares, names, base_value = scores[["score"]].to_numpy(), [str(index.rule_feature)], 0.0
        explained = snapshot.features
    explanations = pd.DataFrame(shares, snapshot.holding_ids, names, copy=False)
    explanations.insert(0, "base_value", base_value)
    return Ranking(scores, features, explanations, explained[names], matrix)


def within_cantons(ranking: Ranking) -> Ranking:
    """As a canton's list explains it: the canton is no reason, but where all its farms start."""
    if "canton" not in ranking.explained:
        return ranking
    shares = ranking.explanations.drop(columns="canton")
    shares["base_value"] += ranking.explanations["canton"]
    explained = ranking.explained.drop(columns="canton")
    return Ranking(ranking.scores, ranking.features, shares, explained, ranking.matrix)
