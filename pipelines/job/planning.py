"""The planning steps: match the reported visits, find the duties, and plan the year."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from functools import partial

import pandas as pd

from features.farm.measures import places
from features.inspections.measures import known_visits, recover_grounds
from features.snapshot import Snapshot
from models.assessment import Assessment
from models.planning.comparison import plan_figures, side_by_side
from models.planning.decisions import Override
from models.planning.duties import Complaint
from models.planning.intervals import Holding
from models.planning.ledger import Duty, Ledger, Record, Visit
from models.planning.notices import plan_notices
from models.planning.outlook import Outlook, outlook_of
from models.planning.rows import from_frame, to_frame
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
from models.planning.tours.capacity import visits_that_days_hold, within_the_days
from models.planning.tours.field import Field
from models.planning.tours.summary import Tours, summarise_tours
from models.planning.urgency import candidates
from models.planning.views import changes_since, plan_of
from models.planning.year import (
    open_ledger,
    share_chosen,
    take_duties,
    take_reports,
    with_capacity_of_days,
)
from outputs.stored.run import StoredRun
from pipelines.job.delivery import Delivery
from pipelines.job.fieldwork import field_of
from pipelines.job.inputs import Inputs
from pipelines.job.request import Request
from pipelines.settings import Settings
from pipelines.workers import shared_map
from registries.errors import UserError
from registries.extracts.loading import Extracts

_VISITS_PER_WORKER = 600  # about the work that pays for starting one
_BY_CHANCE = 0.05  # the share of holdings that two offices may have numbered alike


@dataclass(frozen=True)
class Reports:
    ledger: Ledger
    visits: pd.DataFrame  # as they were recorded


@dataclass(frozen=True)
class Duties:
    ledger: Ledger
    holdings: dict[str, Holding]
    field: Field
    capacity_share: float  # that the lists choose


@dataclass(frozen=True)
class Since:
    """What the report says about the previous run."""

    as_of: date
    changes: pd.DataFrame
    figures: dict[str, tuple[float, float]]  # before and now
    outcomes: Outcomes
    again: list[Repeat]


@dataclass(frozen=True)
class Planned:
    ledger: Ledger
    visits: pd.DataFrame
    duties: pd.DataFrame
    summary: list[CantonPlan]
    tours: Tours
    outlook: Outlook
    notices: list[str]
    since: Since | None

    @property
    def shortfall(self) -> int:
        return sum(row.shortfall for row in self.summary)


def match_reports(
    delivery: Delivery, request: Request, settings: Settings, previous: StoredRun | None
) -> Reports:
    """Also gives the inspections the grounds that the ledger knows, for the labels."""
    extracts, as_of = delivery.extracts, delivery.as_of
    holdings = holdings_of(places(extracts), as_of, {})
    if previous:
        _require_following(previous, as_of, holdings)
    visits = known_visits(extracts, as_of)
    ledger = open_ledger(previous.ledger if previous else None, as_of, request.plan_from)
    stated = settings.input.mapping("inspections").coverage_start
    delivered = from_frame(Record, as_recorded(visits, extracts))
    ledger = take_reports(ledger, delivered, holdings, stated, settings.plan, settings.seed)
    recover_grounds(extracts, grounds_of(ledger))
    return Reports(ledger, visits)


def as_recorded(visits: pd.DataFrame, extracts: Extracts) -> pd.DataFrame:
    """Features take a visit as announced unless told otherwise. The law's shares must not."""
    return visits if extracts.has("inspections", "announced") else visits.assign(announced=None)


def grounds_of(ledger: Ledger) -> pd.DataFrame:
    made = to_frame(Visit, (visit for visit in ledger.visits.values() if visit.completed_on))
    return made[["holding_id", "completed_on", "ground"]]


def _require_following(previous: StoredRun, as_of: date, holdings: dict[str, Holding]) -> None:
    if previous.manifest.as_of > as_of:
        raise UserError(
            f"The previous run is as of {previous.manifest.as_of}, later than this one "
            f"({as_of}). Are these older extracts?"
        )
    earlier = set(previous.table("scores.parquet")["holding_id"])
    if len(earlier & holdings.keys()) <= _BY_CHANCE * min(len(earlier), len(holdings)):
        raise UserError(
            "The previous run has next to no holding in common with these extracts. Is it another "
            "office's, or was it made with another key for the pseudonyms?"
        )


def find_duties(reports: Reports, inputs: Inputs, settings: Settings) -> Duties:
    holdings = holdings_of(inputs.places, inputs.as_of, inputs.snapshots)
    overrides = from_frame(Override, inputs.overrides)
    complaints = from_frame(Complaint, inputs.complaints)
    ledger = take_duties(reports.ledger, holdings, overrides, complaints, settings.plan)
    field = field_of(inputs, holdings, reports.visits, ledger, settings)
    ledger = with_capacity_of_days(ledger, visits_that_days_hold(ledger, field))
    return Duties(ledger, holdings, field, share_chosen(ledger, holdings, settings.plan))


def holdings_of(
    listed: pd.DataFrame, as_of: date, snapshots: dict[str, Snapshot]
) -> dict[str, Holding]:
    species, units = defaultdict(list), dict[str, float]()
    for name, snapshot in snapshots.items():
        units |= snapshot.feature("livestock_units").dropna().to_dict()
        for holding in snapshot.holding_ids.tolist():
            species[holding].append(name)
    listed = listed.reset_index()
    listed = listed.assign(
        closed=listed["closed_on"] < pd.Timestamp(as_of),
        livestock_units=listed["holding_id"].map(units).astype(float),
        species=[species[holding] for holding in listed["holding_id"].tolist()],
    )
    return {holding.holding_id: holding for holding in from_frame(Holding, listed)}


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
    since = _since(previous, ledger, farms, settings) if previous else None
    tested = sum(_tested_violations(part) for part in species)
    outlook = outlook_of(ledger, duties.holdings, ordered, tested, settings.plan)
    unseen = int((inputs.complaints["received_on"] >= pd.Timestamp(inputs.as_of)).sum())
    notices = plan_notices(ledger, duties.holdings, summary, unseen, settings.plan)
    tours, tables = summarise_tours(ledger), (plan_of(ledger), to_frame(Duty, ledger.duties))
    return Planned(ledger, *tables, summary, tours, outlook, notices + tours.notices, since)


def _since(previous: StoredRun, ledger: Ledger, farms: pd.DataFrame, settings: Settings) -> Since:
    earlier, scores = previous.ledger, previous.table("scores.parquet")
    return Since(
        previous.manifest.as_of,
        changes_since(earlier, ledger, scores, farms, settings.tours.fixed),
        side_by_side(plan_figures(earlier, scores), plan_figures(ledger, farms)),
        outcomes_by_ground(ledger),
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
