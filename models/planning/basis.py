"""Gather what a plan rests on, carrying over an earlier plan of the same year."""

from dataclasses import dataclass, replace
from datetime import date

import pandas as pd

from features.window import add_months
from models.planning.capacity import share_capacity
from models.planning.owed import YEAR, owed_visits
from models.planning.visits import PlanBasis, no_visits
from models.settings import PlanSettings
from registries.errors import UserError, private


@dataclass(frozen=True)
class EarlierPlan:
    plan_from: date
    visits: pd.DataFrame
    capacity: dict[str, int]
    settings: PlanSettings

    def covers(self, day: date) -> bool:
        return day < add_months(self.plan_from, 12)


def make_basis(
    holdings: pd.DataFrame,
    visits: pd.DataFrame,
    plan_from: date,
    records_from: date,
    overrides: pd.DataFrame,
    settings: PlanSettings,
    earlier: EarlierPlan | None = None,
) -> PlanBasis:
    """`holdings` is as for `owed_visits`, with `canton`. `overrides` has `holding_id`, `action`."""
    added, removed = (
        frozenset(overrides.loc[overrides["action"] == action, "holding_id"])
        for action in ("add", "remove")
    )
    if unknown := (added | removed) - set(holdings.index):
        raise UserError(
            f"The overrides name {len(unknown)} holding(s) that are not ranked, such as "
            f"{private(repr(min(unknown)))}. Is it closed, or spelled another way in `holdings`?"
        )
    owed = owed_visits(holdings, visits, plan_from, records_from, settings)
    cantons = holdings["canton"]
    counts = cantons.value_counts().sort_index(), cantons[owed.index].value_counts()
    capacity = share_capacity(*counts, settings)
    basis = PlanBasis(plan_from, owed, capacity, added, removed)
    if earlier is None or earlier.plan_from != plan_from:
        return basis

    if _capacity_rules(earlier.settings) == _capacity_rules(settings):
        capacity = pd.Series(earlier.capacity).reindex(capacity.index).fillna(capacity).astype(int)
    this_year = _in_plan_year(visits, plan_from)
    planned = mark_completed(earlier.visits, this_year, settings)
    still_open = planned["holding_id"].isin(set(holdings.index) - removed)
    kept = planned[planned["completed_on"].notna() | (still_open & (planned["ground"] == "random"))]
    visited = frozenset(this_year["holding_id"])
    return replace(basis, capacity=capacity, kept=kept, drawn=True, visited=visited)


def mark_completed(
    plan: pd.DataFrame, visits: pd.DataFrame, settings: PlanSettings
) -> pd.DataFrame:
    """Add the day, announcement and outcome of the first of `visits` that fulfils each row.

    Only a basic visit fulfils a `due` one, and only one of the same species a follow-up. A visit
    on suspicion fulfils no `risk` or `random` one, whose comparison it would flatter.
    """
    pairs = plan[["holding_id", "ground", "species"]].merge(visits, on="holding_id")
    pairs = pairs[(pairs["ground"] != "due") | pairs["kind"].isin(settings.basic_kinds)]
    pairs = pairs[(pairs["ground"] != "follow_up") | (pairs["species_x"] == pairs["species_y"])]
    targeted = pairs["kind"].isin(["suspicion", "follow_up"])
    pairs = pairs[~(targeted & pairs["ground"].isin(["risk", "random"]))]
    first = pairs[
        pairs["inspected_on"] == pairs.groupby("holding_id")["inspected_on"].transform("min")
    ]
    done = first.groupby("holding_id")[["inspected_on", "announced", "violation"]].max()
    done = done.reindex(plan["holding_id"]).set_axis(plan.index)
    return plan.assign(
        completed_on=done["inspected_on"].astype("datetime64[us]"),
        announced=done["announced"].astype("boolean").fillna(plan["announced"]).astype(bool),
        violation=done["violation"].astype("boolean"),
    )


def extend_ledger(
    ledger: pd.DataFrame | None,
    plan: pd.DataFrame,
    plan_from: date,
    visits: pd.DataFrame,
    settings: PlanSettings,
) -> pd.DataFrame:
    """Every plan year's visits with their outcomes. An outcome outlives the extract that had it."""
    start = pd.Timestamp(plan_from)
    years = {start: plan}
    if ledger is not None:
        years = dict(iter(ledger[ledger["plan_from"] < start].groupby("plan_from"))) | years
    marked = []
    for (first_day, rows), next_plan in zip(years.items(), [*list(years)[1:], None], strict=True):
        made = _in_plan_year(visits, first_day)
        if next_plan:  # a plan that was replaced early ends there
            made = made[made["inspected_on"] < next_plan]
        fresh = mark_completed(rows, made, settings).assign(plan_from=first_day)
        if "violation" in rows:
            outcome = ["completed_on", "violation"]
            fresh[outcome] = fresh[outcome].fillna(rows[outcome])
        marked.append(fresh)
    return pd.concat(marked, ignore_index=True)[[*no_visits().columns, "violation", "plan_from"]]


def _in_plan_year(visits: pd.DataFrame, plan_from: date) -> pd.DataFrame:
    start = pd.Timestamp(plan_from)
    return visits[visits["inspected_on"].between(start, start + YEAR, inclusive="left")]


def _capacity_rules(settings: PlanSettings) -> tuple:
    return settings.capacity, settings.canton_capacity, settings.extra_share
