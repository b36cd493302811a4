"""The visits on record: today's delivery, and whatever earlier ones had and it lacks."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from datetime import date, timedelta

from models.planning.ledger import Ledger, Record, by_holding

_CORRECTED_BY = timedelta(31)  # a visit that reappears this near its old day is the same visit
_STRAY_SHARE = 0.1  # a quarter with less than this share of the usual visits has only strays
_LEAST_OWN_RECORDS = 20
_QUARTER, _YEAR = timedelta(91), timedelta(365)

Moves = dict[tuple[str, date], date]  # holding and old day -> corrected day


def with_records(ledger: Ledger, delivered: list[Record]) -> Ledger:
    old, new = ({_key(r): r for r in records} for records in (ledger.records, delivered))
    fresh = by_holding(record for key, record in new.items() if key not in old)
    moves: Moves = {}
    for key, record in old.items():
        if key in new:
            new[key] = _with_known_result(new[key], record)
        elif twin := next((r for r in fresh[record.holding_id] if _is_same(r, record)), None):
            moves[record.holding_id, record.inspected_on] = twin.inspected_on
        else:
            new[key] = record
    return _with_corrected_days(replace(ledger, records=[new[key] for key in sorted(new)]), moves)


def _key(record: Record) -> tuple[str, date, str]:
    return record.holding_id, record.inspected_on, record.species


def _with_known_result(new: Record, old: Record) -> Record:
    """A result can be corrected, but not be forgotten."""
    violation = old.violation if new.violation is None else new.violation
    severity = (new.severity or old.severity) if violation else None
    return replace(new, violation=violation, severity=severity)


def _is_same(new: Record, old: Record) -> bool:
    alike = (new.species, new.kinds, new.violation) == (old.species, old.kinds, old.violation)
    return alike and abs(new.inspected_on - old.inspected_on) <= _CORRECTED_BY


def _with_corrected_days(ledger: Ledger, moves: Moves) -> Ledger:
    duties = []
    for duty in ledger.duties:
        if duty.met_on and (day := moves.get((duty.holding_id, duty.met_on))):
            duty = replace(duty, met_on=day)
        day = moves.get((duty.holding_id, duty.arose_on))
        from_visit = duty.ground in ("follow_up", "due")
        duties.append(replace(duty, arose_on=day) if day and from_visit else duty)
    return replace(ledger, duties=duties).entering(
        replace(visit, completed_on=day, cause="The day of the visit was corrected")
        for visit in ledger.visits.values()
        if visit.completed_on and (day := moves.get((visit.holding_id, visit.completed_on)))
    )


def start_of_records(
    ledger: Ledger, cantons: Mapping[str, str], stated: date | None
) -> dict[str, date]:
    """By canton, the day from which the interval of a holding with no basic visit runs.

    Neither a gap nor a rise in the number of visits moves it, and no later run moves it forward.
    """
    days = defaultdict(list)
    for record in ledger.records:
        days[cantons.get(record.holding_id)].append(record.inspected_on)
    overall = _first_usual_day([day for own in days.values() for day in own]) or ledger.as_of
    starts = dict(ledger.records_from)
    for canton in set(cantons.values()):
        own = _first_usual_day(days[canton]) if len(days[canton]) >= _LEAST_OWN_RECORDS else None
        start = own if own and own > overall + _YEAR else overall
        starts[canton] = stated or min(start, starts.get(canton, start))
    return dict(sorted(starts.items()))


def _first_usual_day(days: list[date]) -> date | None:
    days = sorted(days)

    def visits_within(span: timedelta) -> list[int]:
        return [bisect_left(days, day + span) - before for before, day in enumerate(days)]

    usual = max(visits_within(_YEAR), default=0) / 4
    quarters = zip(days, visits_within(_QUARTER), strict=True)
    return next((day for day, visits in quarters if visits >= _STRAY_SHARE * usual), None)
