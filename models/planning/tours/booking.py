"""Book the plan's open visits in all cantons."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from models.planning.ledger import Booking, Ledger
from models.planning.tours.canton import CantonWork, book_canton
from models.planning.tours.field import Field, diary_of, sites_by_canton
from models.planning.tours.stops import stops_of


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
    work, located = [], sites_by_canton(field)
    for canton, own in sorted(visits.items(), key=lambda item: (-len(item[1]), item[0])):
        diary = diary_of(canton, located.get(canton, []), ledger, field)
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


def _outlasts(booking: Booking, ledger: Ledger) -> bool:
    """A made visit keeps the day that it had, and a draft keeps this year's calendar."""
    visit, day = ledger.visits[booking.visit_id], booking.scheduled_on or booking.month
    return ledger.assumes_made(visit) or bool(visit.completed_on and day and day < ledger.as_of)
