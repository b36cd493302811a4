"""manifest.json: what a run was made from, and the hash of every file that it wrote."""

import platform
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

from models.planning.ledger import Capacity
from outputs.stored.formats import RUN, Description, file_hash
from registries.checks.gaps import Gap

_LIBRARIES = "farmrisk", "duckdb", "numpy", "pandas", "scikit-learn", "tslearn", "numba", "prefect"


class RankedSpecies(Description):
    holdings: int
    ranker: str
    why: str


class Manifest(Description):
    format_version: int = RUN.version  # that it was stored in
    as_of: date
    plan_from: date
    model_as_of: date
    synthetic: bool
    seed: int
    settings: dict[str, Any]  # as in farmrisk.toml
    species: dict[str, RankedSpecies]
    capacity: dict[str, int]
    capacity_asked: int | None
    ledger_from: date
    records_from: dict[str, date]
    outside_visits: int
    shortfall: int
    overrides: list[dict[str, str]]
    row_counts: list[dict[str, str | int]]
    input_hashes: dict[str, str]
    stage_timings: dict[str, float]
    versions: dict[str, str]
    files: dict[str, str]
    gaps: tuple[Gap, ...] = ()
    feature_revision: int = 1

    @property
    def plan_capacity(self) -> Capacity:
        rules = self.settings["plan"]
        return Capacity(
            self.capacity, self.capacity_asked, rules["canton_capacity"], rules["extra_share"]
        )


def library_versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}


def folder_hashes(run: Path) -> dict[str, str]:
    paths = sorted(path for path in run.rglob("*") if path.is_file() and path != run / RUN.file)
    return {path.relative_to(run).as_posix(): file_hash(path) for path in paths}


def differences(expected: dict[str, str], found: dict[str, str]) -> list[str]:
    def state(name: str) -> str:
        return "missing" if name not in found else "changed" if name in expected else "added"

    names = sorted(expected.keys() | found.keys())
    return [f"{name}: {state(name)}" for name in names if expected.get(name) != found.get(name)]
