"""Whole runs on small worlds with one planted trait each."""

import re

import numpy as np
import pandas as pd
import pytest

from models.explanation.reasons import topic_points
from outputs.stored.risk_model import load_model
from pipelines.job.recompute import recompute_scores
from tests.running import run_job
from tests.tables import write

FARMS = 600
CATEGORIES = np.array(["water", "light", "floors", "stocking", "calves", "exercise", "tethering"])
FARM, YEAR = (axis.ravel() for axis in np.meshgrid(np.arange(FARMS), np.arange(2020, 2025)))


def world(folder, chance, species=("cattle",), inspector=None, category=None, **tables):
    """Every farm is visited yearly. `chance` and the others are by visit, as `FARM` and `YEAR`."""
    rng = np.random.default_rng(0)
    days = pd.to_datetime(YEAR.astype(str)) + pd.to_timedelta(FARM * 365 // FARMS, "D")
    visits = pd.concat(
        pd.DataFrame({"holding_id": FARM + 50000, "inspected_on": days.date}).assign(
            species=name, violation=rng.random(len(FARM)) < chance / (1 + 2 * k)
        )
        for k, name in enumerate(species)
    )
    if inspector is not None:
        visits["inspector_id"] = inspector
    if category is not None:
        visits["inspection_id"] = range(len(visits))
        found = visits.assign(category=category, severity="severe").query("violation")
        tables["findings"] = found[["inspection_id", "category", "severity"]]
    zone = np.where(np.arange(FARMS) % 4 == 0, "hill", "valley")
    holdings = pd.DataFrame({"holding_id": np.arange(FARMS) + 50000, "canton": "BE", "zone": zone})
    tables |= {"holdings": holdings, "inspections": visits}
    return write(folder, **{n: [list(t), *t.to_numpy()] for n, t in tables.items()})


def run(extracts, **settings):
    plan = {"capacity": 100, "follow_up_months": 0}
    return run_job(extracts, extracts / "run", {"plan": plan} | settings)


def test_a_strict_inspectors_zone_gets_no_more_risk_and_the_report_names_nobody(tmp_path):
    names = np.char.add("Inspector", (FARM % 4).astype(str))
    out = run(world(tmp_path, np.where(FARM % 4 == 0, 0.4, 0.08), inspector=names))
    scores = pd.read_parquet(out / "scores.parquet")
    in_zone = scores["holding_id"].astype(int) % 4 == 0
    assert scores.loc[in_zone, "risk"].mean() == pytest.approx(scores["risk"].mean(), rel=0.1)
    assert in_zone[:60].mean() < 0.5
    report = (out / "report.html").read_text(encoding="utf-8")
    assert "It beats" not in report and "the most lenient of 4 inspectors" in report
    assert "<td>hill</td>" in report
    assert "Inspector0" not in report + (out / "model" / "model.json").read_text(encoding="utf-8")


def test_a_list_that_did_worse_than_chance_says_so_and_chooses_no_visits(tmp_path):
    flipped = (FARM % 4 == 0) == (YEAR < 2024)
    extracts = world(tmp_path, np.where(flipped, 0.4, 0.03))
    out = run(extracts, model={"trees": 60, "backtest_years": 1})
    assert pd.read_parquet(out / "plan.parquet")["ground"].tolist() == ["random"] * 100
    assert "worse than chance" in (out / "cantons/BE/priority.html").read_text(encoding="utf-8")


def test_sheets_name_a_farms_own_categories_and_its_open_defects(tmp_path):
    out = run(world(tmp_path, 0.5, category=CATEGORIES[FARM % 7]))
    focus = pd.read_parquet(out / "focus.parquet")
    first = focus.loc[focus.groupby("holding_id")["risk"].idxmax()].set_index("holding_id")
    assert (first["category"] == CATEGORIES[(first.index.astype(int) - 50000) % 7]).mean() > 0.9
    assert focus.groupby("holding_id")["risk"].sum().mean() == pytest.approx(0.5, rel=0.1)
    visits = pd.read_csv(tmp_path / "inspections.csv", dtype={"holding_id": str})
    failed = visits.groupby("holding_id")["violation"].last()
    sheets = (out / "sheets/BE/visits.html").read_text(encoding="utf-8").split("<article")[1:]
    assert len(sheets) == 100
    for sheet in sheets:
        [holding], [named] = (
            re.findall(r"Holding (\d+)", sheet),
            re.findall("Cattle: (.*)</li", sheet),
        )
        assert len(named.split(", ")) == 3 and first.loc[holding, "category"] in named
        assert ("<td>severe</td>" in sheet) == failed[holding]


def test_where_farms_do_not_differ_all_get_the_commonest_categories(tmp_path):
    drawn = np.random.default_rng(1).choice(CATEGORIES, len(FARM), p=np.arange(7, 0, -1) / 28)
    out = run(world(tmp_path, 0.5, category=drawn), model={"trees": 60, "ranker": "forest"})
    three = pd.read_parquet(out / "focus.parquet").groupby("holding_id").head(3)
    assert set(three["category"]) == set(CATEGORIES[:3])
    assert set(pd.read_parquet(out / "scores.parquet")["ranker"]) == {"forest"}
    assert load_model(out / "model").species["cattle"].index.trained.linear is None


def test_pigs_build_on_the_cattle_also_from_a_stored_model(tmp_path):
    extracts = world(tmp_path / "in", np.where(FARM % 5 == 0, 0.6, 0.05), ("cattle", "pigs"))
    out = run(extracts)
    scores = pd.read_parquet(out / "scores.parquet").set_index(["species", "holding_id"])["score"]
    shared = pd.read_parquet(out / "features/pigs.parquet").set_index("holding_id")
    assert shared["other_species_score"].to_dict() == (100 * scores["cattle"]).to_dict()
    shares = pd.read_parquet(out / "explanations/pigs.parquet").set_index("holding_id")
    assert shares["other_species_score"].corr(scores["cattle"]) > 0.8
    assert "follow from these extracts" in recompute_scores(out, extracts)


def test_the_canton_is_no_reason_and_the_lists_points_still_add_up(finished):
    assert "canton" not in set(pd.read_parquet(finished.out / "details/reasons.parquet")["feature"])
    farms = pd.read_parquet(finished.out / "details/farms.parquet")
    cattle = farms.query("species == 'cattle'").set_index("holding_id")
    shares = pd.read_parquet(finished.out / "explanations/cattle.parquet").set_index("holding_id")
    total = cattle["base_value"] + topic_points(shares)[0].sum(axis=1)
    assert total.to_numpy() == pytest.approx(cattle["score"].to_numpy(), abs=1e-6)
    assert (farms.groupby(["species", "canton"])["base_value"].nunique() == 1).all()
