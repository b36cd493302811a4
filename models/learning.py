"""Backtest and train a species' index, or take it from a stored model."""

from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import date

import pandas as pd
from threadpoolctl import threadpool_limits

from features.catalogue import describe
from features.examples import Past
from features.fitting.fit import fit_features, unavailable_features
from features.history.declarations import SHARED_SCORE
from features.settings import FeatureSettings
from features.snapshot import Snapshot
from models.blend import Fitted
from models.evaluation.backtest import backtest, tested_years
from models.evaluation.evidence import Evidence, Standing, weigh
from models.focus import Focus, learn_focus
from models.index import Index, Lesson, Why, holdings_with, train_before
from models.rules import RULES
from models.settings import TrainingSettings
from registries.errors import UserError


@dataclass(frozen=True)
class TrainedOn:
    years: list[str]
    rows: int  # visits
    at_risk: int  # holdings


@dataclass(frozen=True)
class SpeciesModel:
    index: Index
    evidence: Evidence
    training: TrainedOn
    focus: Focus = field(default_factory=Focus)

    @property
    def standing(self) -> Standing:
        return self.evidence.standing_of(self.index.ranker)


@dataclass(frozen=True)
class Model:
    as_of: date  # it has seen what was known before this day
    settings: FeatureSettings
    species: dict[str, SpeciesModel]

    def teachers_first(self, names: Iterable[str]) -> list[str]:
        teachers = {part.index.teacher for part in self.species.values()}
        return sorted(names, key=lambda name: name not in teachers)


@dataclass(frozen=True)
class Teacher:
    """The species with most violations, whose index the others build on."""

    species: str
    lessons: dict[date, Lesson]  # by the day as of which the index was fitted


@dataclass(frozen=True)
class Learned:
    model: SpeciesModel
    trials: pd.DataFrame  # of the backtest
    fitted: Fitted | None = None
    teacher: Teacher | None = None  # itself, if it can be one


def most_violations_first(pasts: dict[str, Past]) -> list[str]:
    def violations(name: str) -> int:
        past = pasts[name]
        return sum(past.year_from(day, past.as_of)["violation"].sum() for day in past.snapshots)

    return sorted(pasts, key=lambda name: (-violations(name), name))


def learn(
    snapshot: Snapshot,
    past: Past,
    capacity: float,
    training: TrainingSettings,
    teacher: Teacher | None = None,
) -> Learned:
    shared = teacher is not None and training.features.allows(describe(SHARED_SCORE))
    taught = teacher.lessons if teacher and shared else {}
    with (
        threadpool_limits(1),  # sums of several threads differ in their last digits
        ThreadPoolExecutor(min(training.threads, 2)) as pool,
    ):
        # Today's fit is seldom in vain, and so does not wait for the verdict.
        fitting = pool.submit(train_before, past, past.as_of, training, taught.get(past.as_of))
        trials, lessons = pool.submit(backtest, past, training, taught).result()
        focusing = pool.submit(learn_focus, past, tested_years(past, training))
        evidence = weigh(trials, capacity, training.seed, training.model.ranker)
    lost = evidence.verdict == "loses"
    made, focus = None if lost else fitting.result(), focusing.result()
    if made is None:
        why: Why = "rule_won" if lost else "few_violations"
        fit = fit_features(snapshot, training.features, training.seed)
        index = Index(evidence.rival, why, fit, rule_feature=RULES[evidence.rival].feature)
        return Learned(SpeciesModel(index, evidence, _trained_on(past), focus), trials)
    trained = made.fitted.chosen(training)
    of_teacher = teacher.species if teacher and SHARED_SCORE in made.fit.names else None
    index = Index(training.model.ranker, "trained", made.fit, trained, teacher=of_teacher)
    model = SpeciesModel(index, evidence, _trained_on(past), focus)
    as_teacher = Teacher(snapshot.species.name, lessons | {past.as_of: made.lesson})
    return Learned(model, trials, made.fitted, None if model.standing == "worse" else as_teacher)


def _trained_on(past: Past) -> TrainedOn:
    years = [past.year_from(day, past.as_of) for day in past.snapshots]
    if not years:
        return TrainedOn([], 0, 0)
    visits = pd.concat(years)
    return TrainedOn(list(map(str, past.snapshots)), len(visits), holdings_with(visits, True))


def reuse(
    model: Model,
    snapshot: Snapshot,
    as_of: date,
    training: TrainingSettings,
    ranked: Collection[str],
) -> Learned:
    """Refuses a model that knows the future, or whose features these extracts cannot give.

    `ranked` are the species that already have their scores.
    """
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
        measured = [n for n in encoding.names if n != SHARED_SCORE or index.teacher not in ranked]
        lacking = unavailable_features(snapshot, measured)
        lacking += [
            name
            for name in snapshot.features.columns.intersection(encoding.names)
            if (snapshot.features[name].dtype == "str") != (name in encoding.categories)
            and snapshot.features[name].notna().any()
        ]
    else:
        lacking = [name for name in [str(index.rule_feature)] if name not in snapshot.features]
    if lacking:
        raise UserError(
            f"The extracts no longer give {len(lacking)} of the model's features for {species}, "
            f"such as {lacking[0]} ({describe(lacking[0]).text}). "
            "Restore them, or run without --model."
        )
    return Learned(model.species[species], pd.DataFrame())
