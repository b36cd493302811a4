"""A simple rule that clearly beats the forest makes the list."""

import random
from datetime import date, timedelta

import pandas as pd
import pytest

from tests.running import run_job
from tests.tables import holdings, write


def test_a_rule_that_beat_the_forest_ranks_explains_and_is_named(tmp_path):
    """The same farms fail every year, and the forest is denied their history."""
    rng, names = random.Random(0), [f"F{number:03}" for number in range(300)]
    failing = set(rng.sample(names, 60))
    visits = [("holding_id", "species", "inspected_on", "violation")]
    for year in range(2019, 2025):
        days = (date(year, 1, 1) + timedelta(rng.randrange(365)) for _ in names)
        visits += [(n, "sheep", day, n in failing) for n, day in zip(names, days, strict=True)]
    areas = [("holding_id", "year", "area_ha")]
    areas += [(name, year, rng.random()) for name in names for year in range(2018, 2025)]
    extracts = write(
        tmp_path / "in", holdings=holdings(names, "sheep"), inspections=visits, farm_structure=areas
    )
    settings = {"features": {"groups_off": ["inspection_history"]}}
    out = run_job(extracts, tmp_path / "run", settings, as_of=date(2025, 1, 1))

    scores = pd.read_parquet(out / "scores.parquet")
    assert set(scores["ranker"]) == {"previous_violation"}
    assert set(scores["holding_id"][:60]) == failing
    assert scores["risk"].isna().all()
    explanations = pd.read_parquet(out / "explanations" / "sheep.parquet")
    assert explanations["violation_rate"].sum() == pytest.approx(scores["score"].sum())
    assert "that rule clearly beat the model" in (out / "report.html").read_text("utf-8")
    listed = (out / "cantons" / "BE" / "priority.html").read_text("utf-8")
    assert "that rule did better than the model" in listed
