"""What a plan asks for and should find, and what earlier plans did find."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import reduce
from operator import add

import numpy as np
import pandas as pd

from features.snapshot import is_among
from features.window import add_months
from models.evaluation.metrics import Estimate, difference_of, proportion
from models.planning.announcing import as_made, lacking
from models.planning.ledger import ADDITIONAL, GROUNDS, OUTSIDE, Ledger, Visit, by_holding
from models.planning.selection import reserve_left
from models.planning.settings import PlanSettings

_LEAST_VISITS = 10


@dataclass(frozen=True)
class CantonPlan:
    canton: str
    holdings: int
    capacity: int
    visits: int
    by_ground: Counter[str]
    completed: int
    outside: int  # visits made outside the plan
    reserve: int
    shortfall: int
    counted: int  # the visits whose announcement is known, those outside the plan included
    unannounced: int
    lacking: int  # further unannounced visits that the legal shares call for
    with_risk: int
    expected: float
    expected_without: float


@dataclass(frozen=True)
class Outcome:
    ground: str
    planned: int
    made: int
    violations: int
    found: Estimate  # among the visits with a known result


@dataclass(frozen=True)
class Outcomes:
    years: list[str]
    grounds: list[Outcome]
    difference: Estimate | None  # risk minus random


@dataclass(frozen=True)
class Repeat:
    holding_id: str
    canton: str
    plans: int
    made: int
    violations: int


def summarise_plan(ledger: Ledger, farms: pd.DataFrame, settings: PlanSettings) -> list[CantonPlan]:
    """`farms` is from `candidates`.

    Without the index, the same owed visits are made and the others fall on average holdings.
    Holdings ranked by a rule have no risk, and count in neither expectation.
    """
    by_canton = defaultdict(list)
    for visit in filter(ledger.is_this_years, ledger.visits.values()):
        by_canton[visit.canton].append(visit)
    unplanned = [duty for duty in ledger.duties if duty.state == "unplanned"]
    shortfall = Counter(duty.canton or "" for duty in unplanned)
    owed = {duty.holding_id for duty in ledger.duties if duty.state in ("planned", "unplanned")}
    average = farms[~is_among(farms.index, owed)].groupby("canton")["risk"].mean().fillna(0)
    sizes = farms["canton"].value_counts()
    rows = []
    for canton in sorted({*ledger.capacity.by_canton, *by_canton, *shortfall}):
        everything = by_canton[canton]
        visits, counted = [v for v in everything if v.ground != OUTSIDE], as_made(everything)
        risk = farms["risk"].reindex([visit.holding_id for visit in visits]).to_numpy()
        chosen = np.array([visit.ground in ADDITIONAL for visit in visits], bool) & ~np.isnan(risk)
        capacity = ledger.capacity.by_canton.get(canton, 0)
        reserve = min(reserve_left(ledger, canton, visits, settings), capacity - len(everything))
        row = CantonPlan(
            canton,
            holdings=int(sizes.get(canton, 0)),
            capacity=capacity,
            visits=len(visits),
            by_ground=Counter(visit.ground for visit in visits),
            completed=sum(not visit.is_open for visit in visits),
            outside=len(everything) - len(visits),
            reserve=max(reserve, 0),
            shortfall=shortfall[canton],
            counted=len(counted),
            unannounced=sum(not visit.announced for visit in counted),
            lacking=lacking(counted, settings),
            with_risk=int((~np.isnan(risk)).sum()),
            expected=float(np.nansum(risk)),
            expected_without=float(np.nansum(np.where(chosen, average.get(canton, 0), risk))),
        )
        rows.append(row)
    return rows


def total_of(cantons: list[CantonPlan]) -> CantonPlan:
    columns = zip(*(vars(row).values() for row in cantons), strict=True)
    return replace(CantonPlan(*(reduce(add, column) for column in columns)), canton="")


def outcomes_by_ground(ledger: Ledger) -> Outcomes:
    """Violations found on each ground, pooled over the plan years that have begun."""
    visits = [v for v in _standing(ledger) if v.plan_from <= ledger.as_of]
    rows = {}
    for ground in (*GROUNDS, OUTSIDE):
        own = [visit for visit in visits if visit.ground == ground]
        if made := [visit for visit in own if visit.completed_on]:
            results = pd.Series([v.violation for v in made if v.violation is not None], dtype=bool)
            planned = 0 if ground == OUTSIDE else len(own)
            rows[ground] = Outcome(
                ground, planned, len(made), int(results.sum()), proportion(results)
            )
    known = Counter(visit.ground for visit in visits if visit.violation is not None)
    comparable = min(known[ground] for ground in ADDITIONAL) >= _LEAST_VISITS
    return Outcomes(
        sorted({str(visit.plan_from) for visit in visits if visit.completed_on}),
        list(rows.values()),
        difference_of(rows["risk"].found, rows["random"].found) if comparable else None,
    )


def picked_again(ledger: Ledger) -> list[Repeat]:
    """Holdings with a `risk` visit in this plan and in an earlier one."""
    picks = by_holding(visit for visit in _standing(ledger) if visit.ground == "risk")
    repeats = [
        Repeat(
            holding,
            own[-1].canton,
            len(own),
            sum(bool(visit.completed_on) for visit in own),
            sum(bool(visit.violation) for visit in own),
        )
        for holding, own in sorted(picks.items())
        if len(own) > 1 and own[-1].plan_from == ledger.plan_from
    ]
    return sorted(repeats, key=lambda repeat: -repeat.plans)


def _standing(ledger: Ledger) -> list[Visit]:
    """All visits but those that were dropped within their plan year."""
    visits = ledger.visits.values()
    return [v for v in visits if not v.dropped_on or v.dropped_on >= add_months(v.plan_from, 12)]
