"""Serve the scheduled deployment."""

import hashlib
import os
import zoneinfo
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from pipelines.commands.options import say
from pipelines.prefect_setup.session import prefect_session
from pipelines.settings import load_settings
from registries.errors import UserError


def serve(cron: str, timezone: str, port: int, out: Path, extracts: Path, **choices: Any) -> None:
    settings = load_settings(choices["config"], extracts)
    if timezone not in zoneinfo.available_timezones():
        raise UserError(f"{timezone!r} is no time zone. Use a name such as Europe/Zurich.")
    home = out / ".prefect"
    out.mkdir(mode=0o700, parents=True, exist_ok=True)
    home.mkdir(mode=0o700, exist_ok=True)
    parameters = {"extracts": extracts, "out": out, **choices}
    try:
        with FileLock(home / "serving.lock", timeout=0):
            os.chdir(home)  # runs start here, away from any prefect.toml or module of that name
            with prefect_session(settings.machine.prefect_url, home, port):
                _serve(cron, timezone, parameters, home)
    except Timeout:
        raise UserError(f"Another `farmrisk schedule` already serves {out}.") from None


def _serve(cron: str, timezone: str, parameters: dict[str, Any], home: Path) -> None:
    import prefect
    from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
    from prefect.deployments.runner import EntrypointType
    from prefect.schedules import Cron

    from pipelines.schedule.dated_runs import scheduled_run

    try:
        when = Cron(cron, timezone=timezone)
    except ValueError:
        raise UserError(
            f'{cron!r} is no cron expression. "0 5 * * 1" is Mondays at five.'
        ) from None
    name = "farmrisk-" + hashlib.sha256(str(parameters["out"]).encode()).hexdigest()[:8]
    deployment = scheduled_run.to_deployment(
        name,
        schedule=when,
        paused=False,
        parameters=parameters,
        # A run that falls due during another is dropped, not queued.
        concurrency_limit=ConcurrencyLimitConfig(
            limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW
        ),
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    access = (
        f"{key}={os.environ[key]}\n"
        for key in ("PREFECT_API_URL", "PREFECT_API_AUTH_STRING")
        if key in os.environ
    )
    (home / "access.env").write_text("".join(access), encoding="utf-8")
    say(f"Serving {scheduled_run.name}/{name} at {os.environ['PREFECT_API_URL']}. Ctrl-C stops it.")
    prefect.serve(deployment, limit=2, print_starting_message=False)  # type: ignore[arg-type]
