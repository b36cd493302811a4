"""Backtest and train a species' index, or take it from a stored model."""

from dataclasses import dataclass
from datetime import date

import pandas as pd

from features.catalogue import describe
from features.examples import PastYear, examples_before
from features.fitting.fit import fit_features, unavailable_features
from features.settings import FeatureSettings
from features.snapshot import Snapshot
from models.evaluation.backtest import backtest
from models.evaluation.evidence import Evidence, weigh
from models.index import FOREST, Index, Why, at_risk_holdings, prepare_examples, train
from models.rules import RULES
from models.settings import TrainingSettings
from models.training import Examples
from registries.errors import UserError


@dataclass(frozen=True)
class TrainedOn:
    years: list[str]
    rows: int
    at_risk: int  # holdings


@dataclass(frozen=True)
class SpeciesModel:
    index: Index
    evidence: Evidence
    training: TrainedOn


@dataclass(frozen=True)
class Model:
    as_of: date  # it has seen what was known before this day
    settings: FeatureSettings
    species: dict[str, SpeciesModel]


@dataclass(frozen=True)
class Learned:
    model: SpeciesModel
    trials: pd.DataFrame  # of the backtest
    examples: Examples | None = None


def learn(
    snapshot: Snapshot,
    years: list[PastYear],
    as_of: date,
    capacity: float,
    training: TrainingSettings,
) -> Learned:
    trials = backtest(years, training)
    evidence = weigh(trials, capacity, training.seed)
    rows, at_risk = examples_before(years, as_of)
    trained_on = TrainedOn(
        [str(year.as_of) for year in years], len(at_risk), at_risk_holdings(at_risk)
    )
    prepared = None if evidence.verdict == "loses" else prepare_examples(rows, at_risk, training)
    if prepared is None:
        why: Why = "rule_won" if evidence.verdict == "loses" else "few_violations"
        index = Index(evidence.rival, why, fit_features(snapshot, training.features, training.seed))
        return Learned(SpeciesModel(index, evidence, trained_on), trials)
    fit, examples = prepared
    index = Index(FOREST, "trained", fit, train(examples, training))
    return Learned(SpeciesModel(index, evidence, trained_on), trials, examples)


def reuse(model: Model, snapshot: Snapshot, as_of: date, training: TrainingSettings) -> Learned:
    """Refuses a model that knows the future, or whose features these extracts cannot give."""
    species = snapshot.species.name
    if model.as_of > as_of:
        raise UserError(
            f"The model was trained on records up to {model.as_of}, after the as-of date {as_of}."
        )
    if species not in model.species:
        raise UserError(f"The model has no index for {species}. Run without --model.")
    changed = [k for k, v in vars(model.settings).items() if v != getattr(training.features, k)]
    if changed:
        raise UserError(f"The model's features were made with another features.{changed[0]}.")
    index = model.species[species].index
    if index.trained:
        encoding = index.trained.encoding
        lacking = unavailable_features(snapshot, encoding.names)
        lacking += [
            name
            for name in snapshot.features.columns.intersection(encoding.names)
            if (snapshot.features[name].dtype == "str") != (name in encoding.categories)
            and snapshot.features[name].notna().any()
        ]
    else:
        lacking = [name for name in [RULES[index.ranker].feature] if name not in snapshot.features]
    if lacking:
        raise UserError(
            f"The extracts no longer give {len(lacking)} of the model's features for {species}, "
            f"such as {lacking[0]} ({describe(lacking[0]).text}). "
            "Restore them, or run without --model."
        )
    return Learned(model.species[species], pd.DataFrame())
