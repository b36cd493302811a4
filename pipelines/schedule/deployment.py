"""Serve the scheduled deployment."""

import asyncio
import hashlib
import os
import time
import zoneinfo
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from pipelines.commands.options import say
from pipelines.folders import require_usable
from pipelines.prefect_setup.session import prefect_session
from pipelines.settings import load_settings
from registries.errors import UserError

_WAIT_SECONDS = 10  # between calls to a server that is away


def serve(cron: str, timezone: str, port: int, out: Path, extracts: Path, **choices: Any) -> None:
    settings = load_settings(choices["config"], extracts)
    if timezone not in zoneinfo.available_timezones():
        raise UserError(f"{timezone!r} is no time zone. Use a name such as Europe/Zurich.")
    home = out / ".prefect"
    out.mkdir(mode=0o700, parents=True, exist_ok=True)
    home.mkdir(mode=0o700, exist_ok=True)
    require_usable(out / ".rehearsal")
    patience = settings.schedule.model_dump(include={"retries", "retry_seconds"})
    parameters = {"extracts": extracts, "out": out, **choices, **patience}
    try:
        with FileLock(home / "serving.lock", timeout=0):
            os.chdir(home)  # runs start here, away from any prefect.toml or module of that name
            with prefect_session(settings.machine.prefect_url, home, port):
                _serve(cron, timezone, parameters, home, bool(settings.machine.prefect_url))
    except Timeout:
        raise UserError(f"Another `farmrisk schedule` already serves {out}.") from None


def _serve(
    cron: str, timezone: str, parameters: dict[str, Any], home: Path, offices_server: bool
) -> None:
    from prefect.deployments.runner import EntrypointType
    from prefect.schedules import Cron

    from pipelines.schedule.dated_runs import SCHEDULER_PID, scheduled_run

    try:
        when = Cron(cron, timezone=timezone)
    except ValueError:
        raise UserError(
            f'{cron!r} is no cron expression. "0 5 * * 1" is Mondays at five.'
        ) from None
    name = "farmrisk-" + hashlib.sha256(str(parameters["out"]).encode()).hexdigest()[:8]
    deployment: Any = scheduled_run.to_deployment(
        name,
        schedule=when,
        paused=False,
        parameters=parameters,
        concurrency_limit=None,  # a kill would hold its slot for good; a file lock keeps runs apart
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    access = (
        f"{key}={os.environ[key]}\n"
        for key in ("PREFECT_API_URL", "PREFECT_API_AUTH_STRING")
        if key in os.environ
    )
    (home / "access.env").write_text("".join(access), encoding="utf-8")
    os.environ[SCHEDULER_PID] = str(os.getpid())
    say(f"Serving {deployment.full_name} at {os.environ['PREFECT_API_URL']}. Ctrl-C stops it.")
    _keep_serving(deployment, offices_server)


def _keep_serving(deployment: Any, offices_server: bool) -> None:
    """Prefect's runner gives up on a server that is away for a few minutes, so start another."""
    from prefect.runner import Runner

    from pipelines.schedule.recovery import close_stale_runs, make_up_run

    owed = away = False
    while True:
        # Never paused, so that a run that falls due while we are stopped is known to be missed.
        runner = Runner(limit=2, pause_on_shutdown=False)
        try:
            owed = close_stale_runs(deployment.full_name) or owed
            registered: Any = runner.add_deployment(deployment)
            if away:
                say("The Prefect server answers again.")
            if owed:
                make_up_run(registered)
                say("Making up for a run that was missed or cut short.")
            owed = away = False
            asyncio.run(runner.start())
            return
        except KeyboardInterrupt:
            return
        except Exception as error:
            if runner.stopping:
                return
            cause = type(error).__name__
            if not offices_server:
                raise UserError(
                    f"The private Prefect server failed ({cause}); see .prefect/server.log in "
                    "--out. Start `schedule` again. Deleting .prefect loses only Prefect's history."
                ) from None
            if not away:
                say(f"The Prefect server does not serve ({cause}). Waiting for it.")
            away = True
        time.sleep(_WAIT_SECONDS)
