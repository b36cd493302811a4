"""The visits that the rules demand, whatever the index says, and where each duty stands."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta

from features.window import add_months
from models.planning.decisions import withdrawing
from models.planning.intervals import Holding, intervals_of
from models.planning.ledger import BY_THE_OFFICE, Decision, Duty, Ledger, by_holding
from models.planning.matching import Trip, meeting_trip, trips_of
from models.planning.settings import PlanSettings

NOT_IN_HOLDINGS = "The holding is not in the table holdings"
_OLD_COMPLAINT_MONTHS = 24
_GRAVE = ("severe", "substantial")


@dataclass(frozen=True)
class Complaint:
    holding_id: str
    species: str | None
    received_on: date
    urgency: str
    note: str | None


def with_duties(
    ledger: Ledger,
    holdings: Mapping[str, Holding],
    complaints: list[Complaint],
    settings: PlanSettings,
) -> Ledger:
    """Each duty is met, withdrawn or later, or else unplanned until visits are chosen."""
    trips, decisions = trips_of(ledger, holdings, settings), by_holding(ledger.decisions)
    known = {duty.key: duty for duty in ledger.duties}
    reported = [*_complaints(complaints, ledger, settings), *_additions(ledger, settings)]
    on_record = [*_basic_visits(ledger, holdings, trips, settings), *_follow_ups(ledger, settings)]
    found = {duty.key: duty for duty in reported + on_record}
    made_on = {(v.holding_id, v.completed_on): v.visit_id for v in ledger.visits.values()}

    duties = []
    for key in sorted(known | found):
        duty, is_new = known.get(key) or found[key], key not in known
        holding = holdings.get(duty.holding_id)
        if duty.state == "met":
            duties.append(duty)
            continue
        if now := found.get(key):
            duty = replace(
                duty, due_on=now.due_on, severity=now.severity, note=now.note or duty.note
            )
        duty = replace(duty, canton=holding.canton if holding else duty.canton)
        if trip := meeting_trip(duty, trips[duty.holding_id]):
            visit_id = made_on.get((duty.holding_id, trip.day))
            duty = replace(duty, state="met", met_on=trip.day, visit_id=visit_id, reason=None)
        else:
            duty = _standing(
                duty, holding, key in found, decisions[duty.holding_id], ledger, settings
            )
        if not is_new or _is_worth_entering(duty, ledger):
            duties.append(duty)
    return replace(ledger, duties=duties)


def _is_worth_entering(duty: Duty, ledger: Ledger) -> bool:
    """Not what was settled before the first plan, or what has never been owed."""
    if duty.ground in ("complaint", "added"):
        return True
    if duty.met_on:
        return duty.met_on >= ledger.began_on
    removed = duty.reason is not None and duty.reason.startswith(BY_THE_OFFICE)
    return removed or (duty.state != "withdrawn" and duty.canton is not None)


def _standing(
    duty: Duty,
    holding: Holding | None,
    on_record: bool,
    decisions: list[Decision],
    ledger: Ledger,
    settings: PlanSettings,
) -> Duty:
    visit = ledger.visits.get(duty.visit_id or "")
    reason = _lapse(duty, holding, on_record, ledger, settings) if holding else None
    if not reason and (decision := withdrawing(duty, decisions, ledger)):
        reason = decision.cause
    if reason:
        return replace(duty, state="withdrawn", visit_id=None, reason=reason)
    if visit and ledger.assumes_made(visit):
        return duty
    in_plan = visit and visit.is_open and ledger.is_this_years(visit)
    if holding is None and (in_plan or duty.state == "withdrawn"):
        return duty  # a delivery that lacks the holding changes nothing
    if duty.ground == "follow_up" and duty.due_on >= ledger.plan_end:
        return replace(duty, state="later", visit_id=None, reason=None)
    return replace(
        duty, state="unplanned", visit_id=None, reason=None if holding else NOT_IN_HOLDINGS
    )


def _lapse(
    duty: Duty, holding: Holding, on_record: bool, ledger: Ledger, settings: PlanSettings
) -> str | None:
    """Why the rules no longer ask for it."""
    months = settings.follow_up_months
    if holding.closed:
        return "The holding has closed"
    if duty.ground == "added":
        return None
    if duty.ground == "complaint":
        too_old = duty.arose_on < add_months(
            min(duty.first_plan, ledger.as_of), -_OLD_COMPLAINT_MONTHS
        )
        return (
            f"It was over {_OLD_COMPLAINT_MONTHS} months old when first delivered"
            if too_old
            else None
        )
    if not holding.species or duty.species not in (None, *holding.species):
        return "The holding is no longer ranked for these animals"
    if duty.ground == "due":
        return None if on_record and duty.due_on < ledger.plan_end else "Its interval has changed"
    if not on_record:
        return "The violation is no longer on record"
    if duty.severity == "minor" and not settings.follow_up_minor:
        return "Follow-ups of minor violations are switched off"
    expired = not months or duty.arose_on < add_months(ledger.plan_from, -months)
    return (
        f"The violation is over {months} months old"
        if expired and duty.severity not in _GRAVE
        else None
    )


def _deadline(day: date, days: int) -> date:
    """365 days are a calendar year."""
    years, rest = divmod(days, 365)
    return add_months(day, 12 * years) + timedelta(rest)


def _complaints(
    complaints: list[Complaint], ledger: Ledger, settings: PlanSettings
) -> Iterator[Duty]:
    for one in complaints:
        due_on = _deadline(one.received_on, getattr(settings.complaint_days, one.urgency))
        about = one.holding_id, "complaint", one.species
        yield Duty(*about, one.received_on, due_on, ledger.plan_from, one.urgency, one.note)


def _additions(ledger: Ledger, settings: PlanSettings) -> Iterator[Duty]:
    for one in ledger.decisions:
        if one.action == "add":
            due_on = _deadline(one.decided_on, settings.added_days)
            yield Duty(one.holding_id, "added", None, one.decided_on, due_on, ledger.plan_from)


def _follow_ups(ledger: Ledger, settings: PlanSettings) -> Iterator[Duty]:
    for one in ledger.records:
        if one.violation:
            days = getattr(settings.follow_up_days, one.severity or "unknown")
            about, due_on = (
                (one.holding_id, "follow_up", one.species),
                _deadline(one.inspected_on, days),
            )
            yield Duty(*about, one.inspected_on, due_on, ledger.plan_from, one.severity)


def basic_clocks(
    ledger: Ledger,
    holdings: Mapping[str, Holding],
    trips: Mapping[str, list[Trip]],
    settings: PlanSettings,
) -> Iterator[tuple[Duty, int]]:
    """Each interval's next basic visit, and its length in years."""
    for holding in holdings.values():
        for species, years in intervals_of(holding, settings).items():
            visited = (trip.day for trip in trips[holding.holding_id] if species in trip.restarts)
            unvisited = max(ledger.records_from[holding.canton], holding.opened_on or date.min)
            since = max(visited, default=unvisited)
            about = holding.holding_id, "due", species
            yield Duty(*about, since, add_months(since, 12 * years), ledger.plan_from), years


def _basic_visits(
    ledger: Ledger,
    holdings: Mapping[str, Holding],
    trips: Mapping[str, list[Trip]],
    settings: PlanSettings,
) -> Iterator[Duty]:
    """A draft also has the one after a visit that it assumes made."""
    assumed = {
        duty.key
        for duty in ledger.duties
        if duty.visit_id and ledger.assumes_made(ledger.visits[duty.visit_id])
    }
    for duty, years in basic_clocks(ledger, holdings, trips, settings):
        yield duty
        if duty.key in assumed:
            since = max(duty.due_on, ledger.as_of)
            yield replace(duty, arose_on=since, due_on=add_months(since, 12 * years))
