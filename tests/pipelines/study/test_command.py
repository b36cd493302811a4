"""`farmrisk study` as a user runs it, on local cores and on a real Dask cluster."""

import re
import socket
import subprocess
import time

import pandas as pd
import psutil
import pytest
from distributed import Client

from benchmarks.study_cluster import loopback_cluster, study_command
from registries.simulation import World, simulate

pytestmark = pytest.mark.slow
REPEATS = 10
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


@pytest.fixture(scope="module")
def extracts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extracts")
    simulate(
        folder, World(holdings=600, herd_scale=0.2, violation_rate=0.1, only_cattle_and_pigs=True)
    )
    (folder / "farmrisk.toml").write_text("[model]\ntrees = 150\n[machine]\nthreads = 2\n")
    return folder


def command(extracts, out, *options):
    return study_command(extracts, out, "--species=cattle", f"--repeats={REPEATS}", *options)


def wait_for_checkpoints(process, out, count):
    while len(list(out.parent.glob(f"{out.name}.checkpoints/*/*.npz"))) < count:
        assert process.poll() is None, process.communicate()
        time.sleep(0.02)


def metrics(out):
    return pd.read_parquet(out / "metrics.parquet")


@pytest.fixture(scope="module")
def uninterrupted(extracts, tmp_path_factory):
    out = tmp_path_factory.mktemp("study") / "out"
    done = subprocess.run(command(extracts, out), **PIPES)
    assert done.returncode == 0 and "Warning" not in done.stderr, done.stderr
    return out


def test_a_study_leaves_its_results_and_names_no_holding(extracts, uninterrupted):
    rows = metrics(uninterrupted)
    keys = ["species", "classifier", "threshold_rule", "repeat"]
    assert list(rows) == [*keys, "auc", "sensitivity", "precision", "accuracy", "f1", "fpr"]
    assert len(rows.drop_duplicates(keys)) == len(rows) == 5 * 3 * REPEATS
    assert set(rows["threshold_rule"]) == {"f1", "fpr20", "compromise"}
    assert rows.query("classifier == 'forest'")["auc"].mean() > 0.65
    assert list(uninterrupted.parent.iterdir()) == [uninterrupted]
    page = (uninterrupted / "report.html").read_text(encoding="utf-8")
    assert "The extracts are simulated" in page
    holdings = pd.read_csv(extracts / "holdings.csv", dtype=str)["holding_id"]
    assert not set(re.findall(r"\d{7}", page)) & set(holdings)


def test_a_killed_study_resumes_to_the_same_results(extracts, uninterrupted, tmp_path):
    out = tmp_path / "out"
    with subprocess.Popen(command(extracts, out), **PIPES) as process:
        wait_for_checkpoints(process, out, 2)
        children = psutil.Process(process.pid).children()
        process.kill()
        process.communicate(timeout=30)  # the pipes close once its workers have ended too
    assert children and not out.exists()
    said = subprocess.run(command(extracts, out), check=True, **PIPES).stderr
    assert 2 <= int(re.findall(rf"(\d+) of {REPEATS} repeats are already", said)[0]) < REPEATS
    assert metrics(out).equals(metrics(uninterrupted))
    assert list(tmp_path.iterdir()) == [out]


def test_a_cluster_that_loses_a_worker_gives_the_same_results(extracts, uninterrupted, tmp_path):
    out = tmp_path / "out"
    with (
        loopback_cluster(tmp_path / "dask", workers=2) as (address, workers),
        Client(address, set_as_default=False) as client,
    ):
        client.wait_for_workers(2, timeout=60)
        with subprocess.Popen(command(extracts, out, "--cluster", address), **PIPES) as process:
            wait_for_checkpoints(process, out, 2)
            assert all(client.processing().values())  # so the victim has repeats to lose
            workers[0].kill()
            _, said = process.communicate(timeout=100)
        assert process.returncode == 0 and "Warning" not in said, said

        def has_prefect():  # without which it can have unpacked no task with Prefect's settings
            return "prefect" in __import__("sys").modules

        assert list(client.run(has_prefect).values()) == [False]
        assert not client.run_on_scheduler(has_prefect)
    assert metrics(out).equals(metrics(uninterrupted))


def test_what_the_user_can_fix_gets_a_plain_message(extracts, tmp_path):
    def refusal(folder, *options):
        done = subprocess.run(study_command(folder, tmp_path / "out", *options), **PIPES)
        assert done.returncode == 2 and "Traceback" not in done.stderr, done.stderr
        assert not (tmp_path / "out").exists()
        return done.stderr

    assert "have no goats" in refusal(extracts, "--species=goats")
    simulate(tmp_path / "tiny", World(holdings=50, only_cattle_and_pigs=True))
    assert "each class needs at least 20" in refusal(tmp_path / "tiny")
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, and not listening
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert "No Dask scheduler answers" in refusal(extracts, "--cluster", address)
