"""A run's folder against the public contract."""

import json
import os
import re
import shutil
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pytest

from benchmarks.chicago import write_history
from pipelines.job import delivery
from pipelines.job.recompute import recompute_scores
from pipelines.job.request import Request
from pipelines.settings import Settings
from registries.errors import PassingFault, UserError
from tests.running import farmrisk, run_job, simulated


def text_of(path):
    if path.suffix != ".xlsx":
        return path.read_text(encoding="utf-8")
    with zipfile.ZipFile(path) as book:
        return book.read("xl/sharedStrings.xml").decode()


def rewritten(source, target, change):
    target.mkdir()
    for path in source.glob("*.csv"):
        table = change(path.stem, pd.read_csv(path, dtype=str, keep_default_na=False))
        if table is not None:
            table.to_csv(target / path.name, index=False)
    return target


def test_scores_rank_every_open_farm_and_no_abattoir(finished):
    holdings = pd.read_csv(finished.extracts / "holdings.csv", dtype=str).set_index("holding_id")
    ranked = holdings.loc[finished.scores["holding_id"]]
    assert not ranked["holding_type"].isin(["abattoir", "market"]).any()
    assert not (ranked["closed_on"] < "2025-01-01").any()
    for _, own in finished.scores.groupby("species"):
        assert own["rank"].tolist() == list(range(1, len(own) + 1))
        assert own["score"].is_monotonic_decreasing
        assert (own.groupby("canton").cumcount() + 1 == own["canton_rank"]).all()
    assert finished.scores.query("species == 'cattle'")["risk"].is_monotonic_decreasing


@pytest.mark.parametrize("species", ["cattle", "pigs"])
def test_every_holdings_explanation_sums_to_its_score(finished, species):
    score = finished.scores.query("species == @species").set_index("holding_id")["score"]
    shares = pd.read_parquet(finished.out / "explanations" / f"{species}.parquet")
    features = pd.read_parquet(finished.out / "features" / f"{species}.parquet")
    np.testing.assert_allclose(
        shares.set_index("holding_id").sum(axis=1)[score.index], score, atol=1e-6
    )
    assert set(shares) - {"base_value"} <= set(features)
    assert set(features["holding_id"]) == set(score.index)


def test_too_few_violations_mean_a_simple_rule_and_every_list_says_so(finished):
    pigs = finished.scores.query("species == 'pigs'")
    assert pigs["ranker"].nunique() == 1
    assert pigs["ranker"].iloc[0] == "previous_violation"
    assert pigs["risk"].isna().all()
    for path in [*finished.out.glob("cantons/*/priority.[hx]*"), finished.out / "report.html"]:
        assert "follows a simple rule" in text_of(path)


def test_backtest_has_every_ranker_with_intervals(finished):
    backtest = pd.read_parquet(finished.out / "backtest.parquet")
    last = backtest[(backtest["species"] == "cattle") & (backtest["as_of"] == date(2024, 1, 1))]
    rankers = {
        "index",
        "forest",
        "logistic",
        "random",
        "longest_unvisited",
        "previous_violation",
        "no_programme",
    }
    assert set(last["ranker"]) == rankers
    assert ((last["auc_low"] < last["auc"]) & (last["auc"] < last["auc_high"])).all()


def test_no_cantons_file_names_another_cantons_farm(finished):
    canton_of = dict(zip(finished.scores["holding_id"], finished.scores["canton"], strict=True))
    paths = [*finished.out.glob("cantons/*/*"), *finished.out.glob("sheets/*/**/*.*")]
    assert len(paths) > 3 * 12
    for path in paths:
        named = set(re.findall(r"(?<![\d.])\d{7}(?![\d.])", text_of(path))) & canton_of.keys()
        canton = path.relative_to(finished.out).parts[1]
        assert {canton_of[holding] for holding in named} <= {canton}
        assert named or path.parent.name != canton  # a pack may be empty


def test_sheets_follow_the_plan_by_identifier_and_hide_score_and_ground(finished):
    plan = pd.read_parquet(finished.out / "plan.parquet")
    for canton, own in plan.groupby("canton"):
        page = text_of(finished.out / "sheets" / canton / "visits.html").partition("<main>")[2]
        assert re.findall(r"<h2>Holding (\d+)", page) == sorted(own["holding_id"])
        assert not re.search("risk|random|score|rank", page, re.IGNORECASE)


