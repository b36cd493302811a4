"""Driving and solving time on synthetic cantons: `python -m benchmarks.tours [--seed N]`."""

import argparse
import time
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.tour_worlds import Call, canton, simple_tours
from models.planning.tours.booking import book_visits
from pipelines.workers import shared_map
from registries.simulation.farms import CANTONS


def compare(visits: int, seed: int) -> str:
    ledger, field = canton(visits, seed)
    started = time.perf_counter()
    booked = book_visits(ledger, field, field.holdings, 0).bookings.values()
    seconds = time.perf_counter() - started
    ours = sum((b.drive_minutes or 0) + (b.home_minutes or 0) for b in booked)
    bases = np.array([(i.x_km, i.y_km) for i in field.inspectors])
    months: list[list[Call]] = [[] for _ in range(12)]
    for visit in sorted(ledger.entries, key=lambda visit: visit.due_on or ledger.plan_end):
        site = field.sites[visit.holding_id]
        month = months[visit.due_on.month - 1] if visit.due_on else min(months, key=len)
        month.append(Call(visit.holding_id, np.array([site.x_km, site.y_km])))
    cells = [f"{visits:,}", f"{ours / visits:.1f} ({sum(b.stop == 1 for b in booked)} days)"]
    for nearest in (False, True):
        days = [day for month in months for day in simple_tours(month, bases, nearest)]
        drive = sum(minutes for _, minutes in days)
        cells.append(f"{drive / visits:.1f} ({len(days)} days): {ours / drive:.2f}")
    late = sum(bool(b.remark and b.scheduled_on) for b in booked)
    unplaced = sum(not b.scheduled_on for b in booked)
    return " | ".join([*cells, f"{late} late, {unplaced} without a day", f"{seconds:.1f} s"])


def country(visits: int, seed: int) -> float:
    weights = sum(row[3] for row in CANTONS)
    parts = [canton(visits * row[3] // weights, seed + n, row[0]) for n, row in enumerate(CANTONS)]
    ledger, field = parts[0]
    ledger = replace(
        ledger,
        entries=[visit for own, _ in parts for visit in own.entries],
        duties=[duty for own, _ in parts for duty in own.duties],
    )
    field = replace(
        field,
        inspectors=[inspector for _, own in parts for inspector in own.inspectors],
        sites={key: site for _, own in parts for key, site in own.sites.items()},
        holdings={key: farm for _, own in parts for key, farm in own.holdings.items()},
    )
    started = time.perf_counter()
    book_visits(ledger, field, field.holdings, 0, partial(shared_map, 2, what="Cantons"))
    return time.perf_counter() - started


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--seed", type=int, default=100)
    seed = parser.parse_args().seed
    print("Visits | Minutes a visit | By deadline | Month's nearest | Left over | Time")
    for size in (200, 600, 1500, 3000):
        print(compare(size, seed + size), flush=True)
    print(f"26 cantons with 17,000 visits, on two cores: {country(17_000, seed):.0f} s")
