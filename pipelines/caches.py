"""Let the libraries work for an account that can write neither its home nor the install folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path

from pipelines.folders import work_folder


@contextmanager
def writable_caches() -> Iterator[None]:
    """Enter this before importing numba or matplotlib. What they compile then lasts one command."""
    if _has_cache_folder():
        yield
        return
    with work_folder() as folder:
        stand_ins = {"MPLCONFIGDIR": folder / "matplotlib"}
        if not _can_write(Path(__file__).parent):
            stand_ins["NUMBA_CACHE_DIR"] = folder / "numba"
        if not os.access(os.path.expanduser("~"), os.R_OK):  # noqa: PTH111 (Path.home may raise)
            os.environ["HOME"] = str(folder)
        for name, path in stand_ins.items():
            os.environ.setdefault(name, str(path))
        os.environ["XDG_CACHE_HOME"] = str(folder)
        yield


def _has_cache_folder() -> bool:
    try:
        return _can_write(user_cache_path("farmrisk", ensure_exists=True))
    except OSError, RuntimeError:
        return False


def _can_write(folder: Path) -> bool:
    """Not with `tempfile`, which on Windows takes a refusal for a name in use, and tries on."""
    probe = folder / f".probe-{uuid4().hex}"
    try:
        probe.touch()
        probe.unlink()
    except OSError:
        return False
    return True
