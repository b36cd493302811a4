"""What differs between two plans, and between two runs' lists."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd

from models.planning.ledger import GROUNDS, OUTSIDE, Ledger
from models.planning.views import plan_of

_GROUND_NAMES = "for complaints", "follow-ups", "added by the office", "basic", "random", "by risk"
_COMPARED = ["announced", "due_on", "scheduled_on", "inspector_id", "completed_on"]


@dataclass(frozen=True)
class ListChange:
    species: str
    in_both: int
    only_before: int
    only_after: int
    top_kept: float  # of the top tenth of the cantons' lists
    median_move: float  # in places


def plan_figures(ledger: Ledger, scores: pd.DataFrame) -> dict[str, float]:
    """By their names in a report."""
    visits = [visit for visit in ledger.visits.values() if ledger.is_this_years(visit)]
    planned = [visit for visit in visits if visit.ground != OUTSIDE]
    grounds = Counter(visit.ground for visit in planned)
    risks = scores.groupby("holding_id")["risk"].sum()
    bookings = ledger.coming_bookings()
    return {
        "Holdings ranked": len(risks),
        "Capacity": sum(ledger.capacity.by_canton.values()),
        "Visits in the plan": len(planned),
        **{f"Of these, {name}": grounds[g] for g, name in zip(GROUNDS, _GROUND_NAMES, strict=True)},
        "Made so far": sum(not visit.is_open for visit in planned),
        "Made outside the plan": len(visits) - len(planned),
        "Shortfall": sum(duty.state == "unplanned" for duty in ledger.duties),
        "Violations expected": risks.reindex([visit.holding_id for visit in planned]).sum(),
        "Days on the road ahead": sum(booking.stop == 1 for booking in bookings),
        "Hours of driving ahead": sum(
            (b.drive_minutes or 0) + (b.home_minutes or 0) for b in bookings
        )
        / 60,
    }


def side_by_side(
    before: dict[str, float], after: dict[str, float]
) -> dict[str, tuple[float, float]]:
    """Leaves out what is nothing on both sides."""
    return {name: (before[name], after[name]) for name in after if before[name] or after[name]}


def list_changes(before: pd.DataFrame, after: pd.DataFrame) -> list[ListChange]:
    """Of two runs' scores."""

    def with_top(scores: pd.DataFrame) -> pd.DataFrame:
        size = scores.groupby(["canton", "species"])["rank"].transform("size")
        return scores.assign(top=10 * (scores["canton_rank"] - 1) < size)

    rows = with_top(before).merge(
        with_top(after), "outer", ["species", "holding_id"], indicator=True
    )
    changes = []
    for species, own in rows.groupby("species"):
        sides = own["_merge"].value_counts()
        kept = own.loc[own["top_x"].eq(True), "top_y"].eq(True).mean()
        move = (own["canton_rank_x"] - own["canton_rank_y"]).abs().median()
        counts = sides["both"], sides["left_only"], sides["right_only"]
        changes.append(ListChange(str(species), *counts, kept, move))
    return changes


def visit_changes(before: Ledger, after: Ledger) -> pd.DataFrame:
    """One row per visit that differs, with `change` in words. They pair by holding and ground."""
    keys = ["canton", "holding_id", "ground"]
    old, new = (
        plan.assign(nth=plan.groupby(keys).cumcount()) for plan in (plan_of(before), plan_of(after))
    )
    rows = old.merge(new, "outer", [*keys, "nth"], suffixes=("_before", ""), indicator=True)
    same = {
        n: rows[n].eq(rows[f"{n}_before"]).fillna(False)
        | rows[[n, f"{n}_before"]].isna().all(axis=1)
        for n in _COMPARED
    }
    causes = [
        (rows["_merge"] == "left_only", "Only in the first"),
        (rows["_merge"] == "right_only", "Only in the second"),
        (~same["completed_on"], "Made in one"),
        (~same["announced"], "Announced in one"),
        (~same["due_on"], "Another deadline"),
        (~same["scheduled_on"] | ~same["inspector_id"], "Another day or inspector"),
    ]
    change = pd.Series(None, rows.index, "str").case_when(
        [(when.astype(bool), why) for when, why in causes]
    )
    return rows.assign(change=change).dropna(subset="change")
