"""Lay recorded events over the animal-days."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from features.sensors.alarms.animal_days import AnimalDays, day_numbers
from models.sensors.alarms.baseline import LEARNING_DAYS
from registries.errors import UserError

RECOVERY = 7  # days after an event that count as neither sick nor healthy: treatment shows


@dataclass(frozen=True)
class Labels:
    """The events that have a judged day in their window, and the days clear of any event."""

    events: pd.DataFrame
    recorded: int  # events, with or without such a day
    lags: np.ndarray  # days from the record at which an alarm detects the event
    window: np.ndarray  # events x lags: the row, or -1
    sick: np.ndarray  # per row: in a window
    healthy: np.ndarray  # per row


def label_days(
    days: AnimalDays, judged: np.ndarray, events: pd.DataFrame, before: int, after: int
) -> Labels:
    lags = np.arange(-before, max(after, RECOVERY) + 1)
    near = rows_around(days, events, lags)
    near[~judged[near]] = -1
    healthy, sick = judged.copy(), np.zeros_like(judged)
    healthy[near[near >= 0]] = False
    window = near[:, lags <= after]
    sick[window[window >= 0]] = True
    seen = (window >= 0).any(axis=1)
    if not seen.any() or not healthy.any():
        raise UserError(
            f"Validation needs judged days both near an event and clear of any. Of {len(events)} "
            f"events, {seen.sum()} are near one. Check that animal_id and time match the measures; "
            f"an animal's first {LEARNING_DAYS} days are not judged."
        )
    near_one = events[seen].reset_index(drop=True)
    return Labels(near_one, len(events), lags[lags <= after], window[seen], sick, healthy)


def rows_around(days: AnimalDays, events: pd.DataFrame, lags: np.ndarray) -> np.ndarray:
    """Events x lags: the row of the event's animal on that day, or -1."""
    _, first = np.unique(days.animal, return_index=True)
    animal = pd.Index(days.rows["animal_id"].iloc[first]).get_indexer(events["animal_id"])
    keys = days.day * days.animals + days.animal  # ascending, as the rows are
    wanted = (day_numbers(events["time"])[:, None] + lags) * days.animals + animal[:, None]
    rows = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where((keys[rows] == wanted) & (animal[:, None] >= 0), rows, -1)
