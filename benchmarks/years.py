"""Violations found in a synthetic year with the same inspector-days: `python -m benchmarks.years`.

Each way of planning plays twelve months, and plans again each month. A visit finds what the farm's
true chance says, and the figure is the sum of those chances. Each list stays as it was in January.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.tour_worlds import Call, simple_tours
from features.window import add_months
from models.planning.ledger import Record
from models.planning.numbers import VisitNumbers
from models.planning.owed import owed_visits
from models.planning.tours.capacity import visits_that_days_hold
from models.planning.tours.team import month_of
from models.planning.urgency import candidates
from models.planning.year import open_ledger, take_duties, take_reports, with_capacity_of_days
from models.rules import lottery, rivals
from pipelines.job.delivery import read_delivery
from pipelines.job.duties import Duties, find_duties, match_reports
from pipelines.job.inputs import Inputs, gather_inputs
from pipelines.job.planning import choose_and_book
from pipelines.job.request import Request
from pipelines.settings import Settings
from registries.simulation import World, simulate

SETTINGS = Settings.model_validate({"tours": {"spare_share": 0}})


def first_duties(extracts: Path, as_of: date) -> tuple[Duties, Inputs]:
    request = Request(extracts, extracts, as_of=as_of, model=extracts)  # builds no past years
    delivery = read_delivery(request, SETTINGS)
    with delivery.database:
        reports = match_reports(delivery, request, SETTINGS, None)
        inputs = gather_inputs(delivery, request, SETTINGS)
    return find_duties(reports, inputs, SETTINGS), inputs


def with_tours(duties: Duties, farms: pd.DataFrame) -> tuple[list[str], Counter[tuple[str, date]]]:
    """The holdings visited, and the days that it took by canton and month."""
    ledger, holdings, rules = duties.ledger, duties.holdings, SETTINGS.plan
    visited, days, records = [], set(), list(ledger.records)
    for month in range(1, 13):
        ledger = choose_and_book(replace(duties, ledger=ledger), farms, SETTINGS)
        today = add_months(ledger.plan_from, month)
        for booking in ledger.coming_bookings(today - ledger.as_of):
            visit, day = ledger.visits[booking.visit_id], booking.scheduled_on
            kinds = ["routine" if visit.basic else "other"]
            visited.append(visit.holding_id)
            days.add((visit.canton, day, booking.inspector_id))
            records += [
                Record(visit.holding_id, species, day, kinds, False, False, None, visit.visit_id)
                for species in holdings[visit.holding_id].species
            ]
        ledger = take_reports(open_ledger(ledger, today, None), records, holdings, None, rules, 0)
        ledger = take_duties(ledger, holdings, [], [], rules)
        ledger = with_capacity_of_days(ledger, visits_that_days_hold(ledger, duties.field))
    return visited, Counter((canton, month_of(day)) for canton, day, _ in days)


def by_hand(duties: Duties, farms: pd.DataFrame, days: Counter[tuple[str, date]]) -> list[str]:
    """Each month: what is owed by its end, then extra visits while the days last."""
    ledger, field, visited = duties.ledger, duties.field, []
    numbers = VisitNumbers(ledger, 0)
    owed = [one.visit for one in owed_visits(ledger, duties.holdings, {}, numbers, SETTINGS.plan)]
    for canton, own in farms.groupby("canton"):
        points = np.array([(field.sites[h].x_km, field.sites[h].y_km) for h in own.index], float)
        points = np.where(np.isnan(points), np.nanmedian(points, axis=0), points)
        calls = {
            holding: Call(holding, point) for holding, point in zip(own.index, points, strict=True)
        }
        bases = np.array([(i.x_km, i.y_km) for i in field.inspectors if i.canton == canton])
        waiting = sorted((v for v in owed if v.holding_id in calls), key=lambda v: v.due_on)
        extra = _with_random_share(
            [h for h in own.index if h not in {v.holding_id for v in waiting}]
        )
        spare = 0
        for month in sorted(month for place, month in days if place == canton):
            allowed, end = days[canton, month] + spare, add_months(month, 1)
            due = [visit.holding_id for visit in waiting if visit.due_on < end]
            queue = [calls[holding] for holding in due + extra]
            count = next(
                n
                for n in range(min(5 * allowed, len(queue)), -1, -1)
                if len(simple_tours(queue[:n], bases, nearest=True)) <= allowed
            )
            spare = allowed - len(simple_tours(queue[:count], bases, nearest=True))
            visited += [call.holding_id for call in queue[:count]]
            waiting, extra = waiting[min(count, len(due)) :], extra[max(count - len(due), 0) :]
    return visited


def _with_random_share(holdings: list[str]) -> list[str]:
    """Every fifth is drawn by lot, as in farmrisk's own plan."""
    drawn = iter(np.array(holdings)[lottery(holdings, "fifth").argsort()].tolist())
    mixed = (
        h
        for place, top in enumerate(holdings)
        for h in ([top, next(drawn)] if place % 4 == 3 else [top])
    )
    return list(dict.fromkeys(mixed))


