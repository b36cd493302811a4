"""Time a command, and watch the memory of all its processes."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import psutil

TODAY = Path(__file__).parents[1]


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float  # the peak of resident memory, summed over the command's processes


def python(*arguments: object, most_gigabytes: float = 0) -> Cost:
    """Linux refuses each of its processes more than `most_gigabytes` of data, if that is given."""
    with tempfile.TemporaryFile() as output:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=output, stderr=output)
        if most_gigabytes:
            process.rlimit(psutil.RLIMIT_DATA, (int(most_gigabytes * 1e9),) * 2)
        while True:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=0.25)
                break
        seconds = time.perf_counter() - start
        if process.returncode:
            output.seek(0)
            raise SystemExit(f"{arguments} failed:\n{output.read().decode()}")
    return Cost(seconds, peak / 1e9)


def farmrisk(*arguments: object, checkout: Path = TODAY, most_gigabytes: float = 0) -> Cost:
    if not (checkout / "pipelines").is_dir():  # or the installed release would stand in for it
        raise SystemExit(f"{checkout} is no checkout of farmrisk.")
    with patch.dict(os.environ, PYTHONPATH=str(checkout)):
        return python("-P", "-m", "pipelines", *arguments, most_gigabytes=most_gigabytes)


def best_of(repeats: int, checkouts: list[Path], *arguments: object) -> list[Cost]:
    """Each checkout's quickest run of a command that takes --out. They take turns."""
    costs: list[list[Cost]] = [[] for _ in checkouts]
    for _ in range(repeats):
        for checkout, own in zip(checkouts, costs, strict=True):
            with tempfile.TemporaryDirectory() as folder:
                own.append(farmrisk(*arguments, "--out", Path(folder, "out"), checkout=checkout))
    return [min(own, key=lambda cost: cost.seconds) for own in costs]


def print_costs(costs: dict[str, list[Cost]]) -> None:
    """Today's cost of each job and, if it follows, that of 0.1.0."""
    header = ["Command", "Seconds", "Peak GB", "Seconds of 0.1.0", "Peak GB of 0.1.0", "Time ratio"]
    rows = []
    for job, (now, *before) in costs.items():
        cells = [f"{x:.2f}" for cost in (now, *before) for x in (cost.seconds, cost.gigabytes)]
        rows.append([job, *cells, *(f"{now.seconds / old.seconds:.2f}" for old in before)])
    print_table(header[: len(rows[0])], rows)


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for cells in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(cells), "|", flush=True)
    print()
