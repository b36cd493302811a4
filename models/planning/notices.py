"""What the planner must know of a plan, in sentences that name no holding."""

from datetime import timedelta

from features.window import add_months
from models.planning.intervals import Holding
from models.planning.ledger import Ledger
from models.planning.settings import PlanSettings
from models.planning.summary import CantonPlan

_FIRST_VISITS = timedelta(31)  # records start with the first visit, a little after the extract does


def plan_notices(
    ledger: Ledger,
    holdings: dict[str, Holding],
    summary: list[CantonPlan],
    later_complaints: int,
    settings: PlanSettings,
) -> list[str]:
    notices = []
    if shortfall := sum(row.shortfall for row in summary):
        visits = "visit is" if shortfall == 1 else "visits are"
        notices.append(f"Shortfall: {shortfall:,} owed {visits} not in the plan.")
    if later_complaints:
        notices.append(
            f"Complaints received on or after {ledger.as_of} are not in this plan: "
            f"{later_complaints:,}. Give a later --as-of to include them."
        )
    open_visits = [visit for visit in ledger.visits.values() if visit.is_open]
    if missing := sum(visit.holding_id not in holdings for visit in open_visits):
        notices.append(
            f"Open visits whose holding is missing from this delivery: {missing:,}. They stay "
            "in the plan. If a holding is gone for good, remove it by an override."
        )
    if assumed := sum(map(ledger.assumes_made, open_visits)):
        notices.append(
            f"This draft assumes that the current plan's open visits are made: {assumed:,}."
        )
    if short := [f"{row.canton} by {row.lacking}" for row in summary if row.lacking]:
        notices.append(
            f"Unannounced visits fall short of the legal shares in {', '.join(short)}. No run "
            "changes an announcement; the override `unannounce` does."
        )
    whole_interval = add_months(ledger.as_of, -12 * settings.interval_years) + _FIRST_VISITS
    if young := [canton for canton, day in ledger.records_from.items() if day > whole_interval]:
        notices.append(
            f"The inspections of {', '.join(young)} go back less than {settings.interval_years} "
            "years, so the number of basic visits due is a lower bound."
        )
    return notices
