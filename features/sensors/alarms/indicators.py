"""Sum up a holding's sensor days as rows of the `indicators` table."""

import numpy as np
import pandas as pd

from features.sensors.alarms.animal_days import AnimalDays

SPAN = 31  # days that a row describes


def holding_indicators(
    days: AnimalDays, alarm: np.ndarray, judged: np.ndarray, today: pd.Timestamp
) -> pd.DataFrame:
    """One row per holding on the first of each month and on the day after `today`.

    A row describes the days before its `observed_on`, so later records never change it.
    """
    months = np.unique(days.day).astype("datetime64[D]").astype("datetime64[M]")
    tomorrow = today.to_datetime64().astype("datetime64[D]") + np.timedelta64(1, "D")
    next_months = (months + np.timedelta64(1, "M")).astype("datetime64[D]")
    dates = np.unique(np.minimum(next_months, tomorrow))
    holding, holding_ids = pd.factorize(days.rows["holding_id"], sort=True)
    parts = []
    for date in dates:
        span = slice(*np.searchsorted(days.day, date.astype(int) - np.array([SPAN, 0])))
        values = pd.DataFrame(days.values[span], columns=days.measures)
        animals = values.groupby([holding[span], days.animal[span]]).mean().droplevel(1)
        by_holding = animals.groupby(level=0)
        rate = pd.Series(np.where(judged[span], alarm[span], np.nan)).groupby(holding[span]).mean()
        columns = [
            rate.rename("sensor_alarm_rate"),
            by_holding.mean().add_prefix("sensor_").add_suffix("_mean"),
            gini(animals).add_prefix("sensor_").add_suffix("_gini"),
        ]
        part = pd.concat(columns, axis=1).drop(index=-1, errors="ignore")  # -1: holding not given
        keys = pd.DataFrame({"holding_id": holding_ids[part.index], "observed_on": date.item()})
        parts.append(keys.join(part.reset_index(drop=True)))
    return pd.concat(parts, ignore_index=True)


def gini(values: pd.DataFrame) -> pd.DataFrame:
    """Per index value: 0 if all are alike, 1 if one has everything, whatever their number.

    Missing for a single animal, and for a measure with negative values.
    """
    groups = values.groupby(level=0)
    count, total = groups.count(), groups.sum()
    ranked = (values * groups.rank().to_numpy()).groupby(level=0).sum()
    result = (2 * ranked / total - count - 1) / (count - 1)
    return result.where((count > 1) & (groups.min() >= 0)).clip(0, 1)
