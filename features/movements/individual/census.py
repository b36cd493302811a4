"""Count each holding's animals by age and sex, month by month."""

from datetime import date, timedelta

import numba
import numpy as np
import pyarrow as pa

from features.columns import Columns
from features.declaration import HERD_CLASSES
from features.movements.series import MONTHS
from features.window import add_months
from registries.species import Species

COWS, HEIFERS, YOUNG_FEMALES, FEMALE_CALVES, BULLS, YOUNG_MALES, MALE_CALVES = range(
    len(HERD_CLASSES)
)
UNKNOWN = len(HERD_CLASSES)


class Census:
    """Head counts on the eve of the as-of date and of the same day in each earlier month."""

    def __init__(self, holdings: np.ndarray, as_of: date, species: Species) -> None:
        days = [add_months(as_of, back) - timedelta(days=1) for back in range(-MONTHS, 1)]
        self.days = np.array(days, "datetime64[D]")
        self.holdings = holdings
        self.ages = species.suckling_days, species.growing_days
        self.counts = np.zeros((len(holdings), MONTHS + 1, UNKNOWN + 1), np.int32)
        self.days_old = np.zeros((len(holdings), UNKNOWN + 1), np.int64)

    def add(self, stays: pa.Table) -> None:
        row_of = np.zeros(self.holdings.max(initial=0) + 1, np.int32)
        row_of[self.holdings] = np.arange(len(self.holdings))
        for batch in stays.to_batches():
            holding, *rest = (column.to_numpy() for column in batch.columns)
            days = self.days.astype(np.int32)
            _count(self.counts, self.days_old, days, self.ages, row_of[holding], *rest)

    def herd_features(self) -> Columns:
        counts = self.counts[:, -1, :UNKNOWN].astype(float)
        sexed = counts.sum(axis=1)
        unknown = (sexed == 0) & (self.counts[:, -1, UNKNOWN] > 0)
        counts[unknown] = np.nan
        columns = Columns()
        with np.errstate(invalid="ignore"):
            for k, name in enumerate(HERD_CLASSES):
                columns[f"count_of_{name}"] = counts[:, k]
                columns[f"share_of_{name}"] = counts[:, k] / sexed
                columns[f"mean_age_of_{name}"] = self.days_old[:, k] / counts[:, k] / 365.25
        return columns


@numba.njit(cache=True, nogil=True)
def _count(
    counts: np.ndarray,
    days_old: np.ndarray,
    days: np.ndarray,
    ages: tuple[int, int],
    row: np.ndarray,
    day_in: np.ndarray,
    day_out: np.ndarray,
    female: np.ndarray,
    born: np.ndarray,
    cow_since: np.ndarray,
) -> None:
    calf_days, young_days = ages
    for stay in range(len(row)):
        month = max(0, (day_in[stay] - days[0]) // 31)
        while month < len(days) and days[month] < day_in[stay]:
            month += 1
        while month < len(days) and days[month] < day_out[stay]:
            age = days[month] - born[stay]
            if female[stay] < 0:
                herd_class = UNKNOWN
            elif female[stay] and cow_since[stay] <= days[month]:
                herd_class = COWS
            elif age <= calf_days:
                herd_class = FEMALE_CALVES if female[stay] else MALE_CALVES
            elif age <= young_days:
                herd_class = YOUNG_FEMALES if female[stay] else YOUNG_MALES
            else:
                herd_class = HEIFERS if female[stay] else BULLS
            counts[row[stay], month, herd_class] += 1
            if month == len(days) - 1:
                days_old[row[stay], herd_class] += age + 1
            month += 1
