"""Synthetic cantons for the tours, and two planners who do without a solver."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from models.planning.intervals import Holding
from models.planning.ledger import Capacity, Duty, Ledger, Visit
from models.planning.settings import PlanSettings
from models.planning.tours.field import Field
from models.planning.tours.settings import TourSettings
from models.planning.tours.stops import Site
from models.planning.tours.team import Inspector

START = date(2025, 1, 1)
MINUTES_PER_KM = 1.35 * 60 / 50


@dataclass(frozen=True)
class Call:
    holding_id: str
    point: np.ndarray


def canton(visits: int, seed: int, name: str = "BE", slack: float = 1.15) -> tuple[Ledger, Field]:
    """Farms in villages. A fifth of the visits are additional, the others due all year round."""
    rng, side = np.random.default_rng(seed), 1.5 * np.sqrt(visits)
    villages = rng.uniform(0, side, (max(visits // 15, 2), 2))
    points = villages[rng.integers(len(villages), size=visits)] + rng.normal(0, 1, (visits, 2))
    staff = max(visits // 200, 2)
    bases = villages[rng.choice(len(villages), staff, replace=False)]
    days = slack * visits / 4 / 12 / staff
    team = [Inspector(f"{name}-{n}", name, x, y, days, [], []) for n, (x, y) in enumerate(bases)]
    holdings, sites, entries, duties = {}, {}, [], []
    for number, (x, y) in enumerate(points):
        key, owed = f"{name}{number}", rng.random() < 0.8
        due_on = START + timedelta(int(rng.integers(7, 365))) if owed else None
        ground = "due" if owed else "random" if rng.random() < 0.2 else "risk"
        visit_id = f"V{rng.integers(1 << 40):010X}"
        holdings[key] = Holding(key, name, "all_year", None, False, species=["cattle"])
        sites[key] = Site(x, y, {"cattle": 30})
        entries.append(Visit(visit_id, key, name, ground, "cattle", START, START, due_on=due_on))
        if due_on:
            about = key, "due", None, START, due_on, START
            duties.append(Duty(*about, canton=name, state="planned", visit_id=visit_id))
    capacity = Capacity({name: visits}, visits)
    ledger = Ledger(START, START, START, capacity, duties=duties, entries=entries)
    return ledger, Field(team, sites, {}, holdings, PlanSettings(), TourSettings())


def minutes(one: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.ceil(MINUTES_PER_KM * np.linalg.norm(others - one, axis=-1))


def simple_tours(
    calls: list[Call], bases: np.ndarray, nearest: bool
) -> list[tuple[list[Call], float]]:
    """Days, each with its minutes of driving. A day starts at the base nearest its first call.

    It goes on with the next call, or with the `nearest`, until the day is full.
    """
    settings, left, days = TourSettings(), list(calls), []
    while left:
        tour = [left.pop(0)]
        base = bases[minutes(tour[0].point, bases).argmin()]
        drive = float(minutes(base, tour[0].point))
        while left:
            ways = minutes(tour[-1].point, np.array([call.point for call in left]))
            at = int(ways.argmin()) if nearest else 0
            whole = drive + ways[at] + minutes(left[at].point, base)
            if whole + (len(tour) + 1) * settings.visit_minutes > settings.day_minutes:
                break
            drive += ways[at]
            tour.append(left.pop(at))
        days.append((tour, drive + float(minutes(tour[-1].point, base))))
    return days
