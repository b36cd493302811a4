"""Read a folder of extracts that no one is still writing to."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from outputs.stored.formats import file_hash
from pipelines.job.request import Request
from pipelines.loading import open_extracts
from pipelines.settings import Settings
from registries.errors import PassingFault, UserError
from registries.extracts.loading import Extracts
from registries.species import MOVEMENT_TABLES

Stamps = dict[Path, tuple[int, int]]  # each file's size and time of change


@dataclass(frozen=True)
class Delivery:
    extracts: Extracts
    as_of: date
    hashes: dict[str, str]
    database: ExitStack  # closes it


def read_delivery(request: Request, settings: Settings) -> Delivery:
    folder, before = request.extracts, _stamps(request.extracts)
    with ExitStack() as database:
        try:
            extracts = database.enter_context(open_extracts(folder, settings))
            with ThreadPoolExecutor(settings.machine.thread_count) as pool:
                names = (path.relative_to(folder).as_posix() for path in extracts.files)
                hashes = dict(zip(names, pool.map(file_hash, extracts.files), strict=True))
        except (UserError, FileNotFoundError):
            _require_unchanged(before, before, _stamps(folder))  # half a file looks like a bad one
            raise
        # A new part beside those read means that the delivery was not complete.
        parts, after = {path.parent for path in extracts.files} - {folder}, _stamps(folder)
        read = [path for path in before | after if path in extracts.files or path.parent in parts]
        _require_unchanged(read, before, after)
        as_of = extracts.resolve_as_of(request.as_of)
        if request.unattended:
            _require_fresh(extracts, as_of, settings)
        return Delivery(extracts, as_of, hashes, database.pop_all())


def _require_fresh(extracts: Extracts, as_of: date, settings: Settings) -> None:
    allowed = settings.schedule.max_age_days or (
        45 if any(map(extracts.has, MOVEMENT_TABLES)) else 366
    )
    if (date.today() - as_of).days > allowed:
        raise UserError(
            f"The extracts end before {as_of}, more than {allowed} days ago. Refresh them, "
            "or raise schedule.max_age_days."
        )


def _stamps(folder: Path) -> Stamps:
    stamps = {}
    for path in folder.rglob("*"):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.is_file() and not hidden:
            status = path.stat()
            stamps[path] = status.st_size, status.st_mtime_ns
    return stamps


def _require_unchanged(paths: Iterable[Path], before: Stamps, after: Stamps) -> None:
    if changed := sorted(path for path in paths if before.get(path) != after.get(path)):
        raise PassingFault(
            f"{changed[0]} changed while it was read. Run again when the delivery is complete."
        ) from None
