"""Book the plan's open visits in all cantons, and say how many visits the inspectors' days hold."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

import numpy as np

from models.planning.intervals import Holding
from models.planning.ledger import ADDITIONAL, Booking, Ledger, Visit
from models.planning.settings import PlanSettings
from models.planning.tours import remarks
from models.planning.tours.canton import CantonWork, book_canton, calendar_end
from models.planning.tours.diary import Diary
from models.planning.tours.roads import Key, Roads
from models.planning.tours.settings import TourSettings
from models.planning.tours.stops import Site, stops_of
from models.planning.tours.team import Inspector, month_of, working_days

_SHORT_HOP_MINUTES = 8  # between farms, so that the estimate errs towards too many visits


@dataclass(frozen=True)
class Field:
    """Who can go, and where the farms are."""

    inspectors: list[Inspector]
    sites: Mapping[str, Site]
    car_times: Mapping[Key, dict[Key, float]]
    holdings: Mapping[str, Holding]
    rules: PlanSettings
    settings: TourSettings

    def spare_share(self, ledger: Ledger, canton: str) -> float:
        by_days = ledger.capacity.follows_days(canton)
        return max(self.settings.spare_share, self.rules.reserve_share * by_days)


def visits_that_days_hold(ledger: Ledger, field: Field) -> dict[str, int]:
    """By canton with inspectors, for the rest of the plan year. The tours find the exact number."""
    booked = Counter(ledger.visits[b.visit_id].canton for b in ledger.coming_bookings())
    fixed = Counter(
        ledger.visits[b.visit_id].canton for b in ledger.coming_bookings(field.settings.fixed)
    )
    counts, located = {}, _sites_by_canton(field)
    for canton in {inspector.canton for inspector in field.inspectors} & located.keys():
        diary, sites = _diary(canton, located[canton], ledger, field), located[canton]
        bases = diary.roads.positions([*diary.team.values()])
        drives = diary.roads.from_nearest(bases, _points(sites))
        visit = np.mean([field.settings.minutes_for(site.head_counts) for site in sites])
        hours = field.settings.day_minutes - 2 * drives + _SHORT_HOP_MINUTES
        per_day = np.maximum(hours // (visit + _SHORT_HOP_MINUTES), 1).mean()
        shifts = diary.shifts(ledger.days_ahead, field.spare_share(ledger, canton))
        counts[canton] = max(
            fixed[canton] + math.ceil(per_day * sum(s.count for s in shifts)), booked[canton]
        )
    return counts


def book_visits(
    ledger: Ledger, field: Field, by_risk: Iterable[str], seed: int, each: Callable = map
) -> Ledger:
    """`by_risk` has the holdings, the riskiest first. `each` may share the cantons out."""
    places = {holding: place for place, holding in enumerate(by_risk)}
    visits, duties = defaultdict(list), defaultdict(list)
    for visit in sorted(ledger.visits.values(), key=lambda v: places.get(v.holding_id, 0)):
        if visit.is_open and ledger.is_this_years(visit):
            visits[visit.canton].append(visit)
    for duty in ledger.duties:
        if duty.state == "planned":
            duties[str(duty.visit_id)].append(duty)
    work, located = [], _sites_by_canton(field)
    for canton, own in sorted(visits.items(), key=lambda item: (-len(item[1]), item[0])):
        diary = _diary(canton, located.get(canton, []), ledger, field)
        team, about = [*diary.team.values()], (field.holdings, field.sites)
        stops = stops_of(own, duties, ledger, *about, team, field.rules, field.settings)
        before = {
            v.visit_id: ledger.bookings[v.visit_id] for v in own if v.visit_id in ledger.bookings
        }
        days = ledger.capacity.follows_days(canton), field.spare_share(ledger, canton)
        work.append(
            CantonWork(own, stops, diary, before, ledger.as_of, ledger.days_ahead, *days, seed)
        )
    booked = each(partial(book_canton, staffed=bool(field.inspectors)), work)
    bookings = {key: b for key, b in ledger.bookings.items() if _outlasts(b, ledger)}
    bookings |= {booking.visit_id: booking for canton in booked for booking in canton}
    return replace(ledger, bookings=dict(sorted(bookings.items())))


def within_the_days(ledger: Ledger, entries_before: int, field: Field) -> Ledger:
    """Where the days set the capacity, additional visits that found no day are not planned.

    Those that entered after `entries_before` leave no trace.
    """
    cantons = {i.canton for i in field.inspectors if ledger.capacity.follows_days(i.canton)}
    surplus = {
        visit.visit_id: visit
        for visit in ledger.visits.values()
        if visit.is_open and visit.ground in ADDITIONAL and visit.canton in cantons
        if ledger.is_this_years(visit) and not ledger.bookings[visit.visit_id].scheduled_on
    }
    new = ledger.entries[entries_before:]
    drawn = Counter(v.canton for v in new if _is_drawn(v))
    lost = Counter(v.canton for v in new if _is_drawn(v) and v.visit_id in surplus)

    def with_true_chance(visit: Visit) -> Visit:
        kept = 1 - lost[visit.canton] / drawn[visit.canton] if _is_drawn(visit) else 1
        return replace(visit, selection_probability=visit.selection_probability * kept)

    entries = [with_true_chance(visit) for visit in new if visit.visit_id not in surplus]
    bookings = {key: booking for key, booking in ledger.bookings.items() if key not in surplus}
    ledger = replace(ledger, entries=ledger.entries[:entries_before] + entries, bookings=bookings)
    old = (ledger.visits[key] for key in surplus if key in ledger.visits)
    ledger = ledger.entering(v.dropped(ledger.as_of, remarks.NO_DAY) for v in old if v.is_open)
    counts = Counter(v.canton for v in ledger.visits.values() if ledger.is_this_years(v))
    full = {visit.canton: counts[visit.canton] for visit in surplus.values()}
    capacity = replace(ledger.capacity, by_canton=ledger.capacity.by_canton | full)
    return replace(ledger, capacity=capacity)


def _is_drawn(visit: Visit) -> bool:
    return visit.ground == "random" and visit.is_open


def _outlasts(booking: Booking, ledger: Ledger) -> bool:
    """A made visit keeps the day that it had, and a draft keeps this year's calendar."""
    visit, day = ledger.visits[booking.visit_id], booking.scheduled_on or booking.month
    return ledger.assumes_made(visit) or bool(visit.completed_on and day and day < ledger.as_of)


