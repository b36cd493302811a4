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
    STILLBIRTH,
)

LOOK_AHEAD_DAYS = 7

# Turns, from first to last. An arrival waits one more for each day until the animal leaves again.
_BORN, _ENTERS_THE_COUNTRY, _LEAVES, _STAYS_A_DAY, _ARRIVES = range(5)
_AFTER_ARRIVALS = _ARRIVES + LOOK_AHEAD_DAYS + 2
_LEAVES_AFTER_ARRIVING, _EXPORTED, _RETURNS, _DIES = range(_AFTER_ARRIVALS, _AFTER_ARRIVALS + 4)


@numba.njit(cache=True)
def next_in_day(
    animal: np.ndarray,
    day: np.ndarray,
    event: np.ndarray,
    holding: np.ndarray,
    done: np.ndarray,
    repeated: np.ndarray,
    start: int,
    end: int,
    here: int,
) -> int:
    """The one to take next of the events from `start` to `end`, for an animal that is `here`."""
    best, best_turn = start, _DIES + 1
    for i in range(start, end):
        if done[i]:
            continue
        arrives_today, leaves_in = False, LOOK_AHEAD_DAYS + 1
        for j in range(start, min(end + NEARBY, len(day))):
            if animal[j] != animal[i] or day[j] - day[i] > LOOK_AHEAD_DAYS:
                break
            if not done[j] and not repeated[j] and holding[j] == holding[i]:
                arrives_today |= j < end and event[j] in (ARRIVAL, IMPORT)
                if event[j] == DEPARTURE:
                    leaves_in = min(leaves_in, day[j] - day[i])
        if event[i] in (BIRTH, STILLBIRTH):
            turn = _BORN
        elif event[i] == DEPARTURE:
            turn = _LEAVES if holding[i] == here or not arrives_today else _LEAVES_AFTER_ARRIVING
        elif event[i] == DAY_STAY:
            turn = _STAYS_A_DAY
        elif event[i] == IMPORT:
            turn = _ENTERS_THE_COUNTRY if here == NOWHERE else _RETURNS
        elif event[i] == ARRIVAL:
            turn = _ARRIVES + leaves_in
        else:
            turn = _EXPORTED if event[i] == EXPORT else _DIES
        if turn < best_turn:
            best, best_turn = i, turn
    return best
