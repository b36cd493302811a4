"""Lorry routes between holdings, found by Valhalla on a local map."""

import csv
import io
import json
import os
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from registries.database import run_sql
from registries.errors import UserError
from registries.extracts.loading import Extracts
from registries.settings import TableMapping
from registries.sources.files import table_files
from registries.tables import TRAVEL_TIMES

MAX_METRES_TO_ROAD = 2_000  # a holding farther from any road lies off the map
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


def build_router(road_map: Path, work: Path, threads: int) -> Any:
    try:
        import valhalla
        from valhalla import PYVALHALLA_DIR  # noqa: F401 (older releases cannot read a map)
    except ImportError:
        raise UserError(
            "`routes` needs Python 3.12 or later, and farmrisk installed with the extra `routes`."
        ) from None
    tiles = work / "tiles"
    tiles.mkdir()
    config = valhalla.get_config(tile_extract="", tile_dir=tiles)
    # Valhalla's defaults name shared folders, whose contents would change the routes.
    for name in ("tile_extract", "traffic_extract", "admin", "timezone", "landmarks"):
        config["mjolnir"].pop(name, None)
    config["mjolnir"]["concurrency"] = threads
    config["logging"] = {"type": ""}
    settings = work / "valhalla.json"
    settings.write_text(json.dumps(config), encoding="utf-8")
    build = ["valhalla_build_tiles", "-c", str(settings), str(road_map.resolve())]
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    done = subprocess.run(
        [sys.executable, "-m", "valhalla", *build],
        cwd=work,
        env=os.environ | {"PATH": path},
        capture_output=True,
    )
    if done.returncode or not any(tiles.rglob("*.gph")):
        raise UserError(
            f"Valhalla could not read roads from {road_map}. Is it a whole .osm.pbf file?"
        )
    return valhalla.Actor(settings)


def find_routes(router: Any, pairs: Iterable[Pair]) -> Iterator[Route]:
    """Pairs that no road joins are left out, and keep their estimate from coordinates."""
    by_lorry = {"costing": "truck", "costing_options": {"truck": LORRY}}
    for origin, destination, *ends in pairs:
        places = [
            {"lat": lat, "lon": lon, "search_cutoff": MAX_METRES_TO_ROAD}
            for lat, lon in (ends[:2], ends[2:])
        ]
        try:
            answer = router.route({"locations": places, "directions_type": "none"} | by_lorry)
        except RuntimeError:
            continue
        trip = answer["trip"]["summary"]
        yield origin, destination, round(trip["length"], 2), round(trip["time"] / 60, 1)


def save_routes(folder: Path, routes: list[Route]) -> Path:
    """Add rows to travel_times without rewriting any. Returns the file that took them."""
    header = ",".join(TRAVEL_TIMES.column_names).encode()
    existing = table_files(folder, TRAVEL_TIMES.name, TableMapping())
    target, text = folder / "travel_times.csv", header
    if existing == [target] and target.read_bytes().splitlines()[0] == header:
        text = target.read_bytes().rstrip(b"\r\n")
    elif existing:  # in another layout, so it becomes one part of a folder
        parts = folder / existing[0].relative_to(folder).parts[0]
        if parts.is_file():
            parts = folder / TRAVEL_TIMES.name
            parts.mkdir()
            existing[0].rename(parts / existing[0].name)
        target = next(p for n in count(1) if not (p := parts / f"routes_{n}.csv").exists())
    rows = io.StringIO()
    csv.writer(rows, lineterminator="\n").writerows(routes)
    draft = target.with_name(f".{target.name}.part")
    draft.write_bytes(text + b"\n" + rows.getvalue().encode())
    draft.replace(target)
    return target
