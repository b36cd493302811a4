"""Private output folders that appear whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from registries.errors import PassingFault, UserError

_PREFIX = ".farmrisk-work-"


@contextmanager
def work_folder(parent: Path | None = None) -> Iterator[Path]:
    """A folder for this user alone, removed afterwards, or by the next job if this one is killed.

    It is made in `parent`, by default the system's temporary folder.
    """
    parent = parent or Path(tempfile.gettempdir())
    _clear_abandoned(parent)
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
    try:
        with FileLock(folder / "lock"):
            (folder / "locked").touch()
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def new_folder(out: Path) -> Iterator[Path]:
    """Yield a folder to fill, which becomes `out` if the block succeeds."""
    out = out.resolve()
    require_usable(out)
    with work_folder(out.parent) as work:
        draft = work / "draft"
        draft.mkdir(mode=0o700)
        yield draft
        _flush(draft)
        _require_vacant(out)
        if out.exists():
            out.rmdir()
        draft.rename(out)


def require_usable(out: Path) -> None:
    """Rehearse the last step of a job, so that it cannot fail after all the work is done."""
    out = out.resolve()
    _require_vacant(out)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with work_folder(out.parent) as work:
            (work / "draft").mkdir()
            (work / "draft").rename(work / "renamed")
            if out.exists():
                out.rename(work / "aside").rename(out)
    except OSError as error:
        raise PassingFault(
            f"{out} cannot be written ({error.strerror}). It is filled beside its place and then "
            f"renamed, so it must be no mount point, and {out.parent} must be writable. "
            "Name a new folder inside a writable one with --out."
        ) from None


def _flush(folder: Path) -> None:
    """Or a power cut could leave empty files under the name of a finished folder."""
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("rb+") as file:
                os.fsync(file.fileno())


def _require_vacant(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UserError(f"{out} exists and is not an empty folder. Name a new one with --out.")


def _clear_abandoned(parent: Path) -> None:
    """The system frees a dead process's lock, so a lock that can be taken has no owner."""
    for folder in parent.glob(f"{_PREFIX}*"):
        with suppress(Timeout, OSError):
            if (folder / "locked").exists() and not folder.is_symlink():
                with FileLock(folder / "lock", timeout=0):
                    pass
                shutil.rmtree(folder)
