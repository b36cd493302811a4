"""From scores to the lists that a stockperson acts on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from features.sensors.alarms.animal_days import AnimalDays
from models.sensors.alarms.baseline import LONGEST_GAP, Scores
from models.sensors.alarms.methods import main_reason

PLOTTED_ANIMALS = 8
PLOTTED_DAYS = 90
_AHEAD_SHARE = 0.2  # of the herd, at most, can be ahead of the current day
_DAY = pd.Timedelta(days=1)


@dataclass(frozen=True)
class AnimalPlot:
    animal_id: str
    deviations: pd.DataFrame  # days by measures
    alarms: pd.Series  # their days
    events: list[tuple[pd.Timestamp, str]]  # day and kind, within the days shown


def alarm_table(days: AnimalDays, scores: Scores) -> pd.DataFrame:
    """A day that was not judged has the lowest score, 0, and no alarm."""
    return days.rows.assign(
        score=np.nan_to_num(scores.score),
        alarm=scores.score > scores.threshold,
        judged=~np.isnan(scores.score),
        **main_reason(scores.deviation, days.measures),
    )


def current_day(alarms: pd.DataFrame) -> pd.Timestamp:
    """The last judged day that the herd has reached. A few clocks that run ahead do not set it."""
    judged = alarms[alarms["judged"]] if alarms["judged"].any() else alarms
    per_day = judged["time"].value_counts().sort_index()
    # Beside the days before it that have records, however long ago, so that a gap hides nothing.
    herd = per_day.rolling(LONGEST_GAP, min_periods=1).max()
    reached = (per_day > _AHEAD_SHARE * herd) & ((per_day > 1) | (herd < 3))
    return per_day.index[reached][-1]


def to_check(alarms: pd.DataFrame, today: pd.Timestamp) -> pd.DataFrame:
    """Animals in alarm today, or yesterday if today's records are not in yet; worst first.

    One with records after today is also listed if the last of those is in alarm.
    """
    recent = alarms[(alarms["time"] >= today - _DAY) & alarms["judged"]]
    latest = recent.groupby([recent["animal_id"], recent["time"] > today]).tail(1)
    listed = latest[latest["alarm"]].drop_duplicates("animal_id").drop(columns=["alarm", "judged"])
    return listed.sort_values("score", ascending=False, kind="stable").round(
        {"score": 2, "deviation": 1}
    )


def silent_animals(alarms: pd.DataFrame, today: pd.Timestamp) -> pd.DataFrame:
    """Animals that were judged in the last month but not since the day before yesterday."""
    recent = alarms[(alarms["time"] >= today - LONGEST_GAP * _DAY) & alarms["judged"]]
    latest = recent.drop_duplicates("animal_id", keep="last")
    return latest[latest["time"] < today - _DAY].loc[::-1, :"score"].drop(columns="score")


def days_to_plot(
    days: AnimalDays,
    scores: Scores,
    alarms: pd.DataFrame,
    check: pd.DataFrame,
    events: pd.DataFrame | None,
) -> list[AnimalPlot]:
    """The last days of today's animals, then of those with the latest events or alarms."""
    latest = alarms[alarms["alarm"]] if events is None else events.sort_values("time")
    candidates = pd.concat([check, latest[::-1]]).drop_duplicates("animal_id")
    plots = []
    for animal_id, time in candidates[["animal_id", "time"]].head(PLOTTED_ANIMALS).to_numpy():
        own = alarms[alarms["animal_id"] == animal_id]
        own = own[own["time"].between(time - (PLOTTED_DAYS - 14) * _DAY, time + 14 * _DAY)]
        if own["judged"].any():
            series = pd.DataFrame(scores.deviation[own.index], own["time"], days.measures)
            shown = []
            if events is not None:
                recorded = events[events["animal_id"] == animal_id]
                recorded = recorded[recorded["time"].between(series.index[0], series.index[-1])]
                shown = list(zip(recorded["time"], recorded["kind"], strict=True))
            plots.append(AnimalPlot(animal_id, series, own["time"][own["alarm"]], shown))
    return plots
