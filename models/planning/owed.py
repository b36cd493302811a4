"""Gather each holding's open duties into as few visits as will meet them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date

from models.planning.intervals import Holding
from models.planning.ledger import DUTIES, Duty, Ledger, Visit, by_holding
from models.planning.numbers import VisitNumbers
from models.planning.settings import PlanSettings
from models.planning.windows import cannot_wait, earliest_day, season_of

_CAUSES = {
    "complaint": "A complaint was received",
    "follow_up": "A violation is to be followed up",
    "added": "Added by the office",
    "due": "The basic interval ends",
}


@dataclass(frozen=True)
class Owed:
    """A visit as it would be if there is room for it."""

    visit: Visit
    duties: list[Duty]
    was_open: bool
    is_new: bool

    @property
    def is_forced(self) -> bool:
        """Then it is planned even beyond the capacity."""
        return any(duty.ground in ("complaint", "added") for duty in self.duties)

    @property
    def priority(self) -> tuple[int, date]:
        """After forced visits, severe cases come first and minor ones last; else by deadline."""
        ranks = {"severe": 1, "minor": 3}
        rank, due_on = min((ranks.get(duty.severity or "", 2), duty.due_on) for duty in self.duties)
        return 0 if self.is_forced else rank, due_on

    @property
    def may_be_announced(self) -> bool:
        return self.is_new and self.visit.ground == "due"


def owed_visits(
    ledger: Ledger,
    holdings: Mapping[str, Holding],
    species: dict[str, str],
    numbers: VisitNumbers,
    settings: PlanSettings,
) -> list[Owed]:
    """`species` has the one to name where a duty concerns the whole holding."""
    waiting = by_holding(d for d in ledger.duties if d.state == "unplanned" and not d.reason)
    earlier = by_holding(v for v in ledger.visits.values() if _can_serve(v, ledger))
    wishes = {(d.holding_id, d.action, d.plan_from) for d in ledger.decisions}
    owed = []
    for holding, duties in waiting.items():
        unannounce = (holding, "unannounce", ledger.plan_from) in wishes
        apart = not unannounce and any(v.announced and v.is_open for v in earlier[holding])
        trips = _trips(duties, apart, holdings.get(holding), ledger.days_ahead[0], settings)
        for own, old in _with_earlier_visits(trips, earlier[holding], unannounce):
            first = min(own, key=lambda duty: (DUTIES.index(duty.ground), duty.due_on))
            visit = Visit(
                old.visit_id if old else numbers.new(holding),
                holding,
                str(first.canton),
                first.ground,
                first.species or (old.species if old else species.get(holding)),
                ledger.plan_from,
                old.planned_on if old else ledger.as_of,
                announced=bool(old and old.announced and not unannounce),
                due_on=min(duty.due_on for duty in own),
                basic=any(duty.ground == "due" for duty in own),
                carried_over=any(duty.first_plan < ledger.plan_from for duty in own),
            )
            visit = replace(visit, cause=_cause(visit, old))
            owed.append(Owed(visit, own, was_open=bool(old and old.is_open), is_new=not old))
    return owed


def _trips(
    duties: list[Duty], apart: bool, holding: Holding | None, start: date, settings: PlanSettings
) -> list[list[Duty]]:
    """One holding's duties by trip. With `apart`, basic visits take on no other duty."""

    def can_join(basic: Duty, trip: list[Duty]) -> bool:
        day = max(min(duty.due_on for duty in trip), start)
        in_season = {start.month, day.month} <= {*season_of(holding, basic.species, settings)}
        waits = in_season or not any(map(cannot_wait, trip))
        alike = not apart or trip[0].ground == "due"
        return alike and waits and earliest_day(basic, settings) <= day

    others = [duty for duty in duties if duty.ground != "due"]
    trips = [others] if others else []
    for basic in sorted((d for d in duties if d.ground == "due"), key=lambda duty: duty.due_on):
        if trip := next((trip for trip in trips if can_join(basic, trip)), None):
            trip.append(basic)
        else:
            trips.append([basic])
    return trips


def _with_earlier_visits(
    trips: list[list[Duty]], visits: list[Visit], unannounce: bool
) -> Iterator[tuple[list[Duty], Visit | None]]:
    """Each trip with the visit that it continues. Only a basic one continues an announced visit."""
    left = sorted(visits, key=lambda visit: (not visit.is_open, visit.due_on or date.max))
    basic_trips = sum(trip[0].ground == "due" for trip in trips)
    for trip in trips:
        if trip[0].ground == "due":
            fitting = sorted(left, key=lambda visit: not visit.basic)
        else:
            fitting = [v for v in left if unannounce or not v.announced]
            fitting = [v for v in fitting if v.ground != "due" or not basic_trips]
        old = next(iter(fitting), None)
        left = [visit for visit in left if visit is not old]
        yield trip, old


def _can_serve(visit: Visit, ledger: Ledger) -> bool:
    """An open visit carries over to the next year. One dropped this year can come back."""
    if visit.ground not in DUTIES or visit.completed_on:
        return False
    return visit.plan_from == ledger.plan_from or (visit.is_open and not ledger.assumes_made(visit))


def _cause(visit: Visit, earlier: Visit | None) -> str:
    if earlier is None or not earlier.is_open:
        return _CAUSES[visit.ground]
    if earlier.plan_from != visit.plan_from:
        return "Carried over from the last plan year"
    if earlier.announced != visit.announced:
        return "Made unannounced by the office"
    if earlier.canton != visit.canton:
        return "The holding is now in another canton"
    if DUTIES.index(visit.ground) < DUTIES.index(earlier.ground):
        return _CAUSES[visit.ground]
    return "Its duties or their deadlines have changed"
