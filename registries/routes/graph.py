"""Build Valhalla's road graph from a local map."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from registries.errors import UserError

_MAX_METRES_TO_ROAD = 2_000  # a holding farther from any road lies off the map


def location(lat: float, lon: float) -> dict[str, float]:
    return {"lat": lat, "lon": lon, "search_cutoff": _MAX_METRES_TO_ROAD}


def require_valhalla() -> None:
    try:
        import valhalla  # noqa: F401
    except ImportError:
        raise UserError("`routes` needs farmrisk installed with the extra `routes`.") from None


def build_router(road_map: Path, work: Path, threads: int) -> Any:
    import valhalla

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
