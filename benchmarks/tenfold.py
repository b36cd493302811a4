"""Ten times the events, and ten times the holdings: `python -m benchmarks.tenfold [HOLDINGS]`.

It needs Linux, which enforces the limit on memory, and about 50 GB of disk for 50,000 holdings.
"""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.extracts import without_tours
from benchmarks.measure import farmrisk, print_table

MOST_GIGABYTES = 20  # that a process may reserve, which is more than it uses


def main(holdings: int) -> None:
    rows, first = [], None
    for count, herd_scale in ((holdings, 0.8), (10 * holdings, 0.08), (holdings, 8)):
        with tempfile.TemporaryDirectory() as folder:
            world = "--holdings", count, "--herd-scale", herd_scale, "--seed", 2027
            extracts, run = without_tours(Path(folder, "extracts"), *world), Path(folder, "run")
            cost = farmrisk("run", extracts, "--out", run, most_gigabytes=MOST_GIGABYTES)
            manifest = json.loads((run / "manifest.json").read_text())
        first = first or cost
        [events] = [t["rows_read"] for t in manifest["row_counts"] if t["table"] == "cattle_events"]
        times = f"{cost.seconds:.0f} s", f"{cost.seconds / first.seconds:.1f}"
        rows.append([f"{count:,}", f"{events:,}", *times, f"{cost.gigabytes:.1f} GB"])
        print(rows[-1], manifest["stage_timings"], flush=True)
    print_table(["Holdings", "Cattle events", "Whole run", "Times the first", "Peak memory"], rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50_000)
