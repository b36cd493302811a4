"""The visits that the rules demand, whatever the index says."""

from datetime import date

import numpy as np
import pandas as pd

from models.settings import PlanSettings

YEAR = pd.DateOffset(years=1)


def owed_visits(
    holdings: pd.DataFrame,
    visits: pd.DataFrame,
    plan_from: date,
    records_from: date,
    settings: PlanSettings,
) -> pd.DataFrame:
    """`ground`, `due_on` and, for a follow-up, `species` of each holding that is owed a visit.

    `holdings` is indexed by holding and has `holding_type`, `livestock_units` and `opened_on`.
    """
    start = pd.Timestamp(plan_from)
    visits = visits[visits["holding_id"].isin(holdings.index)]
    latest = visits.groupby(["holding_id", "species"])["inspected_on"].transform("max")
    recent = visits["inspected_on"] >= start - pd.DateOffset(months=settings.follow_up_months)
    unchecked = visits[visits["violation"] & recent & (visits["inspected_on"] == latest)]
    unchecked = unchecked.sort_values(["inspected_on", "species"]).drop_duplicates("holding_id")
    follow_ups = unchecked.assign(ground="follow_up", due_on=unchecked["inspected_on"] + YEAR)

    deadline = _basic_deadlines(holdings, visits, records_from, settings)
    due = pd.DataFrame({"ground": "due", "due_on": deadline[deadline < start + YEAR]})
    owed = pd.concat([follow_ups.set_index("holding_id")[["ground", "due_on", "species"]], due])
    owed["due_on"] = owed.groupby(level=0)["due_on"].transform("min")
    return owed[~owed.index.duplicated()]


def _basic_deadlines(
    holdings: pd.DataFrame, visits: pd.DataFrame, records_from: date, settings: PlanSettings
) -> pd.Series:
    basic = visits[visits["kind"].isin(settings.basic_kinds)]
    last = basic.groupby("holding_id")["inspected_on"].max().reindex(holdings.index)
    floor = pd.Timestamp(records_from)
    since = last.fillna(holdings["opened_on"].where(holdings["opened_on"] > floor, floor))
    years = holdings["holding_type"].map(settings.interval_years_by_type).astype(float)
    if settings.small_farm_interval_years:
        small = holdings["livestock_units"] < settings.small_farm_units
        years = years.mask(small & years.isna(), settings.small_farm_interval_years)
    years = years.fillna(settings.interval_years)
    deadline = since.copy()
    for interval in np.unique(years):
        deadline[years == interval] = since[years == interval] + pd.DateOffset(years=int(interval))
    return deadline
