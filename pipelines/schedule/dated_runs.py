"""The deployed flow: one unattended run into a dated folder. Import it in a Prefect session."""

import os
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout
from prefect import flow

from pipelines.commands.options import say
from pipelines.failures import MAIN_JOB, StepFailed, is_outage, may_pass
from pipelines.job.request import Request
from pipelines.workers import wait_for_end
from registries.errors import UserError, in_full

SCHEDULER_PID = "FARMRISK_SCHEDULER_PID"  # on Windows a launcher stands between it and a run
_DATED = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]T*Z"


@flow(name="farmrisk-scheduled", persist_result=False)
def scheduled_run(
    extracts: Path,
    out: Path,
    config: Path | None = None,
    overrides: Path | None = None,
    capacity: int | None = None,
    codebook: Path | None = None,
    retries: int = 0,
    retry_seconds: float = 0,
) -> None:
    """The main job, following on from the last run. Why it failed goes to a private file.

    The retries are those set when the schedule started, for when its settings are out of reach.
    """
    os.umask(0o077)
    threading.Thread(target=_end_with_scheduler, daemon=True).start()
    name = f"{datetime.now(UTC):%Y-%m-%dT%H%M%SZ}"
    request = Request(
        extracts,
        out / name,
        config,
        capacity,
        overrides=overrides,
        codebook=codebook,
        unattended=True,
    )
    try:
        with FileLock(out / ".running.lock", timeout=0):
            _run_patiently(request, retries, retry_seconds)
            _point_latest(out, name)
            say(f"Finished: {out / name}")
    except Timeout:
        say("Skipped: the last run is still going.")
    except Exception as caught:
        failure = caught if isinstance(caught, StepFailed) else StepFailed(MAIN_JOB, caught)
        note, error = out / f"{name}.failed.txt", failure.error
        say(f"Failed at {failure}. See {note}")
        text = [f"{error}\n"] if isinstance(error, UserError) else traceback.format_exception(error)
        with suppress(OSError):
            note.write_text(in_full("".join(text)), encoding="utf-8")
        raise failure from None


def _run_patiently(request: Request, retries: int, retry_seconds: float) -> None:
    """Steps retry themselves. This starts again after a fault between them, or an outage."""
    from pipelines.job.flow import run_flow  # the scheduler itself needs none of its libraries

    for left in range(retries, -1, -1):
        try:
            finished = request.out.parent.glob(f"{_DATED}/manifest.json")
            run_flow(replace(request, previous=max((p.parent for p in finished), default=None)))
            return
        except Exception as error:
            if (request.out / "manifest.json").exists():
                return  # only Prefect has not heard
            if not (left and _worth_a_new_start(error)):
                raise
        say(f"Trying again in {retry_seconds:g} s")
        time.sleep(retry_seconds)


def _worth_a_new_start(error: Exception) -> bool:
    if not isinstance(error, StepFailed):
        return may_pass(error) or is_outage(error)
    return error.step == MAIN_JOB and _worth_a_new_start(error.error)


def _point_latest(out: Path, name: str) -> None:
    """`latest` is a link. Windows allows links to few users, so `latest.txt` holds the name too."""
    draft, link = out / ".latest", out / "latest"
    draft.unlink(missing_ok=True)
    draft.write_text(name, encoding="utf-8")
    draft.replace(out / "latest.txt")
    with suppress(OSError):
        if os.name == "nt":  # it renames nothing onto a link to a folder
            link.unlink(missing_ok=True)
        draft.symlink_to(name, target_is_directory=True)
        draft.replace(link)


def _end_with_scheduler() -> None:
    """A run whose scheduler was killed has no server to report to, and must not linger."""
    wait_for_end(int(os.environ.get(SCHEDULER_PID, os.getppid())))
    os._exit(1)
