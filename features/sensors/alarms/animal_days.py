"""Daily measures laid out so that a method can walk through them one day at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from registries.sensors.daily.measures import Daily

FEW_HOURS = 6  # a measure with fewer hours a day, such as milk yield, is taken as it is
ENOUGH = 0.75  # of a day's usual hours; the mean of fewer shows the time of day, not the animal


@dataclass(frozen=True)
class AnimalDays:
    """One row per animal and day with a record, in order of day, then animal."""

    rows: pd.DataFrame  # animal_id, time, and holding_id and group where given
    measures: list[str]
    values: np.ndarray  # rows x measures; missing where too little of the day was recorded
    day: np.ndarray  # days since 1970
    animal: np.ndarray  # numbered from 0
    group: np.ndarray  # numbered from 0; the same name on two holdings is two groups

    @classmethod
    def of(cls, rows: pd.DataFrame, means: pd.DataFrame) -> AnimalDays:
        day = day_numbers(rows["time"])
        animal = pd.factorize(rows["animal_id"], sort=True)[0]
        order = np.argsort(day * len(day) + animal)
        places = [name for name in ("holding_id", "group") if name in rows]
        rows = rows[["animal_id", "time", *places]].iloc[order].reset_index(drop=True)
        group = rows.groupby(places, dropna=False).ngroup() if places else np.zeros(len(rows), int)
        values = means.to_numpy(float)[order]
        return cls(rows, list(means), values, day[order], animal[order], np.asarray(group))

    @property
    def animals(self) -> int:
        return int(self.animal.max()) + 1

    def each_day(self) -> Iterator[slice]:
        edges = np.r_[0, np.flatnonzero(np.diff(self.day)) + 1, len(self.day)]
        return map(slice, edges[:-1], edges[1:], strict=True)


def day_numbers(times: pd.Series) -> np.ndarray:
    return times.to_numpy("datetime64[D]").astype(np.int64)


def whole_days(daily: Daily) -> pd.DataFrame:
    """The means, missing where a day has too few of the hours of the animal's last week."""
    if daily.hours.max(axis=None) < FEW_HOURS:
        return daily.means
    hours = daily.hours.loc[daily.rows["time"].sort_values().index]
    usual = hours.groupby(daily.rows["animal_id"]).rolling(8, min_periods=1).max()
    usual = usual.droplevel(0).sort_index()
    return daily.means.where((usual < FEW_HOURS) | (daily.hours >= ENOUGH * usual))
