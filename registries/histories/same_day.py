"""Registries give no time of day: take one day's events in the order that joins them up."""

import numba
import numpy as np

from registries.histories.events import (
    ARRIVAL,
    BIRTH,
    DAY_STAY,
    DEPARTURE,
    EXPORT,
    IMPORT,
    NEARBY,
    NOWHERE,
    REPEATED,
    STILLBIRTH,
)

_LOOK_AHEAD_DAYS = 7

# Turns, from first to last. An arrival waits one more for each day until the animal leaves again.
_BORN, _ENTERS_THE_COUNTRY, _LEAVES, _STAYS_A_DAY, _ARRIVES = range(5)
_AFTER_ARRIVALS = _ARRIVES + _LOOK_AHEAD_DAYS + 2
_LEAVES_AFTER_ARRIVING, _EXPORTED, _RETURNS, _DIES = range(_AFTER_ARRIVALS, _AFTER_ARRIVALS + 4)


@numba.njit(cache=True, forceinline=True)
def next_in_day(events: np.ndarray, start: int, end: int, here: int) -> int:
    """The one to take next of the events from `start` to `end`, for an animal that is `here`."""
    waiting = 0
    for position in range(start, end):
        waiting += not events[position].taken
    best, best_turn = start, _DIES + 1
    for position in range(start, end):
        if not events[position].taken:
            turn = _turn(events, position, start, end, here) if waiting > 1 else _BORN
            if turn < best_turn:
                best, best_turn = position, turn
    return best


@numba.njit(cache=True, forceinline=True)
def _turn(events: np.ndarray, position: int, start: int, end: int, here: int) -> int:
    event = events[position]
    if event.kind in (BIRTH, STILLBIRTH):
        return _BORN
    if event.kind == DAY_STAY:
        return _STAYS_A_DAY
    if event.kind == IMPORT:
        return _ENTERS_THE_COUNTRY if here == NOWHERE else _RETURNS
    if event.kind == DEPARTURE and event.holding == here:
        return _LEAVES
    if event.kind not in (ARRIVAL, DEPARTURE):
        return _EXPORTED if event.kind == EXPORT else _DIES
    arrives_today, leaves_in = False, _LOOK_AHEAD_DAYS + 1
    for later in range(start, min(end + NEARBY, len(events))):
        other = events[later]
        if other.animal != event.animal or other.day - event.day > _LOOK_AHEAD_DAYS:
            break
        counts = later >= end or not (other.taken or other.flaw == REPEATED)
        if counts and other.holding == event.holding:
            arrives_today |= later < end and other.kind in (ARRIVAL, IMPORT)
            if other.kind == DEPARTURE:
                leaves_in = min(leaves_in, other.day - event.day)
    if event.kind == ARRIVAL:
        return _ARRIVES + leaves_in
    return _LEAVES_AFTER_ARRIVING if arrives_today else _LEAVES
