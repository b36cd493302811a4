"""Read a folder of extracts that no one is still writing to."""

import os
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
from registries.extracts.loaded import Extracts
from registries.sources.files import is_sqlite
from registries.species import MOVEMENT_TABLES
from registries.tables import TABLES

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
        except (UserError, FileNotFoundError) as error:
            _require_unchanged(before, before, _stamps(folder))  # half a file looks like a bad one
            if request.unattended and _lacks_files(folder, settings):
                raise PassingFault(str(error)) from None
            raise
        # A new part beside those read means that the delivery was not complete.
        parts, after = {path.parent for path in extracts.files} - {folder}, _stamps(folder)
        read = [path for path in before | after if path in extracts.files or path.parent in parts]
        _require_unchanged(read, before, after)
        as_of = extracts.resolve_as_of(request.as_of)
        if request.unattended:
            _require_fresh(extracts, as_of, settings)
        return Delivery(extracts, as_of, hashes | extracts.query_hashes, database.pop_all())


def _lacks_files(folder: Path, settings: Settings) -> bool:
    """As it does while a share is not mounted, or a delivery is being replaced."""
    mappings = {name: settings.input.mapping(name) for name in TABLES}
    needed = [
        name
        for name in ("holdings", "inspections")
        if not (mappings[name].files or mappings[name].query)
    ]
    patterns = [pattern for mapping in mappings.values() for pattern in mapping.files]
    present = {entry.name.lower().split(".")[0]: entry for entry in folder.glob("*")}
    folders = [path for name, path in present.items() if name in TABLES and path.is_dir()]
    return (
        any(name not in present for name in needed)
        or not all(any(folder.glob(pattern)) for pattern in patterns)
        or not all(any(path.iterdir()) for path in folders)
    )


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
    """A folder that fails to list raises here, where a search for files would find it empty."""
    stamps = {}
    for parent, folders, names in os.walk(folder, onerror=_raise_fault):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            if path.is_file() and not is_sqlite(path):
                status = path.stat()
                stamps[path] = status.st_size, status.st_mtime_ns
    return stamps


def _raise_fault(error: OSError) -> None:
    if not isinstance(error, PermissionError):  # such as a disk's lost+found
        raise error


def _require_unchanged(paths: Iterable[Path], before: Stamps, after: Stamps) -> None:
    if changed := sorted(path for path in paths if before.get(path) != after.get(path)):
        raise PassingFault(
            f"{changed[0]} changed while it was read. Run again when the delivery is complete."
        ) from None
