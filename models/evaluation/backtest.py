"""Score past years' visits with what was known before them."""

from dataclasses import replace
from datetime import date

import pandas as pd

from features.examples import Past
from features.fitting.fit import apply_fit
from models.encoding import encode
from models.evaluation.audit import audit_groups
from models.forest import predict
from models.index import FOREST, INDEX, Lesson, train_before, with_shared_score
from models.rules import RULES, lottery, rivals
from models.settings import TrainingSettings
from registries.progress import in_threads

RANKERS = (INDEX, FOREST, "logistic", *RULES, "random")


def tested_years(past: Past, training: TrainingSettings) -> list[date]:
    sampled = [day for day in past.snapshots if past.year_from(day, past.as_of)["unbiased"].any()]
    return sampled[::-1][: training.model.backtest_years][::-1]


def backtest(
    past: Past, training: TrainingSettings, taught: dict[date, Lesson]
) -> tuple[pd.DataFrame, dict[date, Lesson]]:
    """One row per routine or random visit of the tested years: its outcome, its holding's groups
    and each ranker's score. The models are missing in a year with too little to learn from.

    Also returns what each year's index has to teach.
    """
    days = tested_years(past, training)
    # Half the trees rank as well to within the backtest's precision, and never flatter the index.
    lighter = replace(training, model=replace(training.model, trees=training.model.trees // 2))

    def tried(day: date) -> tuple[pd.DataFrame, Lesson | None]:
        return _trial(past, day, lighter, taught.get(day))

    # Two years at a time: while one is prepared in Python, the other's trees grow.
    years = in_threads(min(training.threads, 2), tried, days, "Tested years")
    lessons = {day: lesson for day, (_, lesson) in zip(days, years, strict=True) if lesson}
    trials = [trial for trial, _ in years]
    return pd.concat(trials, ignore_index=True) if trials else pd.DataFrame(), lessons


def _trial(
    past: Past, day: date, training: TrainingSettings, taught: Lesson | None
) -> tuple[pd.DataFrame, Lesson | None]:
    snapshot, lesson = with_shared_score(past.snapshots[day], taught and taught.scores[day]), None
    farms = audit_groups(snapshot).assign(
        random=lottery(snapshot.holding_ids, training.seed, day),
        **rivals(snapshot, training.features),
    )
    if made := train_before(past, day, training, taught):
        blend, ranker = made.fitted.blend, training.model.ranker
        matrix = encode(apply_fit(snapshot, made.fit), blend.encoding)
        farms[FOREST] = votes = predict(blend.forest, matrix, training.threads)
        farms["logistic"] = made.fitted.linear_fit.linear.total(matrix)
        farms[INDEX] = blend.with_votes(votes, matrix)
        farms["risk"] = made.fitted.chosen(training).calibration.risk(farms[ranker].to_numpy())
        lesson = replace(made.lesson, scores=made.lesson.scores | {day: farms[ranker]})
    visits = past.year_from(day, past.as_of).query("unbiased")
    trial = farms.iloc[visits["row"]].reset_index()
    outcome = {"at_risk": visits["violation"], "inspector": visits["inspector"].fillna("")}
    return trial.assign(as_of=day, **{k: v.to_numpy() for k, v in outcome.items()}), lesson
