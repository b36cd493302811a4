"""The ledger of a run of format 1, which had one row per holding and plan year, and no duties."""

from dataclasses import replace
from datetime import date, timedelta

import pandas as pd

from features.catalogue import describe
from features.window import add_months
from models.explanation.reasons import topic_points
from models.planning.ledger import ADDITIONAL, Decision, Duty, Ledger, Record, Visit, by_holding
from models.planning.numbers import VisitNumbers
from models.planning.rows import from_frame
from outputs.stored.manifest import Manifest


def ledger_of(
    manifest: Manifest, rows: pd.DataFrame, plan: pd.DataFrame, visits: pd.DataFrame
) -> Ledger:
    """From details/ledger, plan and details/visits. False completions are opened again."""
    visits = visits.assign(kinds=[[kind] for kind in visits["kind"]], severity=None, visit_id=None)
    records = sorted(
        from_frame(Record, visits), key=lambda r: (r.holding_id, r.inspected_on, r.species)
    )
    began_on = rows["plan_from"].min().date() if len(rows) else manifest.plan_from
    ledger = Ledger(
        manifest.as_of, manifest.plan_from, began_on, manifest.plan_capacity, {}, records
    )
    history, numbers = by_holding(records), VisitNumbers(ledger, manifest.seed)
    still_added = set(
        plan.loc[(plan["ground"] == "added") & plan["completed_on"].isna(), "holding_id"]
    )

    entries, duties = [], {}
    for visit in _visits(rows):
        own, current = history[visit.holding_id], visit.plan_from == ledger.plan_from
        # The ledger took an earlier visit for the added one, where the plan did not.
        if _is_its_own_cause(visit, own) or (current and visit.holding_id in still_added):
            visit = replace(visit, completed_on=None, violation=None, was_announced=None)
        planned_on = min(visit.plan_from, ledger.as_of)
        if visit.ground == "added" and current and not visit.completed_on:
            planned_on = ledger.as_of
        visit = replace(visit, visit_id=numbers.new(visit.holding_id), planned_on=planned_on)
        if not current and not visit.completed_on:
            visit = visit.dropped(add_months(visit.plan_from, 12), "Its plan year has ended")
        elif visit.ground not in ADDITIONAL:
            duty = _duty(visit, own)
            duties[duty.key] = duty
            if duty.ground == "follow_up" and not visit.completed_on:
                visit = replace(
                    visit,
                    planned_on=max(planned_on, min(duty.arose_on + timedelta(1), ledger.as_of)),
                )
        entries.append(visit)

    added_on = {key[0]: key[3] for key in duties if key[1] == "added"}
    decisions = [
        Decision(**row, decided_on=ledger.as_of, plan_from=ledger.plan_from)
        for row in manifest.overrides
    ]
    decisions = [
        replace(d, decided_on=added_on.get(d.holding_id, d.decided_on)) if d.action == "add" else d
        for d in decisions
    ]
    return replace(ledger, decisions=decisions, duties=list(duties.values()), entries=entries)


def with_later_columns(farms: pd.DataFrame, visits: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """It recorded no standing of its lists, nothing to look at, and no severities."""
    unknown = dict.fromkeys(["standing", "look_at_1", "look_at_2", "look_at_3"])
    severities = [[None] * len(findings) for findings in visits["findings"]]
    return {"farms": farms.assign(**unknown), "visits": visits.assign(severities=severities)}


def by_topic(
    farms: pd.DataFrame, reasons: pd.DataFrame, explanations: dict[str, pd.DataFrame]
) -> dict[str, pd.DataFrame]:
    """Its reasons had single features' points, and could have the same value as the peers."""
    keys, totals, starts = ["species", "holding_id"], {}, {}
    for species, shares in explanations.items():
        points, starts[species] = topic_points(shares.set_index("holding_id"))
        totals[species] = points.stack()
    rows = reasons.assign(topic=[describe(name).topic for name in reasons["feature"]])
    rows = rows.join(pd.concat(totals).rename("total"), on=[*keys, "topic"])
    equal = (rows["value"] == rows["peer_value"]) | (rows["category"] == rows["peer_category"])
    by_rule = rows["species"].isin(farms.loc[farms["risk"].isna(), "species"])
    rows = rows[by_rule | (~equal & (rows["total"] * rows["contribution"] > 0))]
    rows = rows.assign(contribution=rows["total"]).sort_values([*keys, "total"], ascending=False)
    farms = farms.drop(columns="base_value").join(pd.concat(starts).rename("base_value"), on=keys)
    return {"farms": farms, "reasons": rows[reasons.columns]}


def _visits(rows: pd.DataFrame) -> list[Visit]:
    frame = rows.assign(
        visit_id="",
        planned_on=rows["plan_from"],
        announced=rows["announced"] & (rows["ground"] == "due"),  # no other was planned so
        basic=rows["ground"] == "due",
        carried_over=False,
        dropped_on=None,
        was_announced=rows["announced"].astype("boolean").where(rows["completed_on"].notna()),
        entered_on=None,
        cause="Planned by farmrisk 0.1.0",
    )
    return from_frame(Visit, frame)


def _is_its_own_cause(visit: Visit, records: list[Record]) -> bool:
    """Whether a follow-up counted as made by a visit that no violation came before."""
    if visit.ground != "follow_up" or not visit.completed_on:
        return False
    before = [
        r for r in records if r.species == visit.species and r.inspected_on < visit.completed_on
    ]
    caused = bool(visit.due_on and visit.due_on < add_months(visit.completed_on, 12))
    return not (before[-1].violation and caused) if before else not caused


def _duty(visit: Visit, records: list[Record]) -> Duty:
    before = [r for r in records if r.inspected_on < (visit.completed_on or date.max)]
    if visit.ground == "follow_up":
        causes = [r for r in before if r.species == visit.species and r.violation]
    else:
        causes = [r for r in before if visit.ground == "due" and "routine" in r.kinds]
    due_on = visit.due_on or add_months(visit.planned_on, 12)
    usual = {"follow_up": add_months(due_on, -12), "due": add_months(due_on, -48)}
    return Duty(
        visit.holding_id,
        visit.ground,
        visit.species if visit.ground == "follow_up" else None,
        causes[-1].inspected_on if causes else usual.get(visit.ground, visit.planned_on),
        due_on,
        visit.plan_from,
        canton=visit.canton,
        state="met" if visit.completed_on else "planned",
        visit_id=visit.visit_id,
        met_on=visit.completed_on,
    )
