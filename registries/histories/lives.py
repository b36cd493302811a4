"""Follow each animal through its events, resolving every contradiction by one rule."""

import numba
import numpy as np

from registries.histories.events import (
    ARRIVAL,
    BIRTH,
    DAY_STAY,
    DEATH,
    DEPARTURE,
    EXPORT,
    IMPORT,
    NEARBY,
    NEVER,
    NOWHERE,
    SLAUGHTER,
    STILLBIRTH,
)
from registries.histories.same_day import next_in_day

REPEATED, AFTER_DEATH, OVERLAP, LATE_DEPARTURE, NO_ARRIVAL, GAP, SAME_DAY = range(1, 8)
CONTRADICTIONS = {
    REPEATED: "The same event notified again: the first notification counts",
    AFTER_DEATH: "Event after death or slaughter: ignored",
    OVERLAP: "Event while the animal still stays somewhere: that stay ends on this day",
    LATE_DEPARTURE: "Departure dated after the next holding's event: counted, but not as lost",
    NO_ARRIVAL: "Leaving with no birth or arrival there: counted, but no stay is assumed",
    GAP: "Days between a departure and the next arrival: they count for no holding",
    SAME_DAY: "Several moves in a day: the holding that reports its departure soonest comes first",
}
IGNORED = (REPEATED, AFTER_DEATH)


@numba.njit(cache=True, nogil=True)
def follow_lives(
    animal: np.ndarray, day: np.ndarray, event: np.ndarray, holding: np.ndarray, born: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Annotate events sorted by animal, day, event and holding.

    Returns, per event: the day its stay ends (for a departure, the day the animal is next seen);
    the holding that the animal came from; its birth day; and a contradiction code. All but the
    first depend only on events up to the same day, so one pass serves every as-of date. The one
    exception is the order of two arrivals on one day, of which the second is an OVERLAP.
    """
    n = len(day)
    until = np.full(n, NEVER, np.int32)
    came_from = np.full(n, NOWHERE, np.int32)
    born = born.copy()
    flaw = np.zeros(n, np.uint8)
    done, repeated = np.zeros(n, np.bool_), np.zeros(n, np.bool_)
    unreported = np.zeros(n, np.bool_)  # stays that ended without their own departure
    first = day_start = day_end = NOWHERE  # the animal's first event, and the day's events
    stay = away = NOWHERE  # the events that opened its stay, and that sent it on its way
    place, dead, birthday = NOWHERE, False, NEVER  # `place` is the holding that it was last at
    for position in range(n):
        if position == 0 or animal[position] != animal[position - 1]:
            first, stay, away = position, NOWHERE, NOWHERE
            place, dead, birthday = NOWHERE, False, born[position]
        if position >= day_end:
            day_start, day_end = (
                position,
                _scan_day(animal, day, event, holding, position, repeated),
            )
        here = holding[stay] if stay != NOWHERE else NOWHERE
        i = position
        if 1 < day_end - day_start <= NEARBY:
            i = next_in_day(animal, day, event, holding, done, repeated, day_start, day_end, here)
        done[i] = True
        kind = event[i]
        if kind == BIRTH and birthday == NEVER:
            birthday = day[i]
        born[i] = birthday
        if repeated[i]:
            flaw[i] = REPEATED
        if repeated[i] or kind == STILLBIRTH:
            continue
        at_home = here == holding[i]
        if kind == DEPARTURE and not at_home:
            earliest = max(first, day_start - NEARBY, day_end - 2 * NEARBY - 1)
            if _settle_unreported(unreported, holding, holding[i], earliest, day_end):
                flaw[i], until[i] = LATE_DEPARTURE, day[i]
                continue
        if dead:
            flaw[i] = AFTER_DEATH
            continue

        if away != NOWHERE:
            until[away] = day[i]
            if kind == ARRIVAL and day[away] < day[i]:
                flaw[i] = GAP
            elif kind == ARRIVAL and _arrived_today(event, done, day_start, day_end, i):
                flaw[i] = SAME_DAY
            away = NOWHERE
        if kind in (ARRIVAL, SLAUGHTER, DAY_STAY) and place != holding[i]:
            came_from[i] = place
        if kind in (DEPARTURE, DEATH, EXPORT) and not at_home:
            flaw[i] = NO_ARRIVAL
        opens = kind in (BIRTH, ARRIVAL, IMPORT)
        if stay != NOWHERE and kind != DAY_STAY and (kind != DEPARTURE or at_home):
            until[stay] = day[i]
            if opens or not at_home:
                unreported[stay], flaw[i] = not at_home, OVERLAP
            stay = NOWHERE
        if stay == NOWHERE:
            place = NOWHERE if kind == EXPORT else holding[i]
        if opens:
            stay = i
        elif kind == DEPARTURE:
            away = i
        dead = kind in (DEATH, SLAUGHTER)
    return until, came_from, born, flaw


@numba.njit(cache=True, inline="always")
def _scan_day(
    animal: np.ndarray,
    day: np.ndarray,
    event: np.ndarray,
    holding: np.ndarray,
    start: int,
    repeated: np.ndarray,
) -> int:
    """Mark the repeats among the animal's events of one day, and return where they end."""
    end = start + 1
    while end < len(day) and animal[end] == animal[start] and day[end] == day[start]:
        alike = event[end] == event[end - 1] and holding[end] == holding[end - 1]
        repeated[end] = alike and event[end] != STILLBIRTH  # twins may share a placeholder number
        end += 1
    return end


@numba.njit(cache=True, inline="always")
def _settle_unreported(
    unreported: np.ndarray, holding: np.ndarray, left: int, start: int, end: int
) -> bool:
    """Whether a stay at the holding `left` was still waiting for this departure."""
    for j in range(end - 1, start - 1, -1):
        if unreported[j] and holding[j] == left:
            unreported[j] = False
            return True
    return False


@numba.njit(cache=True, inline="always")
def _arrived_today(event: np.ndarray, done: np.ndarray, start: int, end: int, i: int) -> bool:
    for j in range(start, min(end, start + NEARBY)):
        if j != i and done[j] and event[j] == ARRIVAL:
            return True
    return False
