"""From raw acceleration to a reason on a priority list, through the commands."""

import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tests.simulators.accelerations import simulate_accelerations


def farmrisk(*words):
    command = [sys.executable, "-m", "pipelines", *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def recorded_budgets(folder):
    """Daily budgets of a herd that rests and of one that hardly lies down, from raw signals."""
    simulate_accelerations(4, hours=1.5, rate=2).to_parquet(folder / "labelled.parquet")
    herds = [
        simulate_accelerations(10, hours=4, rate=2, seed=seed, lying=lying)
        .drop(columns=["behaviour", "posture"])
        .assign(
            animal_id=lambda frame, name=name: name + frame["animal_id"].astype(str), group=name
        )
        for seed, (name, lying) in enumerate((("resting", 1.5), ("restless", 0.15)), start=1)
    ]
    pd.concat(herds).to_parquet(folder / "raw.parquet")
    behaviour = ("sensors", "behaviour")
    farmrisk(*behaviour, folder / "labelled.parquet", "--out", folder / "model", "--folds", 2,
             "--methods", "context")  # fmt: skip
    farmrisk(*behaviour, folder / "raw.parquet", "--model", folder / "model",
             "--max-missing", 1260, "--out", folder / "budgets")  # fmt: skip
    return pd.read_parquet(folder / "budgets" / "budgets.parquet")


@pytest.mark.slow
def test_short_lying_times_become_a_reason_to_visit(tmp_path):
    budgets, extracts = recorded_budgets(tmp_path), tmp_path / "extracts"
    farmrisk(
        "simulate",
        extracts,
        "--holdings",
        1200,
        "--herd-scale",
        0.1,
        "--violation-rate",
        0.15,
        "--only-cattle-and-pigs",
    )

    # Years of raw signal would be too slow, so each holding's three cows replay those days for a
    # week of every November: restless ones where next year's visit finds a violation.
    visits = pd.read_csv(extracts / "inspections.csv", dtype=str)
    failed = visits[visits["violation"].str.lower().isin(["1", "true"])]
    holdings = pd.read_csv(extracts / "holdings.csv", dtype=str)["holding_id"]
    poor = set(zip(failed["holding_id"], failed["inspected_on"].str[:4].astype(int), strict=True))
    poor |= {(holding, 2025) for holding in holdings[::20]}
    rows = pd.MultiIndex.from_product([holdings, range(2020, 2026), ["a", "b", "c"], range(1, 8)])
    holding, year, cow, day = (rows.get_level_values(level) for level in range(4))
    restless = pd.MultiIndex.from_arrays([holding, year]).isin(poor)
    drawn = np.random.default_rng(0).integers(10, size=len(rows)) + 10 * restless
    herd = budgets.sort_values("group")[["lying_hours"]].iloc[drawn]
    herd.assign(
        animal_id=holding + cow,
        holding_id=holding,
        time=pd.to_datetime({"year": year - 1, "month": 11, "day": day}).to_numpy(),
    ).to_parquet(tmp_path / "herd.parquet", index=False)

    farmrisk("sensors", "alarms", tmp_path / "herd.parquet", "--out", tmp_path / "alarms")
    (extracts / "indicators").mkdir()
    for source in (extracts / "indicators.csv", tmp_path / "alarms" / "indicators.parquet"):
        shutil.move(source, extracts / "indicators")  # beside the office's own
    farmrisk("run", extracts, "--as-of", "2025-01-01", "--out", tmp_path / "run")

    scores = pd.read_parquet(tmp_path / "run" / "scores.parquet").query("species == 'cattle'")
    first = scores.nsmallest(10, "rank")
    first = first[first["holding_id"].isin(holdings[::20])]
    assert len(first) > 5  # of the first ten, though only one holding in twenty is restless
    listed = tmp_path / "run" / "cantons" / first["canton"].iloc[0] / "priority.csv"
    lines = listed.read_text("utf-8-sig").splitlines()
    assert any(first["holding_id"].iloc[0] in line and "lying" in line for line in lines)
