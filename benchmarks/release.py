"""The main job beside farmrisk 0.1.0: `python -m benchmarks.release OLD [canton] [country]`.

OLD is a checkout of that release. Both get the same extracts, in turn.
"""

import json
import os
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

from benchmarks.extracts import give_short_lives, without_tours
from benchmarks.measure import TODAY, Cost, farmrisk, print_costs

REPEATS = 3  # of a canton's jobs; the quickest counts
COUNTRY = "--holdings", 55000, "--seed", 2028


def canton(work: Path, old: Path) -> dict[str, list[Cost]]:
    extracts = without_tours(work / "canton", "--holdings", 2000, "--cantons", 1, "--seed", 2028)
    tries: dict[str, dict[Path, list[Cost]]] = {}
    for repeat in range(REPEATS):
        for number, checkout in enumerate((TODAY, old)):
            run, again = (work / f"{name}-{repeat}-{number}" for name in ("run", "again"))
            jobs = {
                "One canton: `run`": ("run", "--out", run),
                "`run --model --previous`": (
                    "run",
                    "--out",
                    again,
                    "--model",
                    run,
                    "--previous",
                    run,
                ),
                "`check`": ("check",),
            }
            for job, arguments in jobs.items():
                cost = farmrisk(*arguments, extracts, checkout=checkout)
                tries.setdefault(job, {}).setdefault(checkout, []).append(cost)
    costs = {
        job: [min(own, key=lambda cost: cost.seconds) for own in both.values()]
        for job, both in tries.items()
    }
    first = []
    for number, checkout in enumerate((TODAY, old)):
        caches = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CACHE_HOME"), str(work / f"cache-{number}"))
        with patch.dict(os.environ, caches):
            out = work / f"first-{number}"
            first.append(farmrisk("run", extracts, "--out", out, checkout=checkout))
    return costs | {"The first `run`, with nothing compiled": first}


def country(work: Path, old: Path) -> dict[str, list[Cost]]:
    worlds = {
        "A country": lambda at: without_tours(at, *COUNTRY, "--herd-scale", 0.8),
        "With huge dealers": lambda at: without_tours(
            at, *COUNTRY, "--herd-scale", 0.5, "--shape", "dealers"
        ),
        "With short lives": lambda at: give_short_lives(
            without_tours(at, *COUNTRY, "--herd-scale", 0.1), animals=4_400_000
        ),
    }
    costs: dict[str, list[Cost]] = {}
    for name, make in worlds.items():
        with tempfile.TemporaryDirectory(dir=work) as folder:
            extracts = make(Path(folder, "extracts"))
            for number, checkout in enumerate((TODAY, old)):
                run = Path(folder, f"run-{number}")
                cost = farmrisk("run", extracts, "--out", run, checkout=checkout)
                costs.setdefault(name, []).append(cost)
                manifest = json.loads((run / "manifest.json").read_text())
                rows = {table["table"]: table["rows_read"] for table in manifest["row_counts"]}
                print(name, rows["cattle_events"], cost, manifest["stage_timings"], flush=True)
    return costs


if __name__ == "__main__":
    _, release, *sizes = sys.argv
    with tempfile.TemporaryDirectory() as folder:
        for size in sizes or ("canton", "country"):
            print_costs({"canton": canton, "country": country}[size](Path(folder), Path(release)))
