"""What the tours come to, for the report."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from models.planning.ledger import Booking, Ledger, Visit
from models.planning.tours import remarks


@dataclass(frozen=True)
class CantonTours:
    canton: str
    inspectors: int
    days: int
    visits: int
    drive_minutes: int
    late: int  # but for those that were overdue already


@dataclass(frozen=True)
class Tours:
    cantons: list[CantonTours]
    remarked: list[tuple[Visit, Booking]]  # without a day, or late though not yet overdue

    @property
    def notices(self) -> list[str]:
        counts = Counter(booking.remark for _, booking in self.remarked)
        return [
            f"Visits {'without a day' if remark in remarks.UNPLACED else 'planned late'}: "
            f"{counts[remark]:,}. {remark}."
            for remark in remarks.ALL
            if counts[remark]
        ]


def summarise_tours(ledger: Ledger) -> Tours:
    visits = [v for v in ledger.visits.values() if v.is_open and ledger.is_this_years(v)]
    booked = [(visit, ledger.bookings[visit.visit_id]) for visit in visits]
    remarked = [(v, b) for v, b in booked if b.remark and b.remark != remarks.OVERDUE]
    late = Counter(visit.canton for visit, booking in remarked if booking.scheduled_on)
    by_canton = defaultdict(list)
    for visit, booking in booked:
        if booking.scheduled_on:
            by_canton[visit.canton].append(booking)
    cantons = [
        CantonTours(
            canton,
            inspectors=len({booking.inspector_id for booking in own}),
            days=sum(booking.stop == 1 for booking in own),
            visits=len(own),
            drive_minutes=sum((b.drive_minutes or 0) + (b.home_minutes or 0) for b in own),
            late=late[canton],
        )
        for canton, own in sorted(by_canton.items())
    ]
    return Tours(cantons, sorted(remarked, key=lambda pair: (pair[0].canton, pair[0].holding_id)))
