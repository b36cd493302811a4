"""Lorry routes between holdings, found by Valhalla on a local map."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from registries.database import run_sql
from registries.extracts.loaded import Extracts
from registries.routes.graph import location

# Two axles, within European limits. Valhalla's own is too high, wide and long for many roads.
LORRY = {
    "height": 4.0,
    "width": 2.5,
    "length": 10.0,
    "weight": 18.0,
    "axle_count": 2,
    "top_speed": 80,
}

Pair = tuple[str, str, float, float, float, float]  # two holdings, then lat and lon of each
Route = tuple[str, str, float, float]  # a row of travel_times


def new_pairs(extracts: Extracts) -> list[Pair]:
    return run_sql(extracts.db, Path(__file__).with_name("new_pairs.sql")).fetchall()


def find_routes(router: Any, pairs: Iterable[Pair]) -> Iterator[Route]:
    """Pairs that no road joins are left out, and keep their estimate from coordinates."""
    by_lorry = {"costing": "truck", "costing_options": {"truck": LORRY}}
    for origin, destination, *ends in pairs:
        places = [location(*ends[:2]), location(*ends[2:])]
        try:
            answer = router.route({"locations": places, "directions_type": "none"} | by_lorry)
        except RuntimeError:
            continue
        trip = answer["trip"]["summary"]
        yield origin, destination, round(trip["length"], 2), round(trip["time"] / 60, 1)
