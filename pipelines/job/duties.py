"""The steps before any ranking: match the reported visits, and find the duties."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

import pandas as pd

from features.farm.measures import places
from features.inspections.measures import known_visits, recover_grounds
from features.snapshot import Snapshot
from models.planning.decisions import Override
from models.planning.duties import Complaint
from models.planning.intervals import Holding
from models.planning.ledger import Ledger, Record, Visit
from models.planning.rows import from_frame, to_frame
from models.planning.tours.capacity import visits_that_days_hold
from models.planning.tours.field import Field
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
from registries.errors import UserError
from registries.extracts.loaded import Extracts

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
