"""A schedule goes on after a kill, an outage of its server, or a share that was away."""

import os
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import date

import httpx
import psutil
import pytest

from pipelines.prefect_setup.session import QUIET_AND_OFFLINE
from tests.pipelines.job.test_unattended import wait_for
from tests.running import farmrisk, simulated

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="uses signals")]
SETTINGS = "[model]\ntrees = 20\n[schedule]\nmax_age_days = 400\nretry_seconds = 4\nretries = 20\n"
# The command, with a client that gives up on a server in seconds instead of minutes.
IMPATIENT = """
from pipelines import cli
from pipelines.prefect_setup.session import QUIET_AND_OFFLINE

QUIET_AND_OFFLINE.update(PREFECT_CLIENT_MAX_RETRIES="1", PREFECT_RUNNER_POLL_FREQUENCY="2")
cli.main()
"""
OFTEN, NEVER = "* * * * * */10", "0 0 29 2 *"


@pytest.fixture
def extracts(tmp_path):
    first_day = date(date.today().year - 4, 1, 1)
    folder = simulated(tmp_path / "in", holdings=200, first_day=first_day, years=4)
    (folder / "farmrisk.toml").write_text(SETTINGS)
    return folder


@contextmanager
def until_power_cut(command, log, **options):
    with log.open("w") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file, **options)
    try:
        yield process
    finally:
        if process.poll() is None:
            for victim in (process, *psutil.Process(process.pid).children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    victim.kill()
        process.wait()


def schedule(extracts, out, cron, log):
    command = ["schedule", extracts, "--cron", cron, "--timezone", "UTC", "--out", out]
    return until_power_cut([sys.executable, "-c", IMPATIENT, *command], log)


def finished(out):
    return sorted(out.glob("2*/manifest.json"))


def test_a_run_cut_short_is_made_up_once_the_share_is_back(extracts, tmp_path):
    out, log = tmp_path / "runs", tmp_path / "log"
    with schedule(extracts, out, OFTEN, log):
        wait_for(lambda: "Build features" in log.read_text())
    assert not finished(out) and list(out.glob(".farmrisk-work-*"))
    with schedule(extracts, out, NEVER, log):
        wait_for(lambda: "Serving" in log.read_text())
        shutil.move(extracts, tmp_path / "unmounted")
        wait_for(lambda: "Trying again" in log.read_text())
        shutil.move(tmp_path / "unmounted", extracts)
        wait_for(lambda: "Finished" in log.read_text())

        def states():
            with closing(sqlite3.connect(out / ".prefect" / "prefect.db")) as db:
                return {state for (state,) in db.execute("SELECT state_type FROM flow_run")}

        wait_for(lambda: "RUNNING" not in states(), 30)
        assert "CRASHED" in states()
    [manifest] = finished(out)
    assert '"trees": 20' in manifest.read_text()
    assert farmrisk("verify", out / "latest").returncode == 0
    assert not list(out.glob(".farmrisk-work-*"))


def test_a_schedule_outlasts_an_outage_of_the_offices_server(extracts, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, home = f"http://127.0.0.1:{port}/api", tmp_path / "office"
    home.mkdir()
    (extracts / "farmrisk.toml").write_text(f'{SETTINGS}[machine]\nprefect_url = "{url}"\n')

    @contextmanager
    def server():
        module = "pipelines.prefect_setup.private_server"
        command = [sys.executable, "-m", module, "scheduling", str(port), str(os.getpid())]
        env = os.environ | QUIET_AND_OFFLINE | {"PREFECT_HOME": str(home)}
        with until_power_cut(command, home / "log", cwd=home, env=env):
            wait_for(lambda: str(port) in (home / "log").read_text())
            httpx.get(f"{url}/health", timeout=200, trust_env=False).raise_for_status()
            yield

    out, log = tmp_path / "runs", tmp_path / "log"
    with ExitStack() as serving:
        with server():
            process = serving.enter_context(schedule(extracts, out, OFTEN, log))
            wait_for(lambda: "Build features" in log.read_text())
        wait_for(lambda: "Waiting for it" in log.read_text())
        before = len(finished(out))
        with server():
            wait_for(lambda: len(finished(out)) > before)
            process.terminate()
            assert process.wait(60) == 0
    assert "answers again" in log.read_text()
