"""Plan the year, following on from the previous run if there is one."""

from dataclasses import dataclass

import pandas as pd

from models.assessment import Assessment
from models.planning.basis import EarlierPlan, extend_ledger, make_basis
from models.planning.changes import list_changes
from models.planning.summary import outcomes_by_ground, picked_again, summarise_plan
from models.planning.visits import PlanBasis, candidates, plan_visits
from models.settings import PlanSettings
from outputs.stored.run import LEDGER, StoredRun
from pipelines.job.inputs import Inputs
from pipelines.job.request import Request
from pipelines.settings import Settings
from registries.errors import UserError


@dataclass(frozen=True)
class Planned:
    visits: pd.DataFrame
    ledger: pd.DataFrame
    changes: pd.DataFrame | None
    summary: list[dict]
    since: dict | None  # what the report says about the previous run

    @property
    def shortfall(self) -> int:
        return sum(row["shortfall"] for row in self.summary)


def basis_for(
    inputs: Inputs, request: Request, settings: Settings, previous: StoredRun | None
) -> PlanBasis:
    earlier, plan_from = None, inputs.as_of
    if previous:
        if previous.manifest.as_of > inputs.as_of:
            raise UserError(
                f"The previous run is as of {previous.manifest.as_of}, later than this one "
                f"({inputs.as_of}). Are these older extracts?"
            )
        earlier = EarlierPlan(
            previous.manifest.plan_from,
            previous.table("plan.parquet"),
            previous.manifest.capacity,
            PlanSettings(**previous.manifest.settings["plan"]),
        )
        plan_from = earlier.plan_from if earlier.covers(inputs.as_of) else plan_from
    holdings = pd.concat(
        pd.DataFrame(
            {
                "canton": own.canton,
                "holding_type": own.holding_type,
                "livestock_units": own.feature("livestock_units"),
            }
        )
        for own in inputs.snapshots.values()
    )
    holdings = holdings[~holdings.index.duplicated()]
    # A removal that outlived its holding must not stop every later run.
    gone = inputs.overrides["holding_id"].isin(inputs.places.index.difference(holdings.index))
    return make_basis(
        holdings.join(inputs.places["opened_on"]),
        inputs.visits,
        request.plan_from or plan_from,
        inputs.records_from,
        inputs.overrides[~gone | (inputs.overrides["action"] == "add")],
        settings.plan,
        earlier,
    )


def capacity_share(basis: PlanBasis, inputs: Inputs) -> float:
    holdings = set().union(*(snapshot.holding_ids for snapshot in inputs.snapshots.values()))
    return float(basis.capacity.sum() / len(holdings))


def plan_year(
    species: list[Assessment],
    basis: PlanBasis,
    inputs: Inputs,
    settings: Settings,
    previous: StoredRun | None,
) -> Planned:
    farms = pd.concat([part.farms for part in species], ignore_index=True)
    ordered = candidates(farms)
    plan = plan_visits(ordered, basis, settings.plan, settings.seed)
    ledger = previous.table(LEDGER) if previous else None
    ledger = extend_ledger(ledger, plan, basis.plan_from, inputs.visits, settings.plan)
    since = changes = None
    if previous:
        before = previous.farm_list()
        changes = list_changes(plan, farms, before.plan, before.farms)
        since = {
            "as_of": before.as_of,
            "outcomes": outcomes_by_ground(ledger),
            "changes": changes.to_dict("records"),
            "again": picked_again(ledger),
        }
    return Planned(plan, ledger, changes, summarise_plan(plan, ordered, basis), since)
