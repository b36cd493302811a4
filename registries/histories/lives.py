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
    NEARBY,
    NEVER,
    NOWHERE,
    OPENS_STAY,
    REPEATED,
    SLAUGHTER,
    STILLBIRTH,
)
from registries.histories.same_day import next_in_day

AFTER_DEATH, OVERLAP, LATE_DEPARTURE, NO_ARRIVAL, GAP, SAME_DAY = range(REPEATED + 1, 8)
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
def follow_lives(events: np.ndarray) -> None:
    """Work out `until`, `came_from`, `born` and `flaw` of EVENTs.

    They are sorted by animal, day, kind and holding, and `born` is the animal's, if known.
    """
    first = day_start = day_end = NOWHERE  # the animal's first event, and the day's events
    stay = away = NOWHERE  # the events that opened its stay, and that sent it on its way
    place, dead, birthday = NOWHERE, False, NEVER  # `place` is the holding that it was last at
    for position in range(len(events)):
        if position == 0 or events[position].animal != events[position - 1].animal:
            first, stay, away = position, NOWHERE, NOWHERE
            place, dead, birthday = NOWHERE, False, events[position].born
        if position >= day_end:
            day_start, day_end = position, _begin_day(events, position)
        here = events[stay].holding if stay != NOWHERE else NOWHERE
        turn = position
        if 1 < day_end - day_start <= NEARBY:
            turn = next_in_day(events, day_start, day_end, here)
        event = events[turn]
        kind, at_home = event.kind, here == event.holding
        if kind == BIRTH and birthday == NEVER:
            birthday = event.day
        event.born, event.taken = birthday, True
        if event.flaw == REPEATED or kind == STILLBIRTH:
            continue
        if kind == DEPARTURE and not at_home:
            earliest = max(first, day_start - NEARBY, day_end - 2 * NEARBY - 1)
            if _settle_unreported(events, event.holding, earliest, day_end):
                event.flaw, event.until = LATE_DEPARTURE, event.day
                continue
        if dead:
            event.flaw = AFTER_DEATH
            continue

        if away != NOWHERE:
            events[away].until = event.day
            if kind == ARRIVAL and events[away].day < event.day:
                event.flaw = GAP
            elif kind == ARRIVAL and _arrived_today(events, day_start, day_end, turn):
                event.flaw = SAME_DAY
            away = NOWHERE
        if kind in (ARRIVAL, SLAUGHTER, DAY_STAY) and place != event.holding:
            event.came_from = place
        if kind in (DEPARTURE, DEATH, EXPORT) and not at_home:
            event.flaw = NO_ARRIVAL
        if stay != NOWHERE and kind != DAY_STAY and (kind != DEPARTURE or at_home):
            events[stay].until = event.day
            if kind in OPENS_STAY or not at_home:
                events[stay].unreported, event.flaw = not at_home, OVERLAP
            stay = NOWHERE
        if stay == NOWHERE:
            place = NOWHERE if kind == EXPORT else event.holding
        if kind in OPENS_STAY:
            stay = turn
        elif kind == DEPARTURE:
            away = turn
        dead = kind in (DEATH, SLAUGHTER)


@numba.njit(cache=True, forceinline=True)
def _begin_day(events: np.ndarray, start: int) -> int:
    """Prepare the animal's events of one day, mark the repeats, and return where they end."""
    for end in range(start, len(events)):
        event, before = events[end], events[max(end - 1, start)]
        if (event.animal != before.animal) | (event.day != before.day):
            return end
        event.until, event.came_from, event.taken, event.unreported = NEVER, NOWHERE, False, False
        alike = (end > start) & (event.kind == before.kind) & (event.holding == before.holding)
        event.flaw = REPEATED * (alike & (event.kind != STILLBIRTH))  # twins may share a number
    return len(events)


@numba.njit(cache=True, forceinline=True)
def _settle_unreported(events: np.ndarray, left: int, start: int, end: int) -> bool:
    """Whether a stay at the holding `left` had ended without this departure."""
    for position in range(end - 1, start - 1, -1):
        if events[position].unreported and events[position].holding == left:
            events[position].unreported = False
            return True
    return False


@numba.njit(cache=True, forceinline=True)
def _arrived_today(events: np.ndarray, start: int, end: int, but: int) -> bool:
    for position in range(start, min(end, start + NEARBY)):
        if position != but and events[position].taken and events[position].kind == ARRIVAL:
            return True
    return False
