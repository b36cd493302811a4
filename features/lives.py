"""Follow each animal through its events, resolving every contradiction by one rule."""

import numba
import numpy as np

from registries.tables import EVENTS

BIRTH, STILLBIRTH, ARRIVAL, IMPORT, DEPARTURE, EXPORT, DEATH, SLAUGHTER, DAY_STAY = range(
    len(EVENTS)
)
NEVER = 2_932_896  # 9999-12-31, in days since 1970
NOWHERE = -1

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
LOOK_AHEAD_DAYS = 7
_NEARBY = 16  # events searched around one event, so that a placeholder ear tag stays cheap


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
    done = np.zeros(n, np.bool_)
    unreported = np.zeros(n, np.bool_)  # stays that ended without their own departure
    first = day_start = day_end = stay = away = place = NOWHERE
    dead = False
    birthday = NEVER
    for position in range(n):
        if position == 0 or animal[position] != animal[position - 1]:
            first, stay, away, place, dead = position, NOWHERE, NOWHERE, NOWHERE, False
            birthday = born[position]
        if position >= day_end:
            day_start = day_end = position
            while (
                day_end < n and animal[day_end] == animal[first] and day[day_end] == day[position]
            ):
                if day_end > position and _same(event, holding, day_end, day_end - 1):
                    flaw[day_end] = REPEATED
                day_end += 1
        i = position
        if 1 < day_end - day_start <= _NEARBY:
            here = holding[stay] if stay != NOWHERE else NOWHERE
            i = _next_in_day(animal, day, event, holding, done, flaw, day_start, day_end, here)
        done[i] = True
        kind = event[i]
        if kind == BIRTH and birthday == NEVER:
            birthday = day[i]
        born[i] = birthday
        if flaw[i] == REPEATED or kind == STILLBIRTH:
            continue
        at_home = stay != NOWHERE and holding[stay] == holding[i]
        if kind == DEPARTURE and not at_home:
            for j in range(day_end - 1, max(first, day_start - _NEARBY) - 1, -1):
                if unreported[j] and holding[j] == holding[i]:
                    unreported[j], flaw[i], until[i] = False, LATE_DEPARTURE, day[i]
                    break
                if day_end - j > 2 * _NEARBY:
                    break
            if flaw[i] == LATE_DEPARTURE:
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
def _same(event: np.ndarray, holding: np.ndarray, i: int, j: int) -> bool:
    """Stillborn twins may share a placeholder number, so stillbirths never repeat."""
    return event[i] == event[j] and holding[i] == holding[j] and event[i] != STILLBIRTH


@numba.njit(cache=True, inline="always")
def _arrived_today(event: np.ndarray, done: np.ndarray, start: int, end: int, i: int) -> bool:
    for j in range(start, min(end, start + _NEARBY)):
        if j != i and done[j] and event[j] == ARRIVAL:
            return True
    return False


@numba.njit(cache=True)
def _next_in_day(
    animal: np.ndarray,
    day: np.ndarray,
    event: np.ndarray,
    holding: np.ndarray,
    done: np.ndarray,
    flaw: np.ndarray,
    start: int,
    end: int,
    here: int,
) -> int:
    """Registries give no time of day: take one day's events in the order that joins them up."""
    best, best_turn = start, 99
    for i in range(start, end):
        if done[i]:
            continue
        arrives, leaves_in = False, LOOK_AHEAD_DAYS + 1
        for j in range(start, min(end + _NEARBY, len(day))):
            if animal[j] != animal[i] or day[j] - day[i] > LOOK_AHEAD_DAYS:
                break
            if not done[j] and flaw[j] != REPEATED and holding[j] == holding[i]:
                arrives |= j < end and event[j] in (ARRIVAL, IMPORT)
                if event[j] == DEPARTURE:
                    leaves_in = min(leaves_in, day[j] - day[i])
        if event[i] in (BIRTH, STILLBIRTH):
            turn = 0
        elif event[i] == DEPARTURE:
            turn = 2 if holding[i] == here or not arrives else 20
        elif event[i] == DAY_STAY:
            turn = 3
        elif event[i] == IMPORT:
            turn = 1 if here == NOWHERE else 22
        elif event[i] == ARRIVAL:
            turn = 4 + leaves_in
        else:
            turn = 21 if event[i] == EXPORT else 23
        if turn < best_turn:
            best, best_turn = i, turn
    return best
