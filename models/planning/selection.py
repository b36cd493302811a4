"""Choose each canton's visits for the rest of the plan year."""

import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace

import pandas as pd

from models.planning.additional import Pool, fit_additional
from models.planning.announcing import announce, lacking
from models.planning.dropping import barred_holdings, needless_visits, out_of_season
from models.planning.intervals import Holding
from models.planning.ledger import ADDITIONAL, OUTSIDE, Duty, Ledger, Visit
from models.planning.numbers import VisitNumbers
from models.planning.owed import Owed, owed_visits
from models.planning.settings import PlanSettings

NO_CAPACITY = "No capacity is left"


@dataclass(frozen=True)
class _Claims:
    """On one canton's capacity."""

    settled: list[Visit] = field(default_factory=list)  # made, or at a holding that is not listed
    owed: list[Owed] = field(default_factory=list)
    additional: list[Visit] = field(default_factory=list)  # open ones
    free: dict[str, str] = field(default_factory=dict)  # holding -> species, most urgent first
    by_lot_only: set[str] = field(default_factory=set)


def plan_visits(
    ledger: Ledger,
    holdings: dict[str, Holding],
    farms: pd.DataFrame,
    settings: PlanSettings,
    seed: int,
    fixed: Collection[str] = (),
) -> Ledger:
    """`farms` is from `candidates`. The ledger has its duties and its capacity.

    The visits in `fixed` have a day in the coming weeks, and are the last to make way.
    """
    species, numbers = farms["species"].to_dict(), VisitNumbers(ledger, seed)
    places = {holding: place for place, holding in enumerate(species)}
    owed = owed_visits(ledger, holdings, species, numbers, settings)
    owed.sort(key=lambda one: (one.priority, not one.was_open, places.get(one.visit.holding_id, 0)))
    barred = out_of_season(ledger, holdings, settings) | barred_holdings(ledger, owed)
    ledger = ledger.entering(needless_visits(ledger, owed, holdings, barred))

    claims: dict[str, _Claims] = defaultdict(_Claims)
    for one in owed:
        claims[one.visit.canton].owed.append(one)
    continued = {one.visit.visit_id for one in owed}
    for visit in ledger.visits.values():
        if ledger.is_this_years(visit) and visit.visit_id not in continued:
            movable = visit.is_open and visit.ground in ADDITIONAL and visit.holding_id in species
            own = claims[visit.canton]
            (own.additional if movable else own.settled).append(visit)
    for holding, name in species.items():
        if holding not in barred:
            claims[holdings[holding].canton].free[holding] = name
    for holding in farms.index[~farms["chooses"]]:
        claims[holdings[holding].canton].by_lot_only.add(holding)

    ledger = ledger.entering(
        visit
        for canton in sorted(claims)
        for visit in _plan_canton(canton, claims[canton], ledger, numbers, settings, seed, fixed)
    )
    return replace(ledger, duties=_with_their_visits(ledger, owed))


def reserve_left(ledger: Ledger, canton: str, visits: list[Visit], settings: PlanSettings) -> int:
    """Complaints use the reserve up, and what they leave is released as the year passes."""
    reserve = round(settings.reserve_share * ledger.capacity.by_canton.get(canton, 0))
    used = sum(visit.ground == "complaint" for visit in visits)
    ahead = min((ledger.plan_end - ledger.as_of) / (ledger.plan_end - ledger.plan_from), 1)
    return max(min(reserve - used, math.ceil(reserve * ahead)), 0)


def _plan_canton(
    canton: str,
    claims: _Claims,
    ledger: Ledger,
    numbers: VisitNumbers,
    settings: PlanSettings,
    seed: int,
    fixed: Collection[str],
) -> list[Visit]:
    room = ledger.capacity.by_canton.get(canton, 0) - len(claims.settled)
    chosen, cut = _choose(claims, room, settings)
    room -= len(chosen) + reserve_left(
        ledger, canton, claims.settled + [o.visit for o in chosen], settings
    )
    pool = Pool(
        canton, claims.free, claims.by_lot_only, ledger, numbers, settings.random_share, seed
    )
    additional = fit_additional(claims.additional, max(room, 0), pool, fixed)

    undecided = [one.visit for one in chosen if one.may_be_announced]
    decided = [one.visit for one in chosen if not one.may_be_announced]
    others = claims.settled + decided + [visit for visit in additional if visit.is_open]
    left_out = (ledger.visits[one.visit.visit_id] for one in cut if one.was_open)
    return [
        *decided,
        *announce(undecided, others, settings, seed),
        *additional,
        *(visit.dropped(ledger.as_of, NO_CAPACITY) for visit in left_out),
    ]


def _choose(claims: _Claims, room: int, settings: PlanSettings) -> tuple[list[Owed], list[Owed]]:
    """Where too few unannounced visits would be left, announced ones make way for them."""
    count = max(room, sum(one.is_forced for one in claims.owed))
    chosen, cut = claims.owed[:count], claims.owed[count:]
    planned = [visit for visit in claims.settled if visit.ground != OUTSIDE]
    short = lacking(planned + [one.visit for one in chosen], settings)
    leaving = [at for at, one in enumerate(chosen) if one.visit.announced][::-1][:short]
    entering = [at for at, one in enumerate(cut) if one.visit.basic and not one.visit.announced]
    for out, back in zip(leaving, entering, strict=False):
        chosen[out], cut[back] = cut[back], chosen[out]
    return chosen, cut


def _with_their_visits(ledger: Ledger, owed: list[Owed]) -> list[Duty]:
    duties = {duty.key: duty for duty in ledger.duties}
    for one in owed:
        visit = ledger.visits.get(one.visit.visit_id)
        for duty in one.duties:
            if visit and visit.is_open:
                duties[duty.key] = replace(duty, state="planned", visit_id=visit.visit_id)
            else:
                duties[duty.key] = replace(duty, reason=NO_CAPACITY)
    return list(duties.values())
