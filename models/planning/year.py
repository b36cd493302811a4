"""Carry the ledger from one run to the next: its plan year, its records and its duties."""

from collections import Counter
from dataclasses import replace
from datetime import date

import pandas as pd

from features.window import add_months
from models.planning.capacity import share_capacity
from models.planning.decisions import Override, with_decisions
from models.planning.duties import Complaint, with_duties
from models.planning.intervals import Holding
from models.planning.ledger import ADDITIONAL, Capacity, Ledger, Record
from models.planning.matching import match_visits
from models.planning.numbers import VisitNumbers
from models.planning.owed import owed_visits
from models.planning.records import start_of_records, with_records
from models.planning.settings import PlanSettings

_ANNIVERSARY_MONTHS = 3  # a new plan that starts this soon after the last one's end joins on to it


def open_ledger(earlier: Ledger | None, as_of: date, plan_from: date | None) -> Ledger:
    if earlier is None:
        return Ledger(as_of, plan_from or as_of, plan_from or as_of)
    if plan_from is None and as_of < earlier.plan_end:
        plan_from = earlier.plan_from
    elif plan_from is None:
        in_time = as_of < add_months(earlier.plan_end, _ANNIVERSARY_MONTHS)
        plan_from = earlier.plan_end if in_time else as_of
    capacity = earlier.capacity if plan_from == earlier.plan_from else Capacity()
    if earlier.as_of < earlier.plan_from:  # a draft's shares rest on visits that it assumed made
        capacity = replace(capacity, by_canton={})
    began_on = min(earlier.began_on, plan_from)
    return replace(earlier, as_of=as_of, plan_from=plan_from, began_on=began_on, capacity=capacity)


def take_records(
    ledger: Ledger, delivered: list[Record], holdings: dict[str, Holding], stated_start: date | None
) -> Ledger:
    ledger = with_records(ledger, delivered)
    cantons = {key: holding.canton for key, holding in holdings.items()}
    return replace(ledger, records_from=start_of_records(ledger, cantons, stated_start))


def take_reports(
    ledger: Ledger,
    delivered: list[Record],
    holdings: dict[str, Holding],
    stated_start: date | None,
    settings: PlanSettings,
    seed: int,
) -> Ledger:
    ledger = take_records(ledger, delivered, holdings, stated_start)
    return match_visits(ledger, holdings, settings, seed)


def take_duties(
    ledger: Ledger,
    holdings: dict[str, Holding],
    overrides: list[Override],
    complaints: list[Complaint],
    settings: PlanSettings,
) -> Ledger:
    ledger = with_decisions(ledger, overrides, holdings)
    known = [complaint for complaint in complaints if complaint.received_on < ledger.as_of]
    return _with_capacity(with_duties(ledger, holdings, known, settings), holdings, settings)


def _with_capacity(ledger: Ledger, holdings: dict[str, Holding], settings: PlanSettings) -> Ledger:
    """A plan year keeps its capacity until the office changes it.

    A canton that is missing from a delivery keeps its share, and one that joins gets its own.
    """
    before = ledger.capacity
    asked = before.asked if settings.capacity is None else settings.capacity
    now = Capacity({}, asked, settings.canton_capacity, settings.extra_share)
    sizes = pd.Series(
        Counter(h.canton for h in holdings.values() if h.species), dtype=int
    ).sort_index()
    absent = {canton: n for canton, n in before.by_canton.items() if canton not in sizes}
    joined = any(canton not in before.by_canton for canton in sizes.index)
    unchanged = now == replace(before, by_canton={}) and bool(before.by_canton)
    keeps = unchanged and not (joined and settings.capacity is not None)

    total = None if keeps or asked is None else max(asked - sum(absent.values()), 0)
    fixed = {canton: n for canton, n in settings.canton_capacity.items() if canton not in absent}
    rules = replace(settings, capacity=total, canton_capacity=fixed)
    shares = share_capacity(sizes, _committed(ledger, holdings, settings), rules).to_dict() | absent
    shares |= before.by_canton if keeps else {}
    return replace(ledger, capacity=replace(now, by_canton=dict(sorted(shares.items()))))


def share_chosen(ledger: Ledger, holdings: dict[str, Holding], settings: PlanSettings) -> float:
    """Of the ranked holdings that are owed no visit, the share that the lists get to choose."""
    committed = _committed(ledger, holdings, settings)
    ranked = sum(bool(holding.species) for holding in holdings.values())
    free = sum(max(n - committed.get(c, 0), 0) for c, n in ledger.capacity.by_canton.items())
    return float(min((1 - settings.random_share) * free / max(ranked - committed.sum(), 1), 1))


def with_capacity_of_days(ledger: Ledger, visits_ahead: dict[str, int]) -> Ledger:
    """Where the office names no capacity: the visits made, and those that the days left hold."""
    visits = ledger.visits.values()
    made = Counter(v.canton for v in visits if v.completed_on and ledger.is_this_years(v))
    shares = {c: made[c] + n for c, n in visits_ahead.items() if ledger.capacity.follows_days(c)}
    capacity = replace(ledger.capacity, by_canton=ledger.capacity.by_canton | shares)
    return replace(ledger, capacity=capacity)


def _committed(ledger: Ledger, holdings: dict[str, Holding], settings: PlanSettings) -> pd.Series:
    """By canton, the visits that are owed, or were made on other grounds than risk and lot."""
    made = [v for v in ledger.visits.values() if v.completed_on and ledger.is_this_years(v)]
    owed = [
        one.visit for one in owed_visits(ledger, holdings, {}, VisitNumbers(ledger, 0), settings)
    ]
    return pd.Series(
        Counter(v.canton for v in made + owed if v.ground not in ADDITIONAL), dtype=int
    )
