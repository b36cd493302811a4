"""The plan, its obligations and its changes, as tables that show the ledger."""

from dataclasses import replace
from datetime import timedelta

import pandas as pd

from models.planning.ledger import GROUNDS, OUTSIDE, Booking, Ledger, Visit
from models.planning.rows import to_frame

_PLAN = ["holding_id", "canton", "ground", "species", "announced", "due_on"]
_PLAN += ["selection_probability", "completed_on", "visit_id", "planned_on", "carried_over"]
_BOOKED = ["month", "inspector_id", "scheduled_on", "stop", "drive_minutes", "visit_minutes"]
_BOOKED += ["home_minutes", "remark"]
_OBLIGATIONS = ["holding_id", "species", "ground", "arose_on", "due_on", "visit_id", "state"]
_OBLIGATIONS += ["canton", "severity", "met_on", "reason"]
_CHANGES = ["holding_id", "canton", "species", "change", "rank_before", "rank_now", "why"]
_CHANGES += ["visit_id", "ground", "announced", "due_on", "completed_on"]


def plan_of(ledger: Ledger) -> pd.DataFrame:
    visits = [v for v in ledger.visits.values() if ledger.is_this_years(v) and v.ground != OUTSIDE]
    visits.sort(
        key=lambda v: (v.canton, GROUNDS.index(v.ground), v.due_on or ledger.plan_end, v.holding_id)
    )
    plan = to_frame(Visit, visits)[_PLAN].astype({"announced": bool, "carried_over": bool})
    bookings = (ledger.bookings.get(v.visit_id, Booking(v.visit_id)) for v in visits)
    return plan.join(to_frame(Booking, bookings)[_BOOKED])


def obligations_of(duties: pd.DataFrame) -> pd.DataFrame:
    """From a frame of all duties. It leaves out their notes, and those owed in a later year."""
    return duties.loc[duties["state"] != "later", _OBLIGATIONS].reset_index(drop=True)


def changes_since(
    earlier: Ledger,
    ledger: Ledger,
    ranks_before: pd.DataFrame,
    ranks_now: pd.DataFrame,
    fixed: timedelta,
) -> pd.DataFrame:
    """One row per visit with a new entry, or moved from a day within `fixed`.

    The ranks are by holding and species.
    """
    entered = _moved(earlier, ledger, fixed) | {
        entry.visit_id: entry for entry in ledger.entries[len(earlier.entries) :]
    }
    changes = to_frame(Visit, entered.values()).rename(columns={"cause": "why"})
    changes["change"] = [_change(earlier.visits.get(key), now) for key, now in entered.items()]
    for name, ranks in (("rank_before", ranks_before), ("rank_now", ranks_now)):
        rank = ranks.set_index(["holding_id", "species"])["canton_rank"].astype("Int64")
        changes = changes.join(rank.rename(name), on=["holding_id", "species"])
    return changes[_CHANGES].sort_values(["canton", "holding_id", "visit_id"], ignore_index=True)


def _moved(earlier: Ledger, ledger: Ledger, fixed: timedelta) -> dict[str, Visit]:
    moved = {}
    for key, old in earlier.bookings.items():
        new, day = ledger.bookings.get(key), old.scheduled_on
        if new and day and day < ledger.as_of + fixed and ledger.visits[key].is_open:
            if day < ledger.as_of:
                cause = f"It was not reported as made on {day}"
            else:
                cause = f"Moved from {day}, for an urgent complaint or a change of inspectors"
            if (new.inspector_id, new.scheduled_on) != (old.inspector_id, day):
                moved[key] = replace(ledger.visits[key], cause=cause)
    return moved


def _change(before: Visit | None, now: Visit) -> str:
    if now.completed_on:
        return "changed" if before and before.completed_on else "made"
    if now.dropped_on:
        return "left"
    return "changed" if before and before.is_open else "entered"
