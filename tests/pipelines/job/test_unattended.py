"""Whole runs with their child processes: what they connect to, log and leave readable."""

import json
import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from datetime import date
from pathlib import Path

import httpx
import pandas as pd
import psutil
import pytest

from pipelines.prefect_setup.session import prefect_session
from tests.pipelines.job.test_faults import alive
from tests.running import COMMAND, farmrisk, simulated

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="uses signals")]

# Every Python process records where it connects, and is stopped before it leaves the machine.
WATCH = """
import os, sys

def watch(event, arguments):
    host = None
    if event in ("socket.connect", "socket.sendto", "socket.bind"):
        host = arguments[1][0] if isinstance(arguments[1], tuple) else None
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0].decode() if isinstance(arguments[0], bytes) else arguments[0]
    if host is not None:
        with open(os.environ["CONNECTIONS"], "a") as log:
            print(os.getpid(), host, file=log)
        if host not in ("127.0.0.1", "::1", "localhost"):
            raise OSError("not loopback")

sys.addaudithook(watch)
"""


@pytest.fixture
def watched(tmp_path):
    """An environment with a stray Prefect address and proxy, which nothing may use."""
    (tmp_path / "sitecustomize.py").write_text(WATCH)
    with socket.create_server(("127.0.0.1", 0)) as decoy:
        url = f"http://127.0.0.1:{decoy.getsockname()[1]}"
        yield {
            "PYTHONPATH": os.pathsep.join([str(tmp_path), str(Path(__file__).parents[3])]),
            "CONNECTIONS": str(tmp_path / "connections"),
            "PREFECT_API_URL": f"{url}/api",
            "HTTP_PROXY": url,
        }
        decoy.setblocking(False)
        with pytest.raises(BlockingIOError):
            decoy.accept()
    processes, hosts = zip(
        *map(str.split, (tmp_path / "connections").read_text().splitlines()), strict=True
    )
    assert len(set(processes)) >= 2
    assert set(hosts) <= {"127.0.0.1", "::1", "localhost"}


@pytest.fixture
def extracts(tmp_path):
    first_day = date(date.today().year - 4, 1, 1)
    folder = simulated(
        tmp_path / "in", holdings=500, violation_rate=0.3, first_day=first_day, years=4
    )
    settings = "[model]\ntrees = 20\n[schedule]\nmax_age_days = 400\nretry_seconds = 0\n"
    (folder / "farmrisk.toml").write_text(settings)
    return folder


def identifiers(extracts):
    holdings = pd.read_csv(extracts / "holdings.csv", dtype=str)["holding_id"]
    return [*holdings, "CH12000"]


def wait_for(condition, seconds=200):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.3)
    return result


def test_a_run_is_quiet_private_and_stays_on_loopback(extracts, watched, tmp_path):
    (tmp_path / ".env").write_text("PREFECT_API_REQUEST_TIMEOUT=never\n")
    (tmp_path / "prefect.toml").write_text("[client]\nmax_retries = -1\n")
    (tmp_path / "pyproject.toml").write_text("[tool.prefect\n")
    result = farmrisk("run", extracts, "--out", tmp_path / "run", env=watched, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    steps = ("Read", "As of", "Build", "Match", "Find", "Backtest", "Score", "Plan", "Write")
    assert [line for line in result.stderr.splitlines() if not line.startswith(steps)] == []
    assert not any(name in result.stdout + result.stderr for name in identifiers(extracts))
    assert {path.stat().st_mode & 0o077 for path in (tmp_path / "run").glob("**/*")} == {0}
    assert (tmp_path / "run").stat().st_mode & 0o077 == 0


def test_scheduled_runs_fire_follow_on_and_fail_without_leaking(extracts, watched, tmp_path):
    out, log = tmp_path / "runs", tmp_path / "log"
    when = "--cron", "* * * * * */5", "--timezone", "Europe/Zurich"
    with log.open("w") as file:
        command = [*COMMAND, "schedule", extracts, *when, "--out", out]
        process = subprocess.Popen(command, stdout=file, stderr=file, env=os.environ | watched)
    try:
        wait_for(lambda: (out / "latest" / "changes.csv").exists())
        access = dict(
            line.split("=") for line in (out / ".prefect" / "access.env").read_text().split()
        )
        assert (
            httpx.post(f"{access['PREFECT_API_URL']}/flows/filter", trust_env=False).status_code
            == 401
        )
        assert farmrisk("schedule", extracts, *when, "--out", out).returncode == 2

        names = identifiers(extracts)
        (extracts / "inspections.csv").write_text(
            f"holding_id,species,inspected_on,violation\nA,cattle,{names[0]},no"
        )
        note = wait_for(lambda: next(out.glob("*.failed.txt"), None))
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGTERM)
        process.wait(60)
    finally:
        process.kill()
    assert alive(children) == []
    runs = sorted(path.parent for path in out.glob("2*/manifest.json"))
    assert (out / "latest").resolve() == runs[-1]
    assert farmrisk("verify", out / "latest").returncode == 0
    assert names[0] in note.read_text()
    database = "\n".join(sqlite3.connect(out / ".prefect" / "prefect.db").iterdump())
    assert "Build features" in database
    logged = database + log.read_text() + (out / ".prefect" / "server.log").read_text()
    assert not set(names) & set(re.findall(r"(?<![\w.-])\d{7}(?![\w.-])|CH12000", logged))