def test_explain_gives_reasons_with_peers_and_a_page_for_one_farm(finished, tmp_path):
    first, second = finished.scores["holding_id"][:2]
    result = farmrisk("explain", finished.out, first, "--out", tmp_path / "farm.html")
    assert "rank 1 of" in result.stdout
    assert " on similar farms" in result.stdout
    page = text_of(tmp_path / "farm.html")
    assert (first in page, second in page, '"unannounced"' in page) == (True, False, False)
    assert farmrisk("explain", finished.out, "nobody").returncode == 2


def test_row_order_and_threads_change_nothing(finished, tmp_path):
    shuffled = rewritten(
        finished.extracts, tmp_path / "in", lambda _, t: t.sample(frac=1, random_state=0)
    )
    out = run_job(shuffled, tmp_path / "run", {"machine": {"threads": 1, "memory_mb": 300}})
    for name in ("scores", "plan", "backtest", "focus", "features/cattle", "explanations/cattle"):
        ours, theirs = (pd.read_parquet(run / f"{name}.parquet") for run in (out, finished.out))
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True)


@pytest.mark.slow
def test_deleting_later_records_changes_no_feature_and_no_score(finished, tmp_path):
    day = "2024-03-15"
    dates = (
        "notified_on",
        "reported_on",
        "observed_on",
        "event_date",
        "inspected_on",
        "sampled_on",
    )

    def known(_, table):
        for column in table.columns.intersection([*dates, "born_on", "opened_on"]):
            table = table[table[column] < day]
        for column in table.columns.intersection(["closed_on", "cancelled_on"]):
            table = table.assign(**{column: table[column].where(table[column] < day, "")})
        return table[table["year"] < day[:4]] if "year" in table else table

    cut = rewritten(finished.extracts, tmp_path / "cut", known)
    findings = pd.read_csv(cut / "findings.csv")
    visits = pd.read_csv(cut / "inspections.csv")["inspection_id"]
    findings[findings["inspection_id"].isin(visits)].to_csv(cut / "findings.csv", index=False)
    runs = [
        run_job(folder, tmp_path / f"run{k}", as_of=date.fromisoformat(day))
        for k, folder in enumerate([finished.extracts, cut])
    ]
    for name in ("features/cattle", "features/pigs", "scores", "plan", "backtest", "focus"):
        whole, part = (pd.read_parquet(run / f"{name}.parquet") for run in runs)
        pd.testing.assert_frame_equal(whole, part, check_exact=True)


def test_a_stored_model_gives_the_same_numbers(finished, tmp_path):
    out = run_job(finished.extracts, tmp_path / "run", model=finished.out)
    for name in ("scores.parquet", "backtest.parquet", "explanations/cattle.parquet"):
        pd.testing.assert_frame_equal(
            pd.read_parquet(out / name), pd.read_parquet(finished.out / name), check_exact=True
        )


def test_a_stored_model_is_refused_if_damaged_mismatched_or_from_the_future(finished, tmp_path):
    def refused(extracts=finished.extracts, model=finished.out, **choices):
        with pytest.raises(UserError) as error:
            run_job(extracts, tmp_path / "run", model=model, **choices)
        assert not (tmp_path / "run").exists()
        return str(error.value)

    damaged = shutil.copytree(finished.out / "model", tmp_path / "damaged" / "model")
    (damaged / "forests.npz").write_bytes((damaged / "forests.npz").read_bytes()[:-9])
    assert "damaged" in refused(model=damaged.parent)
    assert "after the as-of date" in refused(as_of=date(2024, 6, 1))
    assert "window_years" in refused(settings={"features": {"window_years": 2}})
    fewer = rewritten(
        finished.extracts, tmp_path / "in", lambda n, t: None if n == "programmes" else t
    )
    assert "no longer give" in refused(fewer)


def test_verify_finds_damage_and_other_extracts(finished, tmp_path):
    assert farmrisk("verify", finished.out).returncode == 0
    copy = shutil.copytree(finished.out, tmp_path / "run")
    (copy / "plan.parquet").unlink()
    (copy / "report.html").write_text("edited")
    result = farmrisk("verify", copy)
    assert result.returncode == 2
    assert result.stderr.split()[-4:] == ["plan.parquet:", "missing", "report.html:", "changed"]
    assert "follow from these extracts" in recompute_scores(finished.out, finished.extracts)
    other = rewritten(
        finished.extracts, tmp_path / "in", lambda n, t: t[::2] if n == "programmes" else t
    )
    with pytest.raises(UserError, match=r"other scores(.|\n)*programmes\.csv: changed"):
        recompute_scores(finished.out, other)