def _sites_by_canton(field: Field) -> dict[str, list[Site]]:
    sites = defaultdict(list)
    for key, holding in field.holdings.items():
        if holding.species:
            sites[holding.canton].append(field.sites.get(key, Site()))
    return dict(sites)


def _points(sites: list[Site]) -> np.ndarray:
    points = np.array([(site.x_km, site.y_km) for site in sites], float).reshape(-1, 2)
    located = points[~np.isnan(points).any(axis=1)]
    return located if len(located) else np.zeros((1, 2))


def _diary(canton: str, sites: list[Site], ledger: Ledger, field: Field) -> Diary:
    team = {i.inspector_id: i for i in field.inspectors if i.canton == canton}
    x, y = np.median(_points(sites), axis=0).tolist()
    if (x, y) == (0, 0):  # no farm has coordinates, so those of the bases are of no use
        team = {who: replace(i, x_km=None, y_km=None) for who, i in team.items()}
    keys = [(True, who) for who in team]
    keys += [
        (False, v.holding_id) for v in ledger.visits.values() if v.is_open and v.canton == canton
    ]
    known = {key: field.car_times[key] for key in keys if key in field.car_times}
    days = {
        (b.inspector_id, b.scheduled_on)
        for b in ledger.bookings.values()
        if b.inspector_id in team and b.scheduled_on
    }
    first, last = ledger.days_ahead
    fixed_until = ledger.as_of + field.settings.fixed
    booked_until = max((day + timedelta(1) for _, day in days), default=first)
    return Diary(
        team,
        Roads((x, y), field.settings.km_per_hour, known),
        field.settings,
        working_days(canton, month_of(first), calendar_end((first, last)), field.settings),
        min(fixed_until, booked_until),
        spent={(str(who), day) for who, day in days if day < first},
    )