RETRYING = """
import sys
from pathlib import Path
from pipelines.prefect_setup.session import prefect_session
from registries.errors import UserError

with prefect_session():
    from pipelines.job import delivery
    from pipelines.schedule.dated_runs import scheduled_run

    for error in (OSError("busy"), UserError("bad input")):
        calls = []

        def failing(*_):
            calls.append(1)
            raise error

        delivery.open_extracts = failing
        state = scheduled_run(Path(sys.argv[1]), Path(sys.argv[1]), return_state=True)
        print(state.name, len(calls))
"""


def test_passing_faults_are_retried_and_bad_input_is_not(tmp_path):
    (tmp_path / "farmrisk.toml").write_text("[schedule]\nretries = 2\nretry_seconds = 0\n")
    for table in ("holdings", "inspections"):
        (tmp_path / f"{table}.csv").touch()
    result = subprocess.run(
        [sys.executable, "-c", RETRYING, tmp_path], capture_output=True, text=True
    )
    assert result.stdout.splitlines() == ["Failed 3", "Failed 1"], result.stderr
    assert not (tmp_path / "latest.txt").exists()


def test_a_wrong_schedule_gets_a_plain_message(tmp_path):
    for cron, zone in (("every day", "UTC"), ("0 5 * * 1", "Zurich")):
        result = farmrisk(
            "schedule", tmp_path, "--cron", cron, "--timezone", zone, "--out", tmp_path / "runs"
        )
        assert result.returncode == 2
        assert " is no " in result.stderr


def test_the_offices_own_server_is_used_when_named(extracts, tmp_path):
    with prefect_session():
        url, password = os.environ["PREFECT_API_URL"], os.environ["PREFECT_API_AUTH_STRING"]
        with (extracts / "farmrisk.toml").open("a") as settings:
            settings.write(f'[machine]\nprefect_url = "{url}"\n')
        arguments = "run", extracts, "--out", tmp_path / "run"
        refused = farmrisk(*arguments, env={"PREFECT_API_AUTH_STRING": "no:no"})
        assert (refused.returncode, "prefect_url" in refused.stderr) == (2, True)
        assert farmrisk(*arguments).returncode == 0

        def stored(kind):
            return httpx.post(f"{url}/{kind}/filter", auth=tuple(password.split(":"))).json()

        runs, tasks, artifacts = map(stored, ("flow_runs", "task_runs", "artifacts"))
    assert [run["state_name"] for run in runs] == ["Completed"]
    named = {task["name"]: task for task in tasks}
    [source] = named["Build features"]["task_inputs"]["delivery"]
    assert source["id"] == named["Read and check"]["id"]
    assert "Backtest and train: pigs" in named
    figures = {row["figure"]: row["value"] for row in json.loads(artifacts[0]["data"])}
    assert figures["Visits planned"] == len(pd.read_parquet(tmp_path / "run" / "plan.parquet"))
    assert figures["Seconds: Build features"] > 0
