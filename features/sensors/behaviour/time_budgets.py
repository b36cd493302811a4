"""From classified windows to bouts and to hours per day."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from features.sensors.behaviour.windows import Windows, longest_pause
from registries.database import Database, run_sql
from registries.sensors.behaviour.accelerations import SECOND

SHORT_GAP = 300 * SECOND
_LYING = re.compile(r"(^|_)(lying|lie|lsr|rsr|recumben\w+|liegen\w*)(_|$)")
_NOT = re.compile(r"(^|_)(not|non|no|nicht)_")
_DAY = ["animal_id", "time"]
_SQL = Path(__file__).parent


def start_spans(db: Database) -> None:
    db.execute(
        "CREATE TABLE spans (animal INTEGER, target TEXT, label TEXT, opens BIGINT, closes BIGINT)"
    )


def spans_of(animal: int, target: str, windows: Windows, labels: pd.Categorical) -> pd.DataFrame:
    """Rows for the table `spans`: the runs of one class without a gap."""
    changes = np.flatnonzero(np.diff(labels.codes) | np.diff(windows.stretch))
    first, last = np.r_[0, changes + 1], np.r_[changes, -1]
    runs = {"label": labels[first], "opens": windows.start[first], "closes": windows.end[last]}
    return pd.DataFrame({"animal": animal, "target": target} | runs)


def write_bouts(db: Database, rate: float, path: Path) -> None:
    run_sql(db, _SQL / "bouts.sql", slack=longest_pause(rate) - SECOND / rate, file=str(path))


def class_hours(db: Database) -> pd.DataFrame:
    """The hours actually classified, by animal, day, target and label."""
    return run_sql(db, _SQL / "class_hours.sql", short_gap=SHORT_GAP).df()


def recorded_days(db: Database, columns: tuple[str, ...]) -> pd.DataFrame:
    days = run_sql(db, _SQL / "recorded_days.sql").df()
    return days[[name for name in days if name in columns]]


def daily_budgets(
    days: pd.DataFrame, hours: pd.DataFrame, classes: dict[str, list[str]], max_missing: float
) -> pd.DataFrame:
    """`days` with hours per class, scaled to 24; empty if over `max_missing` minutes are lacking.

    Animals keep a daily rhythm, so a part of a day says little about the whole of it.
    """
    budgets = days.set_index(_DAY)
    for target in sorted(classes, reverse=True):  # posture has first choice of names
        table = hours[hours["target"] == target].pivot(index=_DAY, columns="label", values="hours")
        table = table.reindex(index=budgets.index, columns=classes[target]).fillna(0)
        covered = table.sum(axis=1)
        table = table.mul(24 / covered.where(covered >= 24 - max_missing / 60 - 1e-9), axis=0)
        for name, labels in _measures(classes[target]):
            while f"{name}_hours" in budgets:
                name = f"{target}_{name}"
            budgets[f"{name}_hours"] = table[labels].sum(axis=1, skipna=False).round(4)
    return budgets.reset_index()


def _measures(labels: list[str]) -> list[tuple[str, list[str]]]:
    """A measure for each class, after a total `lying` of those whose names mean lying."""
    named = [(re.sub(r"\W+", "_", label.lower()).strip("_") or "class", label) for label in labels]
    lying = [label for name, label in named if _LYING.search(name) and not _NOT.search(name)]
    measures = [(name, [label]) for name, label in named]
    return measures if not lying or ("lying", lying) in measures else [("lying", lying), *measures]
