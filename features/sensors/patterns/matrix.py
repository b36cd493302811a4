"""One measure as a matrix of animals by days, and what is known about its rows and columns."""

import pandas as pd

from features.sensors.alarms.animal_days import ENOUGH, FEW_HOURS
from registries.errors import UserError
from registries.sensors.daily.measures import Daily

MOST_ANIMALS = 12_000  # Ward's method holds the distance of every pair
MOST_DAYS = 4_000
MOST_LEVELS = 12


def animal_by_day(daily: Daily, complete: bool) -> pd.DataFrame:
    """The days on which most animals have a value, and the animals that have most of those days.

    With `complete`, only whole days count, and only animals that have every day kept.
    """
    means, hours = daily.means.iloc[:, 0].astype(float), daily.hours.iloc[:, 0]
    usual = hours[hours > 0].groupby(daily.rows["animal_id"]).transform("median")
    usual = usual.reindex(hours.index)
    whole = (usual < FEW_HOURS) | (hours >= usual * (1 if complete else ENOUGH))
    cells = daily.rows[["animal_id", "time"]].assign(value=means)[whole].dropna()
    per_day = cells["time"].value_counts()
    typical = cells["animal_id"].nunique() if complete else cells["time"].map(per_day).median()
    cells = cells[cells["time"].map(per_day) > typical / 2]
    days = cells["time"].nunique()
    cells = cells[
        cells.groupby("animal_id")["time"].transform("size") >= days / (1 if complete else 2)
    ]
    animals, days = cells["animal_id"].nunique(), cells["time"].nunique()
    if not (3 <= animals <= MOST_ANIMALS and 3 <= days <= MOST_DAYS):
        raise UserError(
            f"Patterns need 3 to {MOST_ANIMALS:,} animals recorded over the same 3 to "
            f"{MOST_DAYS:,} days; there are {animals:,} over {days:,}. Give one herd and period."
        )
    return cells.pivot(index="animal_id", columns="time", values="value")


def known_factors(table: pd.DataFrame, key: str, units: pd.Index) -> pd.DataFrame:
    """The columns with one value per animal or per day (`key`), as a few text levels."""
    groups = table[table[key].isin(units)].groupby(key)
    others = [name for name in table if name not in ("animal_id", "time")]
    constant = [name for name in others if groups[name].nunique().max() == 1]
    factors = pd.DataFrame(index=units)
    for name in constant:
        values = groups[name].first().reindex(units)
        if pd.api.types.is_float_dtype(values):
            if values.nunique() > 6:  # quartiles, each named by its range
                parts = values.groupby(pd.qcut(values, 4, labels=False, duplicates="drop"))
                low, high = (parts.transform(end).map("{:g}".format) for end in ("min", "max"))
                values = (low + " to " + high).where(values.notna())
            else:
                values = values.map("{:g}".format, na_action="ignore")
        if 1 < values.nunique() <= max(MOST_LEVELS, values.count() // 3):
            factors[name] = values.astype(str)
    return factors
