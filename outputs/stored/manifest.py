"""manifest.json: what a run was made from, and the hash of every file that it wrote."""

import hashlib
import json
import platform
from importlib.metadata import version
from pathlib import Path

from registries.errors import UserError

FORMAT_VERSION = 1
NAME = "manifest.json"
_LIBRARIES = (
    "farmrisk",
    "duckdb",
    "numpy",
    "pandas",
    "scikit-learn",
    "tslearn",
    "numba",
    "prefect",
)


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def folder_hashes(run: Path) -> dict[str, str]:
    paths = sorted(path for path in run.rglob("*") if path.is_file() and path != run / NAME)
    return {path.relative_to(run).as_posix(): file_hash(path) for path in paths}


def describe_run(run: Path, facts: dict) -> dict:
    """The manifest of a folder that is otherwise complete."""
    versions = {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}
    return {
        "format_version": FORMAT_VERSION,
        **facts,
        "versions": versions,
        "files": folder_hashes(run),
    }


def read_manifest(run: Path) -> dict:
    try:
        manifest = json.loads((run / NAME).read_text(encoding="utf-8"))
        newer = manifest["format_version"] > FORMAT_VERSION
    except FileNotFoundError:
        raise UserError(f"{run} is not a finished run: it has no {NAME}.") from None
    except (ValueError, KeyError, TypeError):
        raise UserError(f"{run / NAME} is damaged.") from None
    if newer:
        raise UserError(f"{run} is from a newer farmrisk. Upgrade to open it.")
    return manifest


def differences(expected: dict[str, str], found: dict[str, str]) -> list[str]:
    def state(name: str) -> str:
        return "missing" if name not in found else "changed" if name in expected else "added"

    names = sorted(expected.keys() | found.keys())
    return [f"{name}: {state(name)}" for name in names if expected.get(name) != found.get(name)]