@pytest.mark.slow
def test_a_rerun_follows_on_from_the_previous_plan(finished, tmp_path):
    (tmp_path / "overrides.csv").write_text(
        f"holding_id;action;reason\n{finished.scores['holding_id'][700]};Add;Tip <b>\n"
    )
    first = run_job(
        finished.extracts, tmp_path / "a", {"plan": {"capacity": 450}}, as_of=date(2024, 1, 1)
    )
    second = run_job(
        finished.extracts,
        tmp_path / "b",
        as_of=date(2024, 7, 1),
        previous=first,
        model=first,
        overrides=tmp_path / "overrides.csv",
    )
    old, new = (pd.read_parquet(run / "plan.parquet") for run in (first, second))
    manifest = json.loads(text_of(second / "manifest.json"))
    assert manifest["capacity"] == json.loads(text_of(first / "manifest.json"))["capacity"]
    assert 0 < new["completed_on"].notna().sum() < len(new)
    kept = old.merge(new, on="visit_id")
    assert len(kept) > 0.5 * len(old) and kept["announced_x"].equals(kept["announced_y"])
    assert set(pd.read_csv(second / "changes.csv")["change"]) >= {"entered", "left", "made"}
    assert "Since the run of 2024-01-01" in text_of(second / "report.html")
    assert "Tip &lt;b&gt;" in text_of(second / "report.html")
    assert manifest["overrides"][0]["reason"] == "Tip <b>"


def test_a_file_that_changes_while_being_read_fails_the_run(finished, tmp_path, monkeypatch):
    copy = shutil.copytree(finished.extracts, tmp_path / "in")
    monkeypatch.setattr(delivery, "file_hash", lambda _: os.utime(copy / "holdings.csv", (0, 0)))
    with pytest.raises(PassingFault, match=r"holdings\.csv"):
        delivery.read_delivery(Request(copy, tmp_path / "run"), Settings())


def test_extracts_that_stopped_being_refreshed_fail_a_scheduled_run(finished, tmp_path):
    with pytest.raises(UserError, match="more than 45 days ago"):
        run_job(finished.extracts, tmp_path / "run", unattended=True)


@pytest.mark.slow
def test_the_list_finds_violations_in_a_world_not_tuned_on(tmp_path):
    extracts = simulated(tmp_path / "in", holdings=6000, seed=913, herd_scale=0.6)
    scores = pd.read_parquet(
        run_job(extracts, tmp_path / "run", {"model": {"trees": 150, "backtest_years": 0}})
        / "scores.parquet"
    )
    truth = pd.read_csv(extracts / "truth" / "holdings.csv", dtype={"holding_id": str})
    cattle = scores.merge(truth).query("species == 'cattle'")
    rate = cattle["violation_probability"].mean()
    assert cattle["violation_probability"][: len(cattle) // 10].mean() >= 3 * rate
    assert cattle["risk"].mean() == pytest.approx(rate, rel=0.2)


@pytest.mark.slow
def test_chance_violations_that_cost_programmes_show_no_skill(tmp_path):
    extracts = simulated(
        tmp_path / "in", holdings=5000, seed=7, chance=True, violation_rate=0.1, herd_scale=0.3
    )
    out = run_job(extracts, tmp_path / "run")
    forest = pd.read_parquet(out / "backtest.parquet").query(
        "species == 'cattle' and ranker == 'index'"
    )
    assert forest["auc"].mean() == pytest.approx(0.5, abs=0.05)
    assert "It beats" not in text_of(out / "report.html")


@pytest.mark.slow
def test_main_job_on_chicago(reference_data, tmp_path):
    write_history(reference_data / "chicago_food", tmp_path)
    out = run_job(tmp_path, tmp_path / "run")
    assert len(pd.read_parquet(out / "scores.parquet").query("species == 'food'")) > 12_000
    assert "forest" in set(pd.read_parquet(out / "backtest.parquet")["ranker"])
    assert "Absent tables" in text_of(out / "report.html")
