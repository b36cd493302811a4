"""Choose each canton's visits for twelve months."""

import math
from dataclasses import dataclass, field
from datetime import date

import numpy as np
import pandas as pd

from models.rules import lottery
from models.settings import PlanSettings

COLUMNS = {
    "holding_id": "str",
    "canton": "str",
    "ground": "str",
    "species": "str",
    "announced": "bool",
    "due_on": "datetime64[us]",
    "selection_probability": "float",
    "completed_on": "datetime64[us]",
}


def no_visits() -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(dtype=kind) for name, kind in COLUMNS.items()})


@dataclass(frozen=True)
class PlanBasis:
    """All that a plan rests on, besides the rankings."""

    plan_from: date
    owed: pd.DataFrame  # by holding: ground, due_on, species
    capacity: pd.Series  # by canton
    added: frozenset[str] = frozenset()
    removed: frozenset[str] = frozenset()
    kept: pd.DataFrame = field(default_factory=no_visits)  # of an earlier run in this plan year
    drawn: bool = False  # whether that run has made the random draw
    visited: frozenset[str] = frozenset()  # in this plan year, planned or not


def candidates(scores: pd.DataFrame) -> pd.DataFrame:
    """One row per holding, most urgent first, with the species that makes it so.

    A species ranked by a rule has no risk. It borrows the risk at the same place in the canton's
    other lists, ties at their middle, so that its many tied holdings do not crowd out the rest.
    """
    lists = scores.groupby(["canton", "species"])["score"]
    size = lists.transform("size")
    urgency = (lists.rank() - 0.5) / size
    for _, canton in scores.groupby("canton"):
        if canton["risk"].notna().any():
            borrowed = np.nanquantile(canton["risk"], urgency[canton.index])
            urgency[canton.index] = np.where(canton["risk"].isna(), borrowed, canton["risk"])
    order = np.lexsort((scores["species"], scores["canton_rank"] / size, -urgency))
    best = scores.iloc[order].drop_duplicates("holding_id").set_index("holding_id")
    return best[["canton", "species", "risk"]]


def plan_visits(
    farms: pd.DataFrame, basis: PlanBasis, settings: PlanSettings, seed: int
) -> pd.DataFrame:
    """`farms` is from `candidates`."""
    farms = farms.join(basis.owed.rename(columns={"species": "species_owed"})).assign(
        draw=lottery(farms.index, seed, basis.plan_from.year, "random"),
        selection_probability=1.0,
        announced=False,
        completed_on=pd.NaT,
    )
    farms["species"] = farms["species_owed"].fillna(farms["species"])
    cantons = [
        _announce(_choose(members, canton, basis, settings), basis, settings, seed)
        for canton, members in farms.reset_index(names="holding_id").groupby("canton")
    ]
    plan = pd.concat([no_visits(), *cantons], ignore_index=True)
    return plan[list(COLUMNS)].astype(COLUMNS)


def _choose(
    farms: pd.DataFrame, canton: str, basis: PlanBasis, settings: PlanSettings
) -> pd.DataFrame:
    kept = basis.kept[basis.kept["canton"] == canton]
    farms = farms[~farms["holding_id"].isin(basis.removed | set(basis.kept["holding_id"]))]
    wished = farms["holding_id"].isin(basis.added)
    added, farms = farms[wished].fillna({"ground": "added"}), farms[~wished]
    room = max(basis.capacity[canton] - len(kept) - len(added), 0)

    owed = farms[farms["ground"].notna()].sort_values("due_on", kind="stable").head(room)
    room -= len(owed)
    free = farms[farms["ground"].isna() & ~farms["holding_id"].isin(basis.visited)]
    count = 0 if basis.drawn else min(math.floor(settings.random_share * room + 0.5), len(free))
    drawn = free.nsmallest(count, "draw")
    drawn = drawn.assign(ground="random", selection_probability=count / max(len(free), 1))
    by_risk = free.drop(drawn.index).head(room - count).assign(ground="risk")
    parts = [kept, owed, added, drawn, by_risk]
    return pd.concat([part[list(COLUMNS)].astype(COLUMNS) for part in parts], ignore_index=True)


def _announce(
    visits: pd.DataFrame, basis: PlanBasis, settings: PlanSettings, seed: int
) -> pd.DataFrame:
    """Extra visits are all unannounced, so that none reveals its ground. Of the basic visits, a
    lottery makes as many unannounced as the two legal shares still need."""
    basic = visits["ground"] == "due"
    open_basic = basic & visits["completed_on"].isna()
    settled = ~open_basic & ~visits["announced"]
    needed = max(
        math.ceil(settings.unannounced_basic_share * basic.sum() - 1e-9) - (settled & basic).sum(),
        math.ceil(settings.unannounced_share * len(visits) - 1e-9) - settled.sum(),
    )
    tickets = lottery(visits.loc[open_basic, "holding_id"], seed, basis.plan_from.year, "announce")
    visits.loc[open_basic, "announced"] = np.argsort(np.argsort(tickets)) >= needed
    return visits
