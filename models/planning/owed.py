"""Gather each holding's open duties into as few visits as will meet them."""

from dataclasses import dataclass, replace
from datetime import date

from models.planning.ledger import DUTIES, Duty, Ledger, Visit, by_holding
from models.planning.numbers import VisitNumbers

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


def owed_visits(ledger: Ledger, species: dict[str, str], numbers: VisitNumbers) -> list[Owed]:
    """`species` has the one to name where a duty concerns the whole holding."""
    waiting = by_holding(d for d in ledger.duties if d.state == "unplanned" and not d.reason)
    earlier = by_holding(v for v in ledger.visits.values() if _can_serve(v, ledger))
    wishes = {(d.holding_id, d.action, d.plan_from) for d in ledger.decisions}
    owed = []
    for holding, duties in waiting.items():
        unannounce = (holding, "unannounce", ledger.plan_from) in wishes
        for own, old in _shared_out(duties, earlier[holding], unannounce):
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


def _shared_out(
    duties: list[Duty], visits: list[Visit], unannounce: bool
) -> list[tuple[list[Duty], Visit | None]]:
    """One holding's duties by trip, each with the earlier visit that it continues.

    An announced visit takes on no other duty, since those call for an unannounced one.
    """
    visits = sorted(visits, key=lambda visit: (not visit.is_open, not visit.basic))
    basic = [duty for duty in duties if duty.ground == "due"]
    others = [duty for duty in duties if duty.ground != "due"]
    if unannounce or not others:
        return [(duties, next(iter(visits), None))]
    announced = next((visit for visit in visits if visit.announced and visit.is_open), None)
    unannounced = next((visit for visit in visits if not visit.announced), None)
    if announced and basic:
        return [(basic, announced), (others, unannounced)]
    return [(duties, unannounced)]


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
