"""Real processes that are killed, interrupted, starved of disk or run at once."""

import os
import signal
import subprocess
import time

import psutil
import pytest

from tests.running import COMMAND, farmrisk, simulated

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="uses signals")]


@pytest.fixture(scope="module")
def extracts(tmp_path_factory):
    folder = simulated(tmp_path_factory.mktemp("faults") / "in", holdings=600, violation_rate=0.2)
    (folder / "farmrisk.toml").write_text("[model]\ntrees = 40\n")
    return folder


@pytest.fixture
def start(extracts, tmp_path):
    """Starts a run whose temporary files also go to `tmp_path`."""

    def started():
        return subprocess.Popen(
            [*COMMAND, "run", extracts, "--out", tmp_path / "run"],
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"TMPDIR": str(tmp_path)},
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # `&` ignores it
        )

    return started


def reach(process, stage):
    """Waits for the stage, and returns the processes that the run has started."""
    assert any(line.startswith(stage) for line in process.stderr)
    return psutil.Process(process.pid).children(recursive=True)


def alive(processes):
    def lives(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 20
    while any(map(lives, processes)) and time.monotonic() < deadline:
        time.sleep(0.1)
    return [process for process in processes if lives(process)]


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_kills_leave_no_run_and_no_server_and_the_next_run_clears_up(start, tmp_path):
    for stage in ("Read and check", "Build features", "Backtest and train", "Write the report"):
        process = start()
        children = reach(process, stage)
        process.kill()
        process.wait()
        assert children
        assert alive(children) == []
        assert names(tmp_path)
        assert "run" not in names(tmp_path)
    assert start().wait() == 0
    assert names(tmp_path) == ["run"]
    assert farmrisk("verify", tmp_path / "run").returncode == 0


@pytest.mark.parametrize("stage", ["Build features", "Score, explain"])
@pytest.mark.parametrize("interrupt", ["Ctrl-C", "terminate"])
def test_an_interrupted_run_leaves_nothing(start, tmp_path, stage, interrupt):
    process = start()
    children = reach(process, stage)
    if interrupt == "Ctrl-C":
        os.killpg(process.pid, signal.SIGINT)
    else:
        process.terminate()
    assert "Traceback" not in process.stderr.read()
    assert process.wait() != 0
    assert (names(tmp_path), alive(children)) == ([], [])


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs Linux")
def test_a_full_disk_gives_a_plain_message_and_leaves_nothing(start, tmp_path):
    process = start()
    reach(process, "Backtest and train")
    psutil.Process(process.pid).rlimit(psutil.RLIMIT_FSIZE, (100_000, 100_000))
    message = process.stderr.read()
    assert process.wait() == 2
    assert "File too large" in message
    assert names(tmp_path) == []


def test_an_unwritable_folder_gives_a_plain_message(extracts):
    result = farmrisk("run", extracts, "--out", extracts / "holdings.csv" / "run")
    assert result.returncode == 2
    assert "holdings.csv" in result.stderr
    assert "Traceback" not in result.stderr


def test_of_two_runs_into_one_folder_one_wins_whole(start, tmp_path):
    processes = start(), start()
    assert sorted(process.wait() for process in processes) == [0, 2]
    assert names(tmp_path) == ["run"]
    assert farmrisk("verify", tmp_path / "run").returncode == 0
