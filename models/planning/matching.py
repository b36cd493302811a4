"""Find which duties the reported visits have met, and which planned visits they were."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import groupby

from models.planning.intervals import Holding, interval_name
from models.planning.ledger import (
    ADDITIONAL,
    GROUNDS,
    OUTSIDE,
    Duty,
    Ledger,
    Record,
    Visit,
    by_holding,
)
from models.planning.numbers import VisitNumbers
from models.planning.settings import PlanSettings

_OLD_SHEET = timedelta(weeks=8)  # for so long, an inspector may still act on a dropped visit
_TARGETED = {"suspicion", "follow_up"}


@dataclass(frozen=True)
class Trip:
    """All records of one holding and day."""

    holding_id: str
    day: date
    records: list[Record]
    restarts: set[str | None]  # the basic intervals, as `intervals_of` names them

    @property
    def kinds(self) -> set[str]:
        return {kind for record in self.records for kind in record.kinds}

    @property
    def visit_ids(self) -> set[str]:
        return {record.visit_id for record in self.records if record.visit_id}

    @property
    def announced(self) -> bool | None:
        return _any([record.announced for record in self.records])

    @property
    def violation(self) -> bool | None:
        return _any([record.violation for record in self.records])

    def saw(self, species: str | None) -> bool:
        return species is None or any(record.species == species for record in self.records)


def _any(answers: list[bool | None]) -> bool | None:
    return any(answers) or (None if None in answers else False)


def trips_of(
    ledger: Ledger, holdings: Mapping[str, Holding], settings: PlanSettings
) -> dict[str, list[Trip]]:
    """By holding, the oldest first. A risk or random visit is that, whatever was recorded."""
    grounds = {
        (visit.holding_id, visit.completed_on): [visit.ground]
        for visit in ledger.visits.values()
        if visit.ground in ADDITIONAL
    }
    basic_kinds, trips = set(settings.basic_kinds), []
    for key, rows in groupby(ledger.records, lambda r: (r.holding_id, r.inspected_on)):
        records, holding = list(rows), holdings.get(key[0])
        basic = [r.species for r in records if basic_kinds.intersection(grounds.get(key, r.kinds))]
        restarts = {interval_name(species, holding, settings) for species in basic}
        trips.append(Trip(*key, records, restarts))
    return by_holding(trips)


def meeting_trip(duty: Duty, trips: list[Trip]) -> Trip | None:
    """The first of its holding's trips that meets the duty. None meets the duty that it caused."""

    def meets(trip: Trip) -> bool:
        later, was_sent = trip.day > duty.arose_on, duty.visit_id in trip.visit_ids
        if duty.ground == "due":
            return later and duty.species in trip.restarts
        if duty.ground == "follow_up":
            return later and (was_sent or trip.saw(duty.species))
        at_once = trip.day == duty.arose_on and (
            duty.ground == "added" or "suspicion" in trip.kinds
        )
        expected = trip.announced and trip.kinds == {"routine"}
        never_recorded = not any(other.saw(duty.species) for other in trips)
        suitable = not expected and (trip.saw(duty.species) or never_recorded)
        return (later or at_once) and (was_sent or suitable)

    return next(filter(meets, trips), None)


def match_visits(
    ledger: Ledger, holdings: Mapping[str, Holding], settings: PlanSettings, seed: int
) -> Ledger:
    """Enter each trip since the first plan: as the planned visit that it was, or as outside."""
    trips, numbers = trips_of(ledger, holdings, settings), VisitNumbers(ledger, seed)
    visits, duties = by_holding(ledger.visits.values()), by_holding(ledger.duties)
    entries = []
    for holding, own in list(trips.items()):
        made = {visit.completed_on: visit for visit in visits[holding] if visit.completed_on}
        waiting = sorted((v for v in visits[holding] if not v.completed_on), key=_precedence)
        for trip in own:
            if trip.day in made:
                entries.append(_made(made[trip.day], trip, "Its result was reported"))
            elif visit := _planned_visit(trip, own, waiting, duties[holding]):
                waiting.remove(visit)
                entries.append(_made(visit, trip, "Made"))
            elif trip.day >= ledger.began_on and holding in holdings:
                number, species = numbers.new(holding), trip.records[0].species
                visit = Visit(
                    number,
                    holding,
                    holdings[holding].canton,
                    OUTSIDE,
                    species,
                    ledger.plan_from,
                    ledger.as_of,
                )
                visit = replace(visit, basic=bool(trip.restarts))
                entries.append(_made(visit, trip, "Made outside the plan"))
    return ledger.entering(entries)


def _precedence(visit: Visit) -> tuple[bool, date, int]:
    return not visit.is_open, visit.plan_from, GROUNDS.index(visit.ground)


def _planned_visit(
    trip: Trip, trips: list[Trip], waiting: list[Visit], duties: list[Duty]
) -> Visit | None:
    """By its number, or else the first that was planned by then and that the trip can have been."""
    waiting = [visit for visit in waiting if visit.planned_on <= trip.day]
    if not waiting:
        return None
    if numbered := [visit for visit in waiting if visit.visit_id in trip.visit_ids]:
        return numbered[0]
    met = [d for d in duties if d.state != "met" and meeting_trip(d, trips) is trip]

    def fits(visit: Visit) -> bool:
        stale = visit.dropped_on and trip.day >= visit.dropped_on + _OLD_SHEET
        if visit.ground in ADDITIONAL:
            owed = any(duty.ground == "due" or duty.state == "planned" for duty in met)
            return trip.day >= visit.plan_from and not (stale or owed or trip.kinds & _TARGETED)
        if visit.dropped_on:
            return not stale and any(duty.ground == visit.ground for duty in met)
        return any(duty.visit_id == visit.visit_id for duty in met)

    return next(filter(fits, waiting), None)


def _made(visit: Visit, trip: Trip, cause: str) -> Visit:
    return replace(
        visit,
        completed_on=trip.day,
        dropped_on=None,
        was_announced=trip.announced,
        violation=trip.violation,
        cause=cause,
    )
