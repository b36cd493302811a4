"""Lists against the truth of simulated worlds not tuned on: `python -m benchmarks.worlds OLD`.

OLD is a checkout of farmrisk 0.1.0, which gets the same extracts.
"""

import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.measure import TODAY, farmrisk, print_table
from registries.simulation import World, simulate

WORLDS = {
    "3,000 holdings": World(3000, 701),
    "5,000": World(5000, 702),
    "10,000": World(10000, 703),
    "5,000, `--shape dealers`": World(5000, 704, shape="dealers"),
    "4,000, `--violation-rate 0.15`": World(4000, 705, violation_rate=0.15),
}
_NO_BACKTEST = "[model]\nbacktest_years = 0\n"  # which takes most of the time


def scores_by(checkout: Path, extracts: Path, run: Path) -> pd.DataFrame:
    farmrisk("run", extracts, "--out", run, checkout=checkout)
    truth = pd.read_csv(extracts / "truth" / "holdings.csv", dtype={"holding_id": str})
    return pd.read_parquet(run / "scores.parquet").merge(truth)


def lift(farms: pd.DataFrame) -> float:
    true = farms.sort_values("rank")["violation_probability"]
    return true.iloc[: len(true) // 10].mean() / true.mean()


def main(old: Path) -> None:
    rows, gains = [], []
    for name, world in WORLDS.items():
        with tempfile.TemporaryDirectory() as folder:
            (extracts := Path(folder, "extracts")).mkdir()
            simulate(extracts, world)
            (extracts / "farmrisk.toml").write_text(_NO_BACKTEST, encoding="utf-8")
            before = scores_by(old, extracts, Path(folder, "old"))
            now = scores_by(TODAY, extracts, Path(folder, "new"))
        for species, farms in now.groupby("species"):
            ours, theirs = lift(farms), lift(before[before["species"] == species])
            risk = f"{farms['risk'].mean():.1%}" if farms["risk"].notna().all() else "none (a rule)"
            true = f"{farms['violation_probability'].mean():.1%}"
            gains.append((species, ours / theirs - 1))
            rows.append([name, species, f"{ours:.2f}", f"{theirs:.2f}", risk, true])
            print(rows[-1], file=sys.stderr)
    print_table(["World", "Species", "Lift", "Lift of 0.1.0", "Mean risk", "True rate"], rows)
    print(pd.DataFrame(gains, columns=["species", "gain"]).groupby("species").mean().round(3))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
