"""How many visits the inspectors' days hold: estimated before the tours, and settled after."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np

from models.planning.ledger import ADDITIONAL, Ledger, Visit
from models.planning.tours import remarks
from models.planning.tours.field import Field, diary_of, located_points, sites_by_canton

_SHORT_HOP_MINUTES = 8  # between farms, so that the estimate errs towards too many visits


def visits_that_days_hold(ledger: Ledger, field: Field) -> dict[str, int]:
    """By canton with inspectors, for the rest of the plan year. The tours find the exact number."""
    booked = Counter(ledger.visits[b.visit_id].canton for b in ledger.coming_bookings())
    fixed = Counter(
        ledger.visits[b.visit_id].canton for b in ledger.coming_bookings(field.settings.fixed)
    )
    counts, located = {}, sites_by_canton(field)
    for canton in {inspector.canton for inspector in field.inspectors} & located.keys():
        diary, sites = diary_of(canton, located[canton], ledger, field), located[canton]
        bases = diary.roads.positions([*diary.team.values()])
        drives = diary.roads.from_nearest(bases, located_points(sites))
        visit = np.mean([field.settings.minutes_for(site.head_counts) for site in sites])
        minutes = field.settings.day_minutes - 2 * drives + _SHORT_HOP_MINUTES
        per_day = np.maximum(minutes // (visit + _SHORT_HOP_MINUTES), 1).mean()
        shifts = diary.shifts(ledger.days_ahead, field.spare_share(ledger, canton))
        counts[canton] = max(
            fixed[canton] + math.ceil(per_day * sum(s.count for s in shifts)), booked[canton]
        )
    return counts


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
