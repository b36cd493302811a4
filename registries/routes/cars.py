"""Inspectors' drives by car: from their bases to the farms, and between farms near each other."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from registries.database import run_sql
from registries.extracts.loaded import Extracts
from registries.routes.graph import location

_NEIGHBOURS = 60  # of a farm's, about a tenth are due in the same months
_BASES = 5

Start = tuple[str | None, str | None, float, float]  # a holding or an inspector, lat and lon
Drives = tuple[Start, list[tuple[str, float, float]]]  # and the holdings to drive to
CarTime = tuple[str | None, str | None, str, float]  # a row of car_times


def new_drives(extracts: Extracts) -> list[Drives]:
    query = Path(__file__).with_name("new_drives.sql")
    rows = run_sql(extracts.db, query, neighbours=_NEIGHBOURS, bases=_BASES).fetchall()
    return [(start, [r[4:] for r in own]) for start, own in groupby(rows, lambda r: r[:4])]


def find_car_times(router: Any, drives: Iterable[Drives]) -> Iterator[CarTime]:
    """Drives that no road joins are left out, and keep their estimate."""
    on_map: dict[tuple[float, float], bool] = {}

    def is_on_map(lat: float, lon: float) -> bool:
        if (lat, lon) not in on_map:
            [found] = router.locate({"locations": [location(lat, lon)], "costing": "auto"})
            on_map[lat, lon] = bool(found.get("edges"))
        return on_map[lat, lon]

    for (origin, inspector, *start), ends in drives:
        ends = [end for end in ends if is_on_map(*end[1:])] if is_on_map(*start) else []
        for first in range(0, len(ends), _NEIGHBOURS):
            some = ends[first : first + _NEIGHBOURS]
            ask = {"sources": [location(*start)], "targets": [location(*end[1:]) for end in some]}
            try:
                [answers] = router.matrix(ask | {"costing": "auto"})["sources_to_targets"]
            except RuntimeError:
                continue
            for (holding, *_), answer in zip(some, answers, strict=True):
                if answer["time"] is not None:
                    yield origin, inspector, holding, round(answer["time"] / 60, 1)
