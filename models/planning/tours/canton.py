"""Book one canton's open visits: keep the coming weeks, fit in what presses, and route the rest."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, timedelta

from features.window import add_months
from models.planning.ledger import Booking, Visit
from models.planning.tours import remarks
from models.planning.tours.dating import enter_tours
from models.planning.tours.diary import Diary
from models.planning.tours.districts import districts
from models.planning.tours.filling import fill_days
from models.planning.tours.months import allot_months
from models.planning.tours.pressing import bring_forward, fit_in
from models.planning.tours.stops import CANNOT_WAIT, NOT_OWED, Stop
from models.planning.tours.team import month_end, month_of

_MOST_CAUGHT_UP = 100  # with more behind, the days are simply too few
_REPORT_MAY_FOLLOW = timedelta(14)  # a visit whose day is no longer ago has probably been made


@dataclass(frozen=True)
class CantonWork:
    visits: list[Visit]
    stops: list[Stop]  # of the visits whose season is not over
    diary: Diary
    before: dict[str, Booking]  # of the previous run
    as_of: date
    ahead: tuple[date, date]
    days_set_capacity: bool
    spare_share: float
    seed: int

    @property
    def coming_weeks_end(self) -> date:
        return self.as_of + self.diary.settings.fixed


def book_canton(work: CantonWork, staffed: bool) -> list[Booking]:
    """`staffed` says whether the office has listed any inspectors."""
    found = _with_tours(work) if work.diary.team else _by_month(work, staffed)
    booked = {booking.visit_id: booking for booking in found}
    return [booked.get(v.visit_id, Booking(v.visit_id, remark=remarks.SEASON)) for v in work.visits]


def _by_month(work: CantonWork, staffed: bool) -> list[Booking]:
    first, last = work.ahead
    days = Counter(month_of(day) for day in work.diary.working_days if first <= day <= last)
    months = {}
    for stop in work.stops:
        month = work.before.get(stop.visit.visit_id, Booking("")).month
        soon = month and month_of(first) <= month < work.coming_weeks_end
        if month and soon and month <= stop.window.last_day:
            months[stop] = month
    months |= allot_months(
        [s for s in work.stops if s not in months], days, Counter(months.values())
    )
    return [
        Booking(s.visit.visit_id, m, remark=remarks.NO_TEAM if staffed else remarks.if_late(s, m))
        for s, m in months.items()
    ]


def _with_tours(work: CantonWork) -> list[Booking]:
    diary = replace(work.diary, tours={})
    _keep_coming_weeks(work, diary)
    kept, stops = diary.stops, [stop for stop in work.stops if _is_within_reach(stop, diary)]
    queue = [stop for stop in stops if stop not in kept and _is_pressing(stop, work)]
    while queue:
        queue.sort(key=lambda stop: (stop.gravity, stop.window.last_day, stop.standing))
        queue += [stop for stop in fit_in(queue.pop(0), diary) if _is_pressing(stop, work)]

    kept, shifts = diary.stops, diary.shifts(work.ahead, work.spare_share)
    for own, team in districts([s for s in stops if s not in kept], list(diary.team), diary):
        theirs = [one for one in shifts if one.inspector_id in team]
        tours, choices = fill_days(own, theirs, diary, not work.days_set_capacity, work.seed)
        for stop in enter_tours(tours, choices, diary):
            fit_in(stop, diary)
    _catch_up(stops, diary)
    return _bookings(work.stops, diary)


def _catch_up(stops: list[Stop], diary: Diary) -> None:
    """Owed visits that the solver left late or out take any room before their deadline."""
    days = {stop: day for (_, day), tour in diary.tours.items() for stop in tour}
    behind = [s for s in stops if s.gravity != NOT_OWED and not s.window.overdue]
    behind = [s for s in behind if s.window.last_day >= diary.fixed_until]
    behind = [s for s in behind if days.get(s, date.max) > s.window.last_day]
    for stop in sorted(behind, key=lambda stop: stop.priority)[:_MOST_CAUGHT_UP]:
        for other in bring_forward(stop, diary):
            fit_in(other, diary)


def _keep_coming_weeks(work: CantonWork, diary: Diary) -> None:
    """But for visits whose inspector can no longer go, or that are now due sooner."""
    booked = [
        (work.before[s.visit.visit_id], s) for s in work.stops if s.visit.visit_id in work.before
    ]
    for booking, stop in sorted(booked, key=lambda pair: pair[0].stop or 0):
        who, day = booking.inspector_id, booking.scheduled_on
        if who in stop.inspectors and day and work.ahead[0] <= day < work.coming_weeks_end:
            sooner = stop.visit.due_on != booking.due_on and remarks.if_late(stop, day)
            if day in diary.working_days and day not in diary.team[who].away and not sooner:
                diary.tours.setdefault((who, day), []).append(stop)


def _is_within_reach(stop: Stop, diary: Diary) -> bool:
    return any(diary.length(who, [stop]) <= diary.settings.day_minutes for who in stop.inspectors)


def _is_pressing(stop: Stop, work: CantonWork) -> bool:
    if stop.gravity <= CANNOT_WAIT:
        return True
    day = work.before.get(stop.visit.visit_id, Booking("")).scheduled_on
    awaits_report = day and work.as_of - _REPORT_MAY_FOLLOW <= day < work.as_of
    if stop.gravity == NOT_OWED or stop.window.overdue or awaits_report:
        return False
    return stop.window.last_day < work.diary.fixed_until


def _bookings(stops: list[Stop], diary: Diary) -> list[Booking]:
    bookings = {}
    for (who, day), tour in diary.tours.items():
        *legs, home = diary.roads.legs(diary.team[who], tour)
        for number, (stop, leg) in enumerate(zip(tour, legs, strict=True), 1):
            bookings[stop] = Booking(
                stop.visit.visit_id,
                month_of(day),
                who,
                day,
                number,
                drive_minutes=leg,
                visit_minutes=stop.minutes,
                home_minutes=home if number == len(tour) else 0,
                due_on=stop.visit.due_on,
                remark=remarks.if_late(stop, day),
            )
    return [
        bookings.get(stop) or Booking(stop.visit.visit_id, remark=_why_unplaced(stop, diary))
        for stop in stops
    ]


def _why_unplaced(stop: Stop, diary: Diary) -> str:
    if not stop.inspectors:
        return remarks.NOBODY_MAY
    return remarks.NO_DAY if _is_within_reach(stop, diary) else remarks.TOO_FAR


def calendar_end(ahead: tuple[date, date]) -> date:
    """A complaint of the year's last days is visited in the next."""
    return month_end(add_months(ahead[1], 1))
