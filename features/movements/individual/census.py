"""Count each holding's animals by age and sex, month by month."""

from datetime import date

import numba
import numpy as np

from features.columns import Columns
from features.declaration import HERD_CLASSES
from features.movements.series import MONTHS
from features.window import add_months
from registries.histories.events import NEVER, OPENS_STAY, day_number
from registries.species import Species

COWS, HEIFERS, YOUNG_FEMALES, FEMALE_CALVES, BULLS, YOUNG_MALES, MALE_CALVES = range(
    len(HERD_CLASSES)
)
UNKNOWN = len(HERD_CLASSES)
# The stages of a life. The last begins when she has calved, however young she is.
_FEMALES = FEMALE_CALVES, YOUNG_FEMALES, HEIFERS, COWS
_MALES, _UNSEXED = (MALE_CALVES, YOUNG_MALES, BULLS, BULLS), (UNKNOWN,) * 4
_LAST_STAGE = 3


class Census:
    """Head counts on the eve of the as-of date and of the same day in each earlier month."""

    def __init__(self, holdings: int, as_of: date, species: Species) -> None:
        eves = [day_number(add_months(as_of, back)) - 1 for back in range(-MONTHS, 1)]
        self._as_of, self._ages = day_number(as_of), (species.suckling_days, species.growing_days)
        # By the days until the as-of date: the first count that is made on or after that day.
        self._next_count = np.searchsorted(eves, np.arange(self._as_of, eves[0] - 1, -1))
        self._changes = np.zeros((holdings, UNKNOWN + 1, MONTHS + 2), np.int32)
        self._days_old = np.zeros((holdings, UNKNOWN + 1), np.int64)

    def add(self, events: np.ndarray, row_of: np.ndarray) -> None:
        """Those at holdings whose row is -1 do not count."""
        calendar = self._as_of, self._next_count, *self._ages
        _count(self._changes, self._days_old, events, row_of, *calendar)

    def by_month(self) -> np.ndarray:
        """By holding, class and month, the latest last."""
        return self._changes[:, :, :-1].cumsum(axis=2, dtype=np.int32)

    def herd_features(self) -> Columns:
        today = -self._changes[:, :, -1]  # those whose stays end only with the count
        counts = today[:, :UNKNOWN].astype(float)
        sexed = counts.sum(axis=1)
        counts[(sexed == 0) & (today[:, UNKNOWN] > 0)] = np.nan
        columns = Columns()
        with np.errstate(invalid="ignore"):
            for k, name in enumerate(HERD_CLASSES):
                columns[f"count_of_{name}"] = counts[:, k]
                columns[f"share_of_{name}"] = counts[:, k] / sexed
                columns[f"mean_age_of_{name}"] = self._days_old[:, k] / counts[:, k] / 365.25
        return columns


@numba.njit(cache=True, nogil=True)
def _count(
    changes: np.ndarray,
    days_old: np.ndarray,
    events: np.ndarray,
    row_of: np.ndarray,
    as_of: int,
    next_count: np.ndarray,
    calf_days: int,
    young_days: int,
) -> None:
    """Each stay is cut where the animal changes its class."""
    earliest = len(next_count) - 1
    for stay in events:
        row, start = row_of[stay.holding], stay.day
        if row < 0 or stay.kind not in OPENS_STAY:
            continue
        classes = _FEMALES if stay.female == 1 else _MALES
        if stay.female < 0 or stay.born == NEVER:
            classes = _UNSEXED
        ends = stay.born + calf_days + 1, stay.born + young_days + 1, NEVER, NEVER
        for stage in range(len(classes)):
            end = min(ends[stage], stay.until, NEVER if stage == _LAST_STAGE else stay.cow_since)
            if start < end:
                changes[row, classes[stage], next_count[min(as_of - start, earliest)]] += 1
                changes[row, classes[stage], next_count[min(as_of - end, earliest)]] -= 1
                days_old[row, classes[stage]] += (end == as_of) * (as_of - stay.born)
                start = end
