"""Which open visits leave the plan whatever the capacity, and why."""

from collections.abc import Iterator

import pandas as pd

from models.planning.decisions import removal_in_force
from models.planning.intervals import Holding
from models.planning.ledger import ADDITIONAL, Duty, Ledger, Visit, by_holding
from models.planning.owed import Owed
from models.planning.settings import PlanSettings
from models.planning.windows import season_of


def barred_holdings(ledger: Ledger, owed: list[Owed]) -> dict[str, str]:
    """Those that get no risk or random visit, and why."""
    barred = {one.visit.holding_id: "The holding is now owed a visit" for one in owed}
    for visit in ledger.visits.values():
        if visit.completed_on and ledger.is_this_years(visit):
            barred[visit.holding_id] = "The holding has had another visit"
    for holding, decisions in by_holding(ledger.decisions).items():
        if removal := removal_in_force(decisions, ledger):
            barred[holding] = removal.cause
    return barred


def out_of_season(
    ledger: Ledger, holdings: dict[str, Holding], settings: PlanSettings
) -> dict[str, str]:
    """Holdings whose season is over, but for those with a visit whose report may yet come."""
    months = {day.month for day in pd.date_range(*ledger.days_ahead)}
    waiting = {visit.holding_id for visit in ledger.visits.values() if visit.is_open}
    return {
        key: "Its season is over"
        for key, holding in holdings.items()
        if months.isdisjoint(season_of(holding, None, settings)) and key not in waiting
    }


def needless_visits(
    ledger: Ledger, owed: list[Owed], holdings: dict[str, Holding], barred: dict[str, str]
) -> Iterator[Visit]:
    needed = {one.visit.visit_id for one in owed}
    needed |= {str(duty.visit_id) for duty in ledger.duties if duty.state == "planned"}
    duties = by_holding(ledger.duties)
    for visit in ledger.visits.values():
        if not visit.is_open or visit.visit_id in needed:
            continue
        if visit.ground not in ADDITIONAL:
            yield visit.dropped(ledger.as_of, _without_duty(visit, duties[visit.holding_id]))
        elif visit.plan_from != ledger.plan_from:
            if not ledger.assumes_made(visit):
                yield visit.dropped(ledger.as_of, "Its plan year has ended")
        elif cause := _change_of(holdings.get(visit.holding_id), visit) or barred.get(
            visit.holding_id
        ):
            yield visit.dropped(ledger.as_of, cause)


def _without_duty(visit: Visit, duties: list[Duty]) -> str:
    same_ground = [duty for duty in duties if duty.ground == visit.ground]
    last = max(same_ground, key=lambda duty: duty.arose_on, default=None)
    if last and last.state == "later":
        return "The follow-up is now owed in a later plan year"
    return (last and last.reason) or "Another visit meets its duty"


def _change_of(holding: Holding | None, visit: Visit) -> str | None:
    if holding is None:  # a delivery that lacks the holding changes nothing
        return None
    if not holding.species:
        return "The holding has closed" if holding.closed else "The holding is no longer ranked"
    return "The holding is now in another canton" if holding.canton != visit.canton else None