def lists_of(run: Path, inputs: Inputs, chance: pd.Series) -> dict[str, pd.DataFrame]:
    """Each as `candidates` gives it. The rule is the one that truly is best in this world."""
    scores = pd.read_parquet(run / "details" / "farms.parquet")
    farms = candidates(scores)
    by_lot = farms.iloc[lottery(farms.index, "lot").argsort()]
    rules = pd.concat(
        pd.DataFrame(rivals(snapshot, SETTINGS.features), snapshot.holding_ids)
        for snapshot in inputs.snapshots.values()
    )
    rules = rules.groupby(level=0).max().loc[by_lot.index]
    ruled = [
        by_lot.loc[own.sort_values(ascending=False, kind="stable").index]
        for _, own in rules.items()
    ]
    best = max(ruled, key=lambda own: chance.reindex(own.index[: len(own) // 10]).mean())
    return {"lot": by_lot, "rule": best, "index": farms}


def play(world: World, folder: Path) -> pd.DataFrame:
    extracts, run = folder / "extracts", folder / "run"
    extracts.mkdir()
    simulate(extracts, world)
    options = "--out", str(run), "--as-of", str(world.as_of)
    command = [sys.executable, "-m", "pipelines", "run", str(extracts), *options]
    subprocess.run(command, capture_output=True, check=True)
    truth = pd.read_csv(extracts / "truth" / "holdings.csv", dtype={"holding_id": str})
    chance = truth.groupby("holding_id")["violation_probability"].sum()
    duties, inputs = first_duties(extracts, world.as_of)
    lists = lists_of(run, inputs, chance)
    owed = {duty.holding_id for duty in duties.ledger.duties if duty.state == "unplanned"}
    rows = {}
    played = {name: with_tours(duties, farms) for name, farms in lists.items()}
    _, days = played["index"]
    for name, (visited, _) in played.items():
        for way, own in (("tours", visited), ("by hand", by_hand(duties, lists[name], days))):
            found, extra = chance.reindex(own), [holding not in owed for holding in own]
            rows[way, name] = len(own), sum(extra), found.sum(), found[extra].sum()
    return pd.DataFrame(rows, ["visits", "additional", "violations", "at additional visits"]).T


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--seeds", type=int, nargs="+", default=[701, 702])
    tables = []
    for seed in parser.parse_args().seeds:
        with tempfile.TemporaryDirectory() as folder:
            tables.append(play(World(4000, seed, cantons=4, herd_scale=0.5), Path(folder)))
    table = (sum(tables[1:], tables[0]) / len(tables)).sort_index()
    table["times"] = table["violations"] / table.loc[("by hand", "lot"), "violations"]
    print(table.round(2).to_string())
