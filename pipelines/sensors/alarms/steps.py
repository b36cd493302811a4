"""The steps of `farmrisk sensors alarms`."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from features.sensors.alarms.animal_days import AnimalDays, whole_days
from features.sensors.alarms.indicators import holding_indicators
from models.sensors.alarms.baseline import LEARNING_DAYS, Scores
from models.sensors.alarms.events import label_days
from models.sensors.alarms.lists import (
    alarm_table,
    current_day,
    days_to_plot,
    silent_animals,
    to_check,
)
from models.sensors.alarms.methods import METHODS, fixed, group_alarms
from outputs.sensors.alarms.report import write_alarm_report
from outputs.spreadsheets import write_csv
from pipelines.commands.options import say
from pipelines.database import scratch_database
from pipelines.folders import new_folder
from pipelines.sensors.rejects import list_rejects
from pipelines.settings import Settings
from registries.database import Database
from registries.errors import UserError
from registries.sensors.daily.measures import HEALTH_EVENTS, read_daily, read_days
lazy from models.sensors.alarms.supervised import supervised
lazy from models.sensors.alarms.validation import validate


@dataclass(frozen=True)
class AlarmOptions:
    events: Path | None
    method: str
    measures: tuple[str, ...]
    threshold: float | None
    limits: tuple[tuple[str, float, float], ...]
    window: tuple[int, int]
    miss_cost: float
    timezone: str | None


def raise_alarms(file: Path, out: Path, options: AlarmOptions) -> str:
    """Fill `out`, and return a line for the user."""
    if options.method == "supervised" and not options.events:
        raise UserError("The supervised method learns from recorded events: give --events.")
    if options.limits and options.method != "fixed" and not options.events:
        raise UserError("--limit belongs to --method fixed.")
    with new_folder(out) as folder:
        with scratch_database(Settings(), beside=folder) as db:
            days = _read_days(db, file, options)
            events = _read_events(db, options)
            rejected = list_rejects(db, folder / "rejects.csv")

        say(f"Scoring {len(days.day):,} animal-days on {', '.join(days.measures)}")
        methods, labels, validation = _score(days, options), None, None
        if events is not None:
            labels = label_days(days, ~np.isnan(methods["hmm"].score), events, *options.window)
            methods["supervised"] = supervised(days, methods["hmm"], labels)
        chosen = methods[options.method]
        if options.threshold is not None:
            chosen = methods[options.method] = replace(chosen, threshold=options.threshold)
        if labels:
            say("Validating every method against the events")
            validation = validate(days, methods, labels, options.method, options.miss_cost)
            validation.table.to_parquet(folder / "validation.parquet", index=False)

        alarms = alarm_table(days, chosen)
        judged = alarms["judged"].to_numpy()
        today = current_day(alarms)
        ahead = alarms.loc[alarms["time"] > today + pd.Timedelta(days=1), "animal_id"].nunique()
        check, silent = to_check(alarms, today), silent_animals(alarms, today)
        groups = group_alarms(days, methods["hmm"])
        changed = (groups["time"] > today - pd.Timedelta(days=7)).sum()
        alarms.to_parquet(folder / "alarms.parquet", index=False)
        groups.to_parquet(folder / "group_alarms.parquet", index=False)
        for name, animals in (("check_today", check), ("silent", silent)):
            write_csv(animals.assign(time=animals["time"].dt.date), folder / f"{name}.csv")
        if "holding_id" in alarms:
            indicators = holding_indicators(days, alarms["alarm"].to_numpy(), judged, today)
            indicators.to_parquet(folder / "indicators.parquet", index=False)
        unused = np.isnan(chosen.deviation[-days.animals * 7 :]).all(axis=0)
        write_alarm_report(
            folder / "report.html",
            options=options,
            today=today,
            threshold=chosen.threshold,
            counts={
                "animals": days.animals,
                "days": len(alarms),
                "judged": judged.sum(),
                "alarms": alarms["alarm"].sum(),
                "changed": changed,
                "rejected": rejected,
                "ahead": ahead,
            },
            used=np.array(days.measures)[~unused].tolist(),
            unused=np.array(days.measures)[unused].tolist(),
            check=check,
            silent=silent,
            groups=groups,
            plotted=days_to_plot(days, chosen, alarms, check, events),
            validation=validation,
        )
    summary = f"To check on {today:%Y-%m-%d}: {len(check)}. Group changes in 7 days: {changed}."
    if ahead:
        summary += (
            f"\nAnimals with records days later than the herd's: {ahead:,}. Either their clocks "
            "are wrong, or the others' records have stopped."
        )
    if not judged.any():
        summary = (
            f"No day could be judged yet: an animal needs {LEARNING_DAYS} earlier days of a "
            "measure that is not a rising counter, and some methods need more."
        )
    return f"{summary}\nReport: {out / 'report.html'}"


def _read_days(db: Database, file: Path, options: AlarmOptions) -> AnimalDays:
    daily = read_daily(db, file, options.measures, options.timezone)
    for name, low, high in options.limits:
        if name not in daily.means or not -np.inf < low < high < np.inf:
            raise UserError(
                f"--limit needs one of {', '.join(daily.means)}, then a low and a higher number."
            )
    return AnimalDays.of(daily.rows, whole_days(daily))


def _read_events(db: Database, options: AlarmOptions) -> pd.DataFrame | None:
    if options.events is None:
        return None
    events = read_days(db, HEALTH_EVENTS, options.events, options.timezone)
    events = events.rename(columns=str.lower)
    events["kind"] = events["kind"].fillna("event")
    events["severity"] = pd.to_numeric(events.get("severity", np.nan), errors="coerce")
    return events.groupby(["animal_id", "time", "kind"], as_index=False)["severity"].max()


def _score(days: AnimalDays, options: AlarmOptions) -> dict[str, Scores]:
    """The chosen method, and all others if there are events. Group alarms need the default."""
    limits = {name: (low, high) for name, low, high in options.limits}
    known = METHODS | {"fixed": partial(fixed, limits=limits)}
    wanted = known if options.events else dict.fromkeys(["hmm", options.method])
    return {name: known[name](days) for name in wanted}
