"""`study` on one Dask worker against two: `python -m benchmarks.study_cluster`."""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pandas as pd

from registries.simulation import World, simulate

WORLD = World(holdings=10_000, herd_scale=0.3, only_cattle_and_pigs=True)
REPEATS = 12
_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextmanager
def loopback_cluster(folder: Path, workers: int) -> Iterator[tuple[str, list[subprocess.Popen]]]:
    """A real scheduler's address, and its worker processes. They log to `folder`/dask.log."""
    folder.mkdir()
    with ExitStack() as stack:
        log = stack.enter_context((folder / "dask.log").open("w"))

        def start(*arguments: str) -> subprocess.Popen:
            command = [sys.executable, "-m", "dask", *arguments, *_LOOPBACK]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=log))
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        while not (address := _address(folder / "scheduler.json")):
            if scheduler.poll() is not None:
                raise RuntimeError((folder / "dask.log").read_text())
            time.sleep(0.1)
        worker = ("worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", ".")
        yield address, [start(*worker) for _ in range(workers)]


def _address(scheduler_file: Path) -> str | None:
    try:
        return json.loads(scheduler_file.read_text())["address"]
    except OSError, ValueError:
        return None


def study_command(extracts: Path, out: Path, *options: str) -> list[str]:
    arguments = ["study", str(extracts), "--as-of", "2025-01-01", "--out", str(out), *options]
    return [sys.executable, "-m", "pipelines", *arguments]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, rows = Path(scratch), []
        simulate(folder / "extracts", WORLD)
        for workers in (1, 2):
            out = folder / f"study{workers}"
            with loopback_cluster(folder / f"dask{workers}", workers) as (address, _):
                options = ("--species", "cattle", "--repeats", str(REPEATS), "--cluster", address)
                began = time.perf_counter()
                command = study_command(folder / "extracts", out, *options)
                said = subprocess.run(command, check=True, capture_output=True, text=True).stderr
                whole = time.perf_counter() - began
            repeating = float(re.findall(r"took ([\d.]+) s", said)[0])
            rows.append((workers, whole, repeating, pd.read_parquet(out / "metrics.parquet")))

    print(
        f"| Dask workers | Whole command, s | {REPEATS} repeats, s | Times faster | Same metrics |"
    )
    print("|--:|--:|--:|--:|---|")
    for workers, whole, repeating, metrics in rows:
        same = "yes" if metrics.equals(rows[0][3]) else "NO"
        print(
            f"| {workers} | {whole:.1f} | {repeating:.1f} | {rows[0][2] / repeating:.2f} | {same} |"
        )
    print(
        f"\nSynthetic cattle of {WORLD.holdings:,} holdings. Repeats include the workers' imports."
    )


if __name__ == "__main__":
    main()
