"""Fill the days that are not yet fixed: month by month, and then better across months."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

import numpy as np

from models.planning.tours.diary import Diary, Shifts
from models.planning.tours.months import allot_months
from models.planning.tours.routing import Choice, Tours, route
from models.planning.tours.stops import FRESH_EYES_MINUTES, NOT_OWED, Stop
from models.planning.tours.team import month_end

_MONTHS_AT_ONCE = (4, 6)  # the second round crosses the borders of the first


def fill_days(
    stops: list[Stop], shifts: list[Shifts], diary: Diary, use_spare_days: bool, seed: int
) -> tuple[Tours, dict[Stop, Choice]]:
    """The tours, and between which days each of their visits may fall."""
    choices = {
        stop: Choice(stop.window.first_day, stop.window.last_day, inspectors)
        for stop, inspectors in zip(stops, _with_fresh_eyes(stops, diary), strict=True)
    }
    days: Counter[date] = Counter()
    for own in shifts:
        days[own.month] += own.count
    months, turns = sorted(days), allot_months(stops, days, Counter())

    tours: Tours = []
    for month in months:
        waiting = _left_over(stops, tours)
        ready = [stop for stop in waiting if turns[stop] <= month <= stop.window.limit]
        offered = [own for own in shifts if own.month == month]
        choices |= {stop: _by_end_of(month, stop, choices[stop]) for stop in ready}
        tours += _fill_month(ready, choices, offered, diary, use_spare_days, seed)

    for size in _MONTHS_AT_ONCE:
        for first in range(0, len(months), size):
            some = months[first : first + size]
            left = [s for s in _left_over(stops, tours) if some[0] <= s.window.limit]
            choices |= {stop: _by_end_of(some[-1], stop, choices[stop]) for stop in left}
            start = [tour for tour in tours if tour[0].month in some]
            movable = {s: choices[s] for s in [*(s for _, tour in start for s in tour), *left]}
            offered = [own for own in shifts if own.month in some]
            tours = [tour for tour in tours if tour[0].month not in some]
            tours += route(movable, offered, start, diary, 50 + len(movable), seed)
    return tours, choices


def _left_over(stops: list[Stop], tours: Tours) -> list[Stop]:
    placed = {stop for _, tour in tours for stop in tour}
    return [stop for stop in stops if stop not in placed]


def _by_end_of(month: date, stop: Stop, choice: Choice) -> Choice:
    """A visit that is late already may not slip further than `month`."""
    window, end = stop.window, month_end(month)
    late = window.overdue or window.last_day < month
    last_day = max(min(end, window.limit), window.first_day) if late else window.last_day
    last_chance = stop.gravity != NOT_OWED and not window.overdue and window.last_day <= end
    return replace(choice, last_day=last_day, last_chance=last_chance)


def _fill_month(
    ready: list[Stop],
    choices: dict[Stop, Choice],
    shifts: list[Shifts],
    diary: Diary,
    use_spare_days: bool,
    seed: int,
) -> Tours:
    """A visit left over in its last month may have any inspector, then a day past its deadline."""
    end, effort = month_end(shifts[0].month), 30 + len(ready) // 2
    tours = route({stop: choices[stop] for stop in ready}, shifts, [], diary, effort, seed)
    for late in (False, True):
        left = [stop for stop in _left_over(ready, tours) if stop.window.last_day <= end]
        left = [stop for stop in left if stop.gravity != NOT_OWED or use_spare_days]
        if not left:
            break
        for stop in left:
            last_day = min(end, stop.window.limit) if late else choices[stop].last_day
            choices[stop] = replace(choices[stop], inspectors=stop.inspectors, last_day=last_day)
        for own in shifts if use_spare_days else ():
            own.release_spare_days()
        tours = route({stop: choices[stop] for stop in ready}, shifts, tours, diary, effort, seed)
    return tours


def _with_fresh_eyes(stops: list[Stop], diary: Diary) -> Iterator[frozenset[str]]:
    """For each stop, who may go in the first place."""
    for stop, row in zip(stops, diary.roads.minutes(stops, [*diary.team.values()]), strict=True):
        minutes, last = dict(zip(diary.team, row.tolist(), strict=True)), stop.site.last_inspector
        others = stop.inspectors - {last}
        nearest = min((minutes[who] for who in others), default=np.inf)
        near_enough = last in minutes and nearest <= minutes[last] + FRESH_EYES_MINUTES
        yield others if near_enough else stop.inspectors
