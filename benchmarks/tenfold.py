"""Ten times the events: `python -m benchmarks.tenfold`. It needs about 50 GB of free disk."""

import json
import tempfile
from pathlib import Path

from benchmarks.measure import farmrisk, print_table

SETTINGS = {1: "", 10: "[machine]\nmemory_mb = 5000\n"}

if __name__ == "__main__":
    rows, first = [], None
    for scale, settings in SETTINGS.items():
        with tempfile.TemporaryDirectory() as folder:
            extracts, run = Path(folder, "extracts"), Path(folder, "run")
            farmrisk(
                "simulate",
                extracts,
                "--holdings",
                55000,
                "--only-cattle-and-pigs",
                "--seed",
                2027,
                "--herd-scale",
                0.8 * scale,
            )
            (extracts / "farmrisk.toml").write_text(settings)
            cost = farmrisk("run", extracts, "--out", run)
            manifest = json.loads((run / "manifest.json").read_text())
        first = first or cost
        [events] = [t["rows_read"] for t in manifest["row_counts"] if t["table"] == "cattle_events"]
        ratio = cost.seconds / first.seconds
        rows.append(
            [f"{events:,}", f"{cost.seconds:.0f} s", f"{ratio:.1f}", f"{cost.gigabytes:.1f} GB"]
        )
        print(manifest["stage_timings"], flush=True)
    print_table(["Cattle events", "Whole run", "Times the first", "Peak memory"], rows)
