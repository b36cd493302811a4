"""A private, temporary database, and its failures in the user's words."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from pipelines.folders import work_folder
from pipelines.settings import Settings
from registries.database import Database, connect
from registries.errors import PassingFault

_MEMORY_MB = 2400


@contextmanager
def scratch_database(settings: Settings, beside: Path | None = None) -> Iterator[Database]:
    """It spills to the system's temporary folder, or next to the path `beside`."""
    machine = settings.machine
    with (
        work_folder(beside and beside.parent) as work,
        connect(work / "spill", machine.memory_mb or _MEMORY_MB, machine.thread_count) as db,
        machine_faults_explained(),
    ):
        yield db


@contextmanager
def machine_faults_explained() -> Iterator[None]:
    try:
        yield
    except duckdb.IOException as error:  # such as a full disk
        raise OSError(str(error).splitlines()[0]) from None
    except duckdb.OutOfMemoryException:
        raise PassingFault(
            "The extracts need more memory or temporary disk space than they were given. "
            "Raise machine.memory_mb, or point TMPDIR to a larger disk."
        ) from None
