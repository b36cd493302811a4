"""Classify a recording with a stored model, and write bouts and daily time budgets."""

from pathlib import Path

import pandas as pd

from features.sensors.behaviour import time_budgets
from features.sensors.behaviour.examples import VIEWS
from features.sensors.behaviour.windows import LEAST_FILL, Windows
from models.sensors.behaviour.methods import METHODS, classify
from outputs.sensors.behaviour.report import write_budget_report
from outputs.stored.behaviour_model import load_model
from pipelines.commands.options import say
from pipelines.sensors.behaviour.quality import write_quality
from pipelines.sensors.behaviour.recording import leave_out_motionless, map_windows, open_job
from registries.errors import UserError
from registries.progress import with_progress


def classify_recording(file: Path, out: Path, model: Path, max_missing: float) -> list[str]:
    """Fill `out`, and return the lines to show."""
    rate, classifiers = load_model(model)
    view_of = {target: METHODS[stored.method].view for target, stored in classifiers.items()}

    def spans(animal: int, windows: Windows) -> pd.DataFrame:
        views = {view: VIEWS[view](windows) for view in set(view_of.values())}
        parts = []
        for target, stored in classifiers.items():
            codes = classify(stored.method, stored.arrays, views[view_of[target]], windows.stretch)
            labels = pd.Categorical.from_codes(codes, stored.classes)
            parts.append(time_budgets.spans_of(animal, target, windows, labels))
        return pd.concat(parts)

    with open_job(file, out) as job:
        days = time_budgets.recorded_days(job.db, job.columns)
        leave_out_motionless(job)
        say(f"Classifying {len(days):,} animal-days")
        time_budgets.start_spans(job.db)
        pieces = map_windows(job, rate, (), spans)
        for part in with_progress(pieces, "Quarters of a day", 4 * len(days)):
            job.db.append("spans", part)
        hours = time_budgets.class_hours(job.db)
        if hours.empty:
            raise UserError(
                f"The model needs unbroken windows at about {rate:g} Hz, {LEAST_FILL * rate:g} Hz "
                f"at least, and {file.name} has none. For a slower sensor, train with --rate."
            )
        quality = write_quality(job, rate)
        time_budgets.write_bouts(job.db, rate, job.draft / "bouts.parquet")
        classes = {target: stored.classes for target, stored in classifiers.items()}
        budgets = time_budgets.daily_budgets(days, hours, classes, max_missing)
        budgets.to_parquet(job.draft / "budgets.parquet")
        hours.to_parquet(job.draft / "hours.parquet")

        whole = budgets.set_index(["animal_id", "time"]).select_dtypes("float").dropna()
        notes = []
        if partial := len(days) - len(whole):
            notes.append(
                f"{partial:,} of {len(days):,} animal-days lack over {max_missing:g} minutes, so "
                "their budgets are empty. hours.parquet has the hours that were recorded."
            )
        totals = hours.groupby(hours["target"] + ": " + hours["label"])[["hours"]].sum()
        write_budget_report(
            job.draft / "report.html",
            whole,
            by_animal=whole.groupby("animal_id").mean().rename(columns=_heading),
            totals=totals.rename(columns=str.capitalize),
            days=len(days),
            whole_days=len(whole),
            classifiers=classifiers,
            quality=quality,
            notes=notes,
        )
    return [*quality.lines, *notes, f"Wrote time budgets for {len(whole):,} animal-days."]


def _heading(measure: str) -> str:
    return measure.removesuffix("_hours").replace("_", " ")
