"""Point Prefect at a private server, and keep the job's data out of it.

Prefect reads its settings when it is imported, so import it only inside `prefect_session`.
"""

import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from importlib import import_module
from pathlib import Path

from pipelines.failures import StepFailed
from pipelines.folders import work_folder
from registries.errors import UserError

QUIET_AND_OFFLINE = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "PREFECT_SERVER_ALLOW_EPHEMERAL_MODE": "false",
    "PREFECT_SERVER_UI_ENABLED": "false",
    "PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION": "false",  # or it imports every plugin
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    "PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED": "false",
    "PREFECT_RESULTS_PERSIST_BY_DEFAULT": "false",
    "PREFECT_LOGGING_LEVEL": "CRITICAL",
    "PREFECT_INTERNAL_LOGGING_LEVEL": "CRITICAL",
    "PREFECT_LOGGING_TO_API_ENABLED": "false",
}
_CREDENTIALS = ("PREFECT_API_AUTH_STRING", "PREFECT_API_KEY", "PREFECT_API_SSL_CERT_FILE")


@contextmanager
def prefect_session(
    url: str | None = None, home: Path | None = None, port: int = 0
) -> Iterator[None]:
    """Use the server at `url`, else start one on loopback behind a password.

    The server starts while the caller reads. Given a `home` that keeps
    its history, the server also schedules.
    """
    before = dict(os.environ)
    with ExitStack() as stack:
        stack.callback(os.environ.update, before)
        stack.callback(os.environ.clear)
        folder = home or stack.enter_context(work_folder())
        for name in before:
            if name.upper().startswith(("PREFECT_", "OTEL_")) and not (
                url and name in _CREDENTIALS
            ):
                del os.environ[name]
        os.environ.update(QUIET_AND_OFFLINE, PREFECT_HOME=str(folder))
        os.environ["PREFECT_API_URL"] = url or stack.enter_context(
            _server(folder, bool(home), port)
        )
        with chdir(folder):  # away from any .env, prefect.toml or pyproject.toml
            import_module("prefect.context")
        if url:
            _require_answer()
        try:
            yield
        except StepFailed as failure:
            raise failure.error from None
        finally:
            _flush_events()


@contextmanager
def _server(home: Path, scheduling: bool, port: int) -> Iterator[str]:
    password = f"farmrisk:{secrets.token_urlsafe()}"
    os.environ.update(PREFECT_API_AUTH_STRING=password, NO_PROXY="*", no_proxy="*")
    own = {
        "PREFECT_SERVER_API_AUTH_STRING": password,
        "PREFECT_SERVER_DATABASE_MIGRATE_ON_START": str(scheduling),
    }
    mode = "scheduling" if scheduling else "once"
    module = "pipelines.prefect_setup.private_server"
    with (
        (home / "server.log").open("w") as log,
        subprocess.Popen(
            [sys.executable, "-P", "-m", module, mode, str(port), str(os.getpid())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            env=os.environ | own,
            cwd=home,  # away from any prefect.toml or .env
        ) as process,
    ):
        try:
            bound = process.stdout.readline().strip() if process.stdout else b""
            if not bound.isdigit():
                raise UserError(f"Prefect's server could not listen on 127.0.0.1, port {port}.")
            yield f"http://127.0.0.1:{int(bound)}/api"
        finally:
            process.kill()


def _require_answer() -> None:
    import httpx
    from prefect import get_client

    try:
        with get_client(sync_client=True) as client:
            client.read_flows(limit=1)
    except (httpx.HTTPError, ValueError) as error:
        raise UserError(
            f"The Prefect server of machine.prefect_url does not answer ({type(error).__name__}). "
            "Check its address, which ends in /api, and PREFECT_API_AUTH_STRING."
        ) from None


def _flush_events() -> None:
    """Deliver the last task states while the server still runs."""
    if worker := sys.modules.get("prefect.events.worker"):
        worker.EventsWorker.drain_all(timeout=10)
