"""Fit in single visits at the end of a day: those that cannot wait, and those left over.

An urgent complaint may take any other visit's place. Other duties take only that of an additional
visit, and none in the weeks that are fixed.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from models.planning.tours.diary import Day, Diary
from models.planning.tours.stops import CANNOT_WAIT, FRESH_EYES_MINUTES, NOT_OWED, URGENT, Stop
from models.planning.tours.team import month_of

_NEW_DAY_MINUTES = 120  # an open day is filled before another is begun


@dataclass(frozen=True, order=True)
class _Opening:
    harm: int  # to other visits
    minutes: int
    day: Day
    displaced: list[Stop] = field(compare=False, default_factory=list)


def fit_in(stop: Stop, diary: Diary) -> list[Stop]:
    """Book it in time if that can be done, else as soon after as can be. Returns what made way."""
    days = [day for day in diary.working_days if day >= stop.window.first_day]
    if stop.gravity > CANNOT_WAIT:
        settled = stop.window.last_day >= diary.fixed_until
        days = [
            d for d in days if d <= stop.window.limit and not (settled and d < diary.fixed_until)
        ]
    in_time = [day for day in days if day <= stop.window.last_day]
    for span in (in_time, *([day] for day in days[len(in_time) :])):
        if openings := [one for day in span for one in _openings(stop, day, diary)]:
            return _take(min(openings), stop, diary)
    return []


def bring_forward(stop: Stop, diary: Diary) -> list[Stop]:
    """Move it before its deadline, if it can have a day there. Returns what made way."""
    first, last = max(stop.window.first_day, diary.fixed_until), stop.window.last_day
    days = (day for day in diary.working_days if first <= day <= last)
    openings = [one for day in days for one in _openings(stop, day, diary)]
    return _take(min(openings), stop, diary) if openings else []


def _take(opening: _Opening, stop: Stop, diary: Diary) -> list[Stop]:
    gone = {stop, *opening.displaced}
    kept = {day: [s for s in tour if s not in gone] for day, tour in diary.tours.items()}
    diary.tours = {day: tour for day, tour in kept.items() if tour}
    diary.tours.setdefault(opening.day, []).append(stop)
    return opening.displaced


def _openings(stop: Stop, day: date, diary: Diary) -> Iterator[_Opening]:
    for who in stop.inspectors:
        if day in diary.team[who].away:
            continue
        tour = diary.tours.get((who, day), [])
        for displaced in _ways_to_make_room(stop, (who, day), diary):
            rest = [other for other in tour if other not in displaced]
            length = diary.length(who, [*rest, stop])
            if length <= diary.settings.day_minutes:
                added = length - diary.length(who, rest) + _NEW_DAY_MINUTES * (not tour)
                added += FRESH_EYES_MINUTES * (who == stop.site.last_inspector)
                harm = sum(2 + other.visit.announced for other in displaced)
                yield _Opening(harm, added, (who, day), displaced)
                break


def _ways_to_make_room(stop: Stop, day: Day, diary: Diary) -> list[list[Stop]]:
    """The least disruptive first."""
    who, month, tour = day[0], month_of(day[1]), diary.tours.get(day, [])
    has_the_day = bool(tour) or diary.days_left(who, month) > 0
    if stop.gravity != URGENT:
        movable = stop.gravity != NOT_OWED and day[1] >= diary.fixed_until
        additional = [[other] for other in tour if movable and other.gravity == NOT_OWED]
        return [[], *sorted(additional, key=lambda way: -way[0].standing)] if has_the_day else []
    if has_the_day:  # its last stops
        ways = [tour[start:] for start in range(len(tour) + 1)]
    else:  # another whole day
        ways = [own for (by, on), own in diary.tours.items() if (by, month_of(on)) == (who, month)]
    return sorted((way for way in ways if all(s.gravity != URGENT for s in way)), key=len)
