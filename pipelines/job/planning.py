"""The step that plans the year: choose the visits, book them, and sum the plan up."""

from dataclasses import dataclass
from datetime import date
from functools import partial

import pandas as pd

from models.assessment import Assessment
from models.planning.comparison import plan_figures, side_by_side
from models.planning.ledger import Duty, Ledger
from models.planning.notices import plan_notices
from models.planning.outlook import Outlook, outlook_of
from models.planning.rows import to_frame
from models.planning.selection import plan_visits
from models.planning.summary import (
    CantonPlan,
    Outcomes,
    Repeat,
    outcomes_by_ground,
    picked_again,
    summarise_plan,
)
from models.planning.tours.booking import book_visits
from models.planning.tours.capacity import within_the_days
from models.planning.tours.summary import Tours, summarise_tours
from models.planning.urgency import candidates
from models.planning.views import changes_since, plan_of
from outputs.stored.run import StoredRun
from pipelines.job.duties import Duties
from pipelines.job.inputs import Inputs
from pipelines.settings import Settings
from pipelines.workers import shared_map

_VISITS_PER_WORKER = 600  # about the work that pays for starting one


@dataclass(frozen=True)
class Since:
    """What the report says about the previous run."""

    as_of: date
    changes: pd.DataFrame
    figures: dict[str, tuple[float, float]]  # before and now
    again: list[Repeat]


@dataclass(frozen=True)
class Planned:
    ledger: Ledger
    visits: pd.DataFrame
    duties: pd.DataFrame
    summary: list[CantonPlan]
    outcomes: Outcomes
    tours: Tours
    outlook: Outlook
    notices: list[str]
    since: Since | None

    @property
    def shortfall(self) -> int:
        return sum(row.shortfall for row in self.summary)


def plan_year(
    species: list[Assessment],
    duties: Duties,
    inputs: Inputs,
    settings: Settings,
    previous: StoredRun | None,
) -> Planned:
    farms = pd.concat([part.farms for part in species], ignore_index=True)
    ordered = candidates(farms)
    ledger = choose_and_book(duties, ordered, settings)
    summary = summarise_plan(ledger, ordered, settings.plan)
    outcomes = outcomes_by_ground(ledger)
    since = _since(previous, ledger, farms, settings) if previous else None
    tested = sum(_tested_violations(part) for part in species)
    outlook = outlook_of(ledger, duties.holdings, ordered, tested, settings.plan)
    unseen = int((inputs.complaints["received_on"] >= pd.Timestamp(inputs.as_of)).sum())
    notices = plan_notices(ledger, duties.holdings, summary, unseen, settings.plan)
    tours = summarise_tours(ledger)
    return Planned(
        ledger,
        plan_of(ledger),
        to_frame(Duty, ledger.duties),
        summary,
        outcomes,
        tours,
        outlook,
        notices + tours.notices,
        since,
    )


def _since(previous: StoredRun, ledger: Ledger, farms: pd.DataFrame, settings: Settings) -> Since:
    earlier, scores = previous.ledger, previous.table("scores.parquet")
    return Since(
        previous.manifest.as_of,
        changes_since(earlier, ledger, scores, farms, settings.tours.fixed),
        side_by_side(plan_figures(earlier, scores), plan_figures(ledger, farms)),
        picked_again(ledger),
    )


def _tested_violations(part: Assessment) -> int:
    """In the two highest bands of risk, which are the backtest's top tenth."""
    return sum(
        round(band.visits * band.found.value) for band in part.model.evidence.calibration[-2:]
    )


def choose_and_book(duties: Duties, farms: pd.DataFrame, settings: Settings) -> Ledger:
    """`farms` is from `candidates`."""
    fixed = {booking.visit_id for booking in duties.ledger.coming_bookings(settings.tours.fixed)}
    ledger = plan_visits(duties.ledger, duties.holdings, farms, settings.plan, settings.seed, fixed)
    cantons = {inspector.canton for inspector in duties.field.inspectors}
    routed = sum(len(ledger.open_by_canton.get(canton, [])) for canton in cantons)
    workers = min(settings.machine.thread_count, routed // _VISITS_PER_WORKER, len(cantons))
    each = partial(shared_map, workers, what="Cantons")
    booked = book_visits(ledger, duties.field, farms.index, settings.seed, each)
    return within_the_days(booked, len(duties.ledger.entries), duties.field)
