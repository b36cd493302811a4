"""Open a folder of extracts in a private, temporary database."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pipelines.database import scratch_database
from pipelines.settings import Settings
from registries.extracts.loaded import Extracts
from registries.extracts.loading import load_extracts


@contextmanager
def open_extracts(
    folder: Path, settings: Settings, required: tuple[str, ...] = ("holdings", "inspections")
) -> Iterator[Extracts]:
    with scratch_database(settings) as db:
        yield load_extracts(db, folder, settings.input, required, settings.profile)
