"""Give each visit a month, so that all months are about as full."""

from collections import Counter
from datetime import date, timedelta

from models.planning.tours.stops import NOT_OWED, Stop
from models.planning.tours.team import month_end, month_of

_FEW_DAYS = timedelta(10)


def allot_months(stops: list[Stop], days: Counter[date], taken: Counter[date]) -> dict[Stop, date]:
    """`days` has each month's days for visits, and `taken` the visits that it has already.

    Visits with a deadline choose first. Overdue ones then fill the earliest months up to the mean
    load, the gravest first, and additional ones go where there is most room.
    """
    load, allotted = taken.copy(), {}
    mean = (len(stops) + taken.total()) / max(days.total(), 1)

    def months_for(stop: Stop) -> list[date]:
        """Not one of which it could have only the first or the last few days."""
        first, last = stop.window.first_day, stop.window.last_day
        touched = [month for month in sorted(+days) if month_of(first) <= month <= last]
        roomy = [m for m in touched if m + _FEW_DAYS <= last and first + _FEW_DAYS <= month_end(m)]
        return (touched if stop.window.overdue else roomy) or touched[:1] or [month_of(first)]

    def turn(stop: Stop) -> tuple[int, tuple[float, ...]]:
        if stop.window.overdue and len(choices[stop]) > 1:
            return 1, stop.priority
        return 2 * (stop.gravity == NOT_OWED), (len(choices[stop]),)

    choices = {stop: months_for(stop) for stop in stops}
    for stop in sorted(stops, key=turn):
        months = choices[stop]
        early = [m for m in months if stop.window.overdue and load[m] < mean * days[m]][:1]
        allotted[stop] = min(early or months, key=lambda m: (load[m] + 1) / max(days[m], 1))
        load[allotted[stop]] += 1
    return allotted
