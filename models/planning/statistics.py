"""A year's visits and results, counted for the superior authority."""

from collections.abc import Mapping
from datetime import date

import pandas as pd

from models.planning.duties import basic_clocks
from models.planning.intervals import Holding
from models.planning.ledger import Ledger
from models.planning.matching import trips_of
from models.planning.settings import PlanSettings

ALL = ""  # in place of a canton
NOT_KNOWN = "unknown"


def counted(rows: pd.DataFrame, by: str) -> pd.DataFrame:
    """`rows` has one for each holding, species and day. All species of a day are one visit."""
    keys = ["canton", by, "holding_id", "inspected_on"]
    rows = rows.assign(found=rows["violation"].fillna(False), pending=rows["violation"].isna())
    visits = rows.groupby(keys)[["found", "pending"]].any().reset_index()
    visits["pending"] &= ~visits["found"]
    counts = _with_all(visits).groupby(["canton", by])[["found", "pending"]].agg(["size", "sum"])
    return pd.DataFrame(
        {
            "visits": counts["found", "size"],
            "violations": counts["found", "sum"],
            "pending": counts["pending", "sum"],
        }
    ).reset_index()


def visit_tables(rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """A visit has one kind, announcement and severity: of its species', the first listed here."""

    def one_per_visit(values: pd.Series, order: list[str]) -> pd.Series:
        places = values.map({value: place for place, value in enumerate(order)}).fillna(len(order))
        first = places.groupby([rows["holding_id"], rows["inspected_on"]]).transform("min")
        return first.map(dict(enumerate([*order, NOT_KNOWN]))).astype("str")

    told = rows["announced"].map({True: "announced", False: "unannounced"})
    kinds = ["routine", "suspicion", "follow_up", "risk", "random", "other"]
    rows = rows.assign(
        whole="",
        kind=one_per_visit(rows["kind"], kinds),
        announcement=one_per_visit(told, ["announced", "unannounced"]),
        severity=one_per_visit(rows["severity"], ["severe", "substantial", "minor"]),
    )
    failed = rows[rows["violation"].fillna(False)]
    findings = failed.explode("findings").rename(columns={"findings": "category"})
    return {
        **{by: counted(rows, by) for by in ("whole", "species", "kind", "announcement")},
        "severity": counted(failed, "severity"),
        "category": counted(findings.fillna({"category": NOT_KNOWN}), "category"),
    }


def legal_shares(rows: pd.DataFrame, settings: PlanSettings) -> pd.DataFrame:
    """Of the visits whose announcement is recorded."""
    rows = rows.dropna(subset="announced").assign(basic=rows["kind"].isin(settings.basic_kinds))
    keys = ["canton", "holding_id", "inspected_on"]
    visits = _with_all(rows.groupby(keys)[["announced", "basic"]].any().reset_index())
    visits["unannounced"] = ~visits["announced"].astype(bool)
    scopes = {
        "basic": (visits[visits["basic"].astype(bool)], settings.unannounced_basic_share),
        "all": (visits, settings.unannounced_share),
    }
    tables = [
        own.groupby("canton")["unannounced"]
        .agg(visits="size", unannounced="sum", share="mean")
        .assign(among=among, required=required)
        for among, (own, required) in scopes.items()
    ]
    return pd.concat(tables).sort_index(kind="stable").reset_index()


def within_interval(
    ledger: Ledger, holdings: Mapping[str, Holding], day: date, settings: PlanSettings
) -> pd.DataFrame:
    """On the eve of `day`. With no basic visit on record, a holding is `unproven` or overdue."""
    trips = trips_of(ledger, holdings, settings)
    clocks = [
        (
            holdings[duty.holding_id].canton,
            duty.holding_id,
            duty.due_on < day,
            not any(duty.species in trip.restarts for trip in trips[duty.holding_id]),
        )
        for duty, _ in basic_clocks(ledger, holdings, trips, settings)
    ]
    rows = pd.DataFrame(clocks, columns=["canton", "holding_id", "overdue", "unproven"])
    farms = _with_all(rows.groupby(["canton", "holding_id"]).any().reset_index())
    farms["unproven"] &= ~farms["overdue"]
    farms["within"] = ~farms["overdue"] & ~farms["unproven"]
    counts = farms.groupby("canton")[["within", "unproven", "overdue"]].sum()
    return counts.assign(holdings=counts.sum(axis=1)).reset_index()


def _with_all(rows: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([rows.assign(canton=ALL), rows], ignore_index=True)
