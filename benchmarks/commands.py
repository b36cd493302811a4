"""Every registry command and the Python interface: `python -m benchmarks.commands`.

The worlds have a few huge dealers, many tiny herds and dense trade, and nothing was tuned on them.
"""

import json
import os
import secrets
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.measure import Cost, farmrisk, print_table, python

SIZES = {"One canton, 2,000 holdings": (2000, 1), "A country, 55,000 holdings": (55000, 26)}
_WORLD = "--shape", "dealers", "--herd-scale", 0.5, "--seed", 77


def time_commands(work: Path, holdings: int, cantons: int) -> dict[str, Cost]:
    extracts, safe, run, book = work / "extracts", work / "safe", work / "run", work / "codes.csv"
    world = "--holdings", holdings, "--cantons", cantons, *_WORLD
    costs = {
        "--help": farmrisk("--help"),
        "simulate": farmrisk("simulate", extracts, *world),
        "init": farmrisk("init", extracts),
        "check": farmrisk("check", extracts),
        "pseudonymise": farmrisk("pseudonymise", extracts, "--out", safe, "--codebook", book),
        "features": farmrisk("features", extracts, "--out", work / "features"),
        "run": farmrisk("run", safe, "--out", run),
        "run --model --previous": farmrisk(
            "run", safe, "--out", work / "again", "--model", run, "--previous", run
        ),
    }
    first = pd.read_parquet(run / "scores.parquet").iloc[0]
    reveal = "--codebook", book, "--canton", first["canton"], "--out", work / "real"
    costs |= {
        "explain": farmrisk("explain", run, first["holding_id"], "--out", work / "farm.html"),
        "compare": farmrisk("compare", run, work / "again", "--out", work / "compared.html"),
        "statistics": farmrisk("statistics", safe, "--year", 2024, "--out", work / "year.xlsx"),
        "reveal": farmrisk("reveal", run, *reveal),
        "verify": farmrisk("verify", run),
        "verify --extracts": farmrisk("verify", run, "--extracts", safe),
        "farmrisk.check()": python("-c", f"import farmrisk; farmrisk.check({str(safe)!r})"),
        "farmrisk.run()": python(
            "-c", f"import farmrisk; farmrisk.run({str(safe)!r}, out={str(work / 'third')!r})"
        ),
        "farmrisk.open_run()": python(
            "-c", f"import farmrisk; farmrisk.open_run({str(run)!r}).explanations('cattle')"
        ),
    }
    manifest = json.loads((run / "manifest.json").read_text())
    steps = manifest["stage_timings"]
    print({table["table"]: table["rows_read"] for table in manifest["row_counts"]}, steps)
    overhead = costs["run"].seconds - sum(steps.values())
    print(f"Imports and Prefect's start and stop: {overhead:.1f} s\n")
    return costs


if __name__ == "__main__":
    os.environ["FARMRISK_KEY"] = secrets.token_hex(32)
    columns = []
    for size in SIZES.values():
        with tempfile.TemporaryDirectory() as folder:
            columns.append(time_commands(Path(folder), *size))
    rows = [
        [f"`{name}`", *(f"{c[name].seconds:.1f} s, {c[name].gigabytes:.1f} GB" for c in columns)]
        for name in columns[0]
    ]
    print_table(["Command", *SIZES], rows)
