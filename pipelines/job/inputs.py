"""Read the extracts, and take from them all that the later stages need."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pandas as pd

from features.examples import PastYear, past_years
from features.farm.measures import places, species_to_rank
from features.inspections.measures import known_visits
from features.measuring import take_snapshot
from features.snapshot import Snapshot
from outputs.stored.manifest import file_hash
from pipelines.job.request import Request
from pipelines.loading import open_extracts
from pipelines.settings import Settings
from registries.errors import UserError
from registries.extracts.loading import Extracts
from registries.extracts.quality import Quality, assess_quality
from registries.extracts.rejects import rejected_rows, write_rejects
from registries.overrides import read_overrides
from registries.sources.files import is_synthetic
from registries.species import MOVEMENT_TABLES

MOST_SPECIES = 50


class ExtractsChanged(UserError):
    """Passes once the delivery is complete, so a scheduled run tries again."""


@dataclass(frozen=True)
class Inputs:
    as_of: date
    records_from: date  # the start of the inspections' coverage
    snapshots: dict[str, Snapshot]
    years: dict[str, list[PastYear]]
    visits: pd.DataFrame
    places: pd.DataFrame
    overrides: pd.DataFrame
    quality: Quality
    contradictions: dict[str, int]
    synthetic: bool


@contextmanager
def open_unchanged(folder: Path, settings: Settings) -> Iterator[tuple[Extracts, dict[str, str]]]:
    """The extracts, and their files' hashes, which are complete when the block ends."""
    before, hashes = _stamps(folder), dict[str, str]()
    try:
        with open_extracts(folder, settings) as extracts, ThreadPoolExecutor(1) as hasher:
            pending = hasher.map(file_hash, extracts.files)
            yield extracts, hashes
            names = (path.relative_to(folder).as_posix() for path in extracts.files)
            hashes.update(zip(names, pending, strict=True))
    except (UserError, FileNotFoundError):
        _require_unchanged(before, before, _stamps(folder))  # half a file looks like a bad one
        raise
    # A new part beside those read means that the delivery was not complete.
    parts = {path.parent for path in extracts.files} - {folder}
    after = _stamps(folder)
    relevant = [path for path in before | after if path in extracts.files or path.parent in parts]
    _require_unchanged(relevant, before, after)


def choose_as_of(extracts: Extracts, request: Request) -> date:
    as_of = extracts.resolve_as_of(request.as_of)
    if request.today:
        moved = any(extracts.has(table) for table in MOVEMENT_TABLES)
        allowed = request.settings.schedule.max_age_days or (45 if moved else 366)
        if (request.today - as_of).days > allowed:
            raise UserError(
                f"The extracts end before {as_of}, more than {allowed} days ago. Refresh them, "
                "or raise schedule.max_age_days."
            )
    return as_of


def snapshots_at(extracts: Extracts, as_of: date, settings: Settings) -> dict[str, Snapshot]:
    """Each species that some holding keeps."""
    kinds = species_to_rank(extracts, as_of)
    if len(kinds) > MOST_SPECIES:
        raise UserError(f"The extracts name {len(kinds)} species; the limit is {MOST_SPECIES}.")
    snapshots = {
        kind.name: take_snapshot(extracts, as_of, kind, settings.features) for kind in kinds
    }
    snapshots = {name: snapshot for name, snapshot in snapshots.items() if len(snapshot)}
    if not snapshots:
        raise UserError(
            f"No open holding keeps any species before {as_of}. Check --as-of, or give "
            "`holdings` a `species` column."
        )
    return snapshots


def gather_inputs(extracts: Extracts, as_of: date, request: Request, draft: Path) -> Inputs:
    settings = request.settings
    write_rejects(rejected_rows(extracts), draft / "rejects.csv")
    quality = assess_quality(extracts, as_of)
    overrides = read_overrides(extracts.db, request.overrides).to_pandas()
    snapshots = snapshots_at(extracts, as_of, settings)
    most = 0 if request.model else settings.model.training_years
    inspected = extracts.coverage("inspections", as_of)
    return Inputs(
        as_of,
        inspected.start if inspected else as_of,
        snapshots,
        {
            name: past_years(extracts, as_of, own.species, settings.features, most)
            for name, own in snapshots.items()
        },
        known_visits(extracts, as_of),
        places(extracts),
        overrides,
        quality,
        extracts.contradictions,
        is_synthetic(request.extracts),
    )


def _stamps(folder: Path) -> dict[Path, tuple[int, int]]:
    stamps = {}
    for path in folder.rglob("*"):
        if (
            not any(part.startswith(".") for part in path.relative_to(folder).parts)
            and path.is_file()
        ):
            status = path.stat()
            stamps[path] = status.st_size, status.st_mtime_ns
    return stamps


def _require_unchanged(paths: Iterable[Path], before: dict, after: dict) -> None:
    if changed := sorted(path for path in paths if before.get(path) != after.get(path)):
        raise ExtractsChanged(
            f"{changed[0]} changed while it was read. Run again when the delivery is complete."
        ) from None
