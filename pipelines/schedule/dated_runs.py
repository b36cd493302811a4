"""The deployed flow: one unattended run into a dated folder. Import it in a Prefect session."""

import os
import threading
import time
import traceback
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock, Timeout
from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from pipelines.commands.options import say
from pipelines.job.request import Request
from pipelines.prefect_setup.session import StepFailed, step
from pipelines.settings import load_settings
from registries.errors import UserError

_DATED = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]T*Z"


@flow(name="farmrisk-scheduled", persist_result=False)
def scheduled_run(
    extracts: Path,
    out: Path,
    config: Path | None = None,
    overrides: Path | None = None,
    capacity: int | None = None,
) -> None:
    """Passing faults are retried, and bad input is not. Why a run failed goes to a private file."""
    os.umask(0o077)
    threading.Thread(target=_end_with_scheduler, daemon=True).start()
    name = f"{datetime.now(UTC):%Y-%m-%dT%H%M%SZ}"
    try:
        with FileLock(out / ".running.lock", timeout=0):
            settings = step("Read settings", lambda: load_settings(config, extracts))
            earlier = sorted(manifest.parent for manifest in out.glob(f"{_DATED}/manifest.json"))
            request = Request(
                extracts,
                out / name,
                settings.with_capacity(capacity),
                previous=earlier[-1] if earlier else None,
                overrides=overrides,
                today=date.today(),
            )
            _attempts(request)
            _point_latest(out, name)
            say(f"Finished: {out / name}")
    except Timeout:
        say("Skipped: the last run is still going.")
    except StepFailed as failure:
        note = out / f"{name}.failed.txt"
        say(f"Failed at {failure}. See {note}")
        error = failure.error or failure
        text = [f"{error}\n"] if isinstance(error, UserError) else traceback.format_exception(error)
        with suppress(OSError):
            note.write_text("".join(text), encoding="utf-8")
        raise


def _attempts(request: Request) -> None:
    from pipelines.job.inputs import ExtractsChanged
    from pipelines.job.steps import main_job

    def is_passing(_: Any, __: Any, state: Any) -> bool:
        error = getattr(state.result(raise_on_failure=False), "error", None)
        return isinstance(error, OSError | MemoryError | ExtractsChanged)

    @task(
        name="Attempt",
        cache_policy=NO_CACHE,
        persist_result=False,
        retries=request.settings.schedule.retries,
        retry_delay_seconds=request.settings.schedule.retry_seconds,
        retry_condition_fn=is_passing,
    )
    def attempt() -> None:
        step("Main job", lambda: main_job(request, step, say))

    attempt()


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
