"""The deployed flow: one unattended run into a dated folder. Import it in a Prefect session."""

import os
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import psutil
from filelock import FileLock, Timeout
from prefect import flow

from pipelines.commands.options import say
from pipelines.failures import StepFailed
from pipelines.job.request import Request
from registries.errors import UserError, in_full

_DATED = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]T*Z"


@flow(name="farmrisk-scheduled", persist_result=False)
def scheduled_run(
    extracts: Path,
    out: Path,
    config: Path | None = None,
    overrides: Path | None = None,
    capacity: int | None = None,
) -> None:
    """The main job, following on from the last run. Why it failed goes to a private file."""
    from pipelines.job.flow import run_flow  # the scheduler itself needs none of its libraries

    os.umask(0o077)
    threading.Thread(target=_end_with_scheduler, daemon=True).start()
    name = f"{datetime.now(UTC):%Y-%m-%dT%H%M%SZ}"
    try:
        with FileLock(out / ".running.lock", timeout=0):
            last = max((path.parent for path in out.glob(f"{_DATED}/manifest.json")), default=None)
            request = Request(extracts, out / name, config, capacity, overrides=overrides)
            run_flow(replace(request, previous=last, unattended=True))
            _point_latest(out, name)
            say(f"Finished: {out / name}")
    except Timeout:
        say("Skipped: the last run is still going.")
    except StepFailed as failure:
        note, error = out / f"{name}.failed.txt", failure.error
        say(f"Failed at {failure}. See {note}")
        text = [f"{error}\n"] if isinstance(error, UserError) else traceback.format_exception(error)
        with suppress(OSError):
            note.write_text(in_full("".join(text)), encoding="utf-8")
        raise


def _point_latest(out: Path, name: str) -> None:
    """`latest` is a link. Windows allows links to few users, so `latest.txt` holds the name too."""
    draft = out / ".latest"
    draft.unlink(missing_ok=True)
    draft.write_text(name, encoding="utf-8")
    draft.replace(out / "latest.txt")
    with suppress(OSError):
        draft.symlink_to(name, target_is_directory=True)
        draft.replace(out / "latest")


def _end_with_scheduler() -> None:
    """A run whose scheduler was killed has no server to report to, and must not linger."""
    with suppress(psutil.Error):
        if parent := psutil.Process().parent():
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
    os._exit(1)
