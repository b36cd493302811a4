"""Count each holding's events and days of stay in the window."""

from typing import NamedTuple

import numba
import numpy as np
import pyarrow as pa

from features.declaration import PERCENTILES
from features.scope import Scope
from registries.histories.events import (
    BIRTH,
    DEATH,
    DEPARTURE,
    EVENT,
    NEVER,
    NO_DELAY,
    OPENS_STAY,
    STILLBIRTH,
    UNKNOWN,
    day_number,
)
from registries.tables import EVENTS

LOST_AFTER_DAYS = 30
_SPANS = "", "covered_", "last_"  # the window, its covered part, and the last year
_WINDOW, _COVERED, _LAST_YEAR = range(len(_SPANS))
_IN_A_SPAN = ["days", "births", "stillbirths", "deaths", "calf_deaths", "departures", "lost"]
_IN_A_SPAN += ["notices", "late_notices"]
_OF_A_KIND = "events", "covered", "sexed", "heifers", "cows"
_VALUES = 4 * NEVER  # a number of days is kept together with its group, as group * _VALUES + days


class _Limits(NamedTuple):
    as_of: int
    starts: tuple[int, int, int]  # of the spans
    calf_days: int
    young_days: int
    days_to_notify: int
    days_to_notify_birth: int


class Tally:
    """`row_of` has each holding's place among the scope's, or -1 for one that is not counted."""

    def __init__(self, scope: Scope, row_of: np.ndarray) -> None:
        window, species, count = scope.window, scope.species, len(scope.holdings)
        self._holdings, self._row_of = scope.holdings, row_of
        self._limits = _Limits(
            day_number(window.as_of),
            (day_number(window.start), day_number(window.covered), day_number(window.last_year)),
            species.suckling_days,
            species.growing_days,
            species.days_to_notify,
            species.days_to_notify_birth,
        )
        self._seen = np.zeros(count, bool)
        self._by_span = np.zeros((count, len(_SPANS)), [(name, "i8") for name in _IN_A_SPAN])
        self._by_kind = np.zeros(count * len(EVENTS), [(name, "i4") for name in _OF_A_KIND])
        self._ages, self._delays = list[np.ndarray](), list[np.ndarray]()
        self._present, self._departures = list[pa.Table](), list[pa.Table]()
        self.add(np.empty(0, EVENT))  # so that the tables have their columns

    def add(self, events: np.ndarray) -> None:
        given = events, self._row_of, self._limits
        present, left = _count_by_span(self._by_span, self._seen, *given)
        ages, delays = _count_by_kind(self._by_kind, *given)
        self._ages.append(ages)
        self._delays.append(delays)
        self._present.append(_described(events.compress(present), self._limits.as_of))
        self._departures.append(
            pa.table({n: events[n].compress(left) for n in ("holding", "reason")})
        )

    def tables(self) -> dict[str, pa.Table]:
        """By the names that the queries know them by."""
        return {
            "tally": self._table_by_holding(),
            "tally_by_kind": self._table_by_kind(),
            "present": pa.concat_tables(self._present).combine_chunks(),
            "departures": pa.concat_tables(self._departures).combine_chunks(),
        }

    def _table_by_holding(self) -> pa.Table:
        """Of those with an event or a stay in the window."""
        counts = {
            f"{prefix}{name}": self._by_span[name][self._seen, span]
            for span, prefix in enumerate(_SPANS)
            for name in _IN_A_SPAN
        }
        return pa.table({"holding": self._holdings[self._seen]} | counts)

    def _table_by_kind(self) -> pa.Table:
        """One row per holding and kind of event that it has."""
        groups = np.flatnonzero(self._by_kind["events"])
        return pa.table(
            {
                "holding": self._holdings[groups // len(EVENTS)],
                "event": pa.array(EVENTS).take(groups % len(EVENTS)),
                **{name: self._by_kind[name][groups] for name in _OF_A_KIND},
                "ages": _percentiles(self._ages, groups),
                "delays": _percentiles(self._delays, groups),
            }
        )


def _described(stays: np.ndarray, as_of: int) -> pa.Table:
    columns = {"age": pa.array(as_of - stays["born"], mask=stays["born"] == NEVER)}
    for name in ("holding", "breed", "breed_type", "real_name"):
        columns[name] = pa.array(stays[name], mask=stays[name] == UNKNOWN)
    return pa.table(columns)


def _percentiles(pieces: list[np.ndarray], groups: np.ndarray) -> pa.Array:
    """A list for each group, which is missing if it has no value."""
    values = np.concatenate([*pieces, [np.iinfo(int).max]])
    values.sort()
    first, end = (values.searchsorted(groups * _VALUES + edge) for edge in (-NEVER, NEVER))
    place = (end - first - 1).clip(0)[:, None] * (np.array(PERCENTILES) / 100)
    low, high = (
        values[first[:, None] + near.astype(int)] - groups[:, None] * _VALUES
        for near in (np.floor(place), np.ceil(place))
    )
    offsets = np.arange(len(groups) + 1, dtype=np.int32) * len(PERCENTILES)
    found = (low + (high - low) * (place % 1)).ravel()
    return pa.ListArray.from_arrays(offsets, found, mask=pa.array(first == end))


@numba.njit(cache=True, nogil=True)
def _count_by_span(
    counts: np.ndarray, seen: np.ndarray, events: np.ndarray, row_of: np.ndarray, limits: _Limits
) -> tuple[np.ndarray, np.ndarray]:
    """Also returns which events open a stay that lasts, and which are the window's departures."""
    present, left = np.zeros(len(events), np.bool_), np.zeros(len(events), np.bool_)
    for position, event in enumerate(events):
        row, kind = row_of[event.holding], event.kind
        last_day = event.until if kind in OPENS_STAY else event.day
        if row < 0 or last_day < limits.starts[_WINDOW]:
            continue
        seen[row] = True
        present[position], left[position] = last_day == limits.as_of, kind == DEPARTURE
        is_birth = kind in (BIRTH, STILLBIRTH)
        is_calf = event.born != NEVER and event.day - event.born <= limits.calf_days
        traceable = kind == DEPARTURE and event.day <= limits.as_of - LOST_AFTER_DAYS
        allowed = limits.days_to_notify_birth if is_birth else limits.days_to_notify
        for span in range(len(limits.starts)):
            own, start = counts[row, span], limits.starts[span]
            own.days += max(last_day - max(event.day, start), 0)
            if event.day >= start:
                own.births += is_birth
                own.stillbirths += kind == STILLBIRTH
                own.deaths += kind == DEATH
                own.calf_deaths += (kind == DEATH) & is_calf
                own.departures += traceable
                own.lost += traceable & (event.until == limits.as_of)
                own.notices += event.delay != NO_DELAY
                own.late_notices += event.delay > allowed
    return present, left


@numba.njit(cache=True, nogil=True)
def _count_by_kind(
    counts: np.ndarray, events: np.ndarray, row_of: np.ndarray, limits: _Limits
) -> tuple[np.ndarray, np.ndarray]:
    """Also returns the animals' ages and the delays, each together with its group."""
    ages, delays = np.empty(len(events), np.int64), np.empty(len(events), np.int64)
    aged = delayed = 0
    for event in events:
        if row_of[event.holding] < 0 or event.day < limits.starts[_WINDOW]:
            continue
        group, age = row_of[event.holding] * len(EVENTS) + event.kind, event.day - event.born
        own = counts[group]
        own.events += 1
        own.covered += event.day >= limits.starts[_COVERED]
        own.sexed += event.female != UNKNOWN
        own.cows += event.cow_since <= event.day
        own.heifers += (
            (event.female == 1) & (age > limits.young_days) & (event.cow_since > event.day)
        )
        ages[aged], delays[delayed] = group * _VALUES + age, group * _VALUES + event.delay
        aged += (event.born != NEVER) & (event.kind not in (BIRTH, STILLBIRTH))
        delayed += event.delay != NO_DELAY
    return ages[:aged].copy(), delays[:delayed].copy()
