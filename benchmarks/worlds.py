"""The list against the truth of simulated worlds not tuned on: `python -m benchmarks.worlds`."""

import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.measure import farmrisk, print_table

WORLDS = ((3000, 501, 0.04), (10000, 502, 0.04), (10000, 503, 0.04), (10000, 504, 0.15))

if __name__ == "__main__":
    rows = []
    for holdings, seed, rate in WORLDS:
        with tempfile.TemporaryDirectory() as folder:
            extracts, run = Path(folder, "extracts"), Path(folder, "run")
            farmrisk(
                "simulate",
                extracts,
                "--holdings",
                holdings,
                "--seed",
                seed,
                "--violation-rate",
                rate,
            )
            farmrisk("run", extracts, "--out", run)
            truth = pd.read_csv(extracts / "truth" / "holdings.csv", dtype={"holding_id": str})
            scores = pd.read_parquet(run / "scores.parquet").merge(truth)
        for species, farms in scores.groupby("species"):
            true = farms["violation_probability"]
            lift = true.iloc[: len(true) // 10].mean() / true.mean()
            risk = f"{farms['risk'].mean():.1%}" if farms["risk"].notna().all() else "none (a rule)"
            rows.append(
                [f"{holdings:,}, seed {seed}", species, f"{lift:.1f}", risk, f"{true.mean():.1%}"]
            )
    print_table(["World", "Species", "Lift in the top tenth", "Mean risk", "True rate"], rows)
