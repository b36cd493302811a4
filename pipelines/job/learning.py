"""Backtest and train one species' index, or take it from a stored model."""

from dataclasses import dataclass
from datetime import date

import pandas as pd

from features.catalogue import describe
from features.examples import PastYear, examples_before
from features.fitting.fit import fit_features, unavailable_features
from features.snapshot import Snapshot
from models.evaluation.audit import audit, audit_groups, dairy_bias, stability
from models.evaluation.backtest import backtest
from models.evaluation.evidence import weigh
from models.index import FOREST, Index, Ranking, Why, at_risk_holdings, prepare_examples, train
from models.rules import RULES
from models.training import Examples, TrainingSettings
from outputs.stored.risk_model import Model, SpeciesModel
from pipelines.settings import Settings
from registries.errors import UserError


@dataclass(frozen=True)
class Learned:
    model: SpeciesModel
    trials: pd.DataFrame  # of the backtest
    examples: Examples | None = None


def training_settings(settings: Settings) -> TrainingSettings:
    return TrainingSettings(
        settings.features, settings.model, settings.seed, settings.machine.thread_count
    )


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
    trained_on = {
        "years": [str(year.as_of) for year in years],
        "rows": len(at_risk),
        "at_risk": at_risk_holdings(at_risk),
    }
    prepared = None if evidence.verdict == "loses" else prepare_examples(rows, at_risk, training)
    if prepared is None:
        why: Why = "rule_won" if evidence.verdict == "loses" else "few_violations"
        index = Index(evidence.rival, why, fit_features(snapshot, training.features, training.seed))
        return Learned(SpeciesModel(index, evidence, trained_on), trials)
    fit, examples = prepared
    index = Index(FOREST, "trained", fit, train(examples, training))
    return Learned(SpeciesModel(index, evidence, trained_on), trials, examples)


def reuse(
    model: Model, species: str, snapshot: Snapshot, as_of: date, training: TrainingSettings
) -> Learned:
    """Refuses a model that knows the future, or whose features these extracts cannot give."""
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


def examine(
    learned: Learned, ranking: Ranking, snapshot: Snapshot, training: TrainingSettings
) -> dict:
    """The audit, as the fields of a species' report."""
    today = audit_groups(snapshot).assign(score=ranking.scores["score"])
    ranker, examples = learned.model.index.ranker, learned.examples
    return {
        "audit": audit(today, learned.trials, ranker, training.seed),
        "dairy": dairy_bias(learned.trials, ranker, training.seed),
        "stability": examples and stability(examples, ranking.matrix, today, training),
    }
