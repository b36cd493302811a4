"""Reasons, the summary, and the commands that answer questions about runs and years."""

import re
from datetime import date

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from features.catalogue import describe
from pipelines.commands.finished import compare, explain
from pipelines.commands.statistics import statistics
from registries.errors import UserError
from tests.pipelines.job.test_run import text_of
from tests.registries.test_input_commands import call
from tests.running import run_job
from tests.tables import holdings, write


def test_a_reason_has_its_topics_whole_points_and_a_fact_that_stands_out(finished):
    reasons = pd.read_parquet(finished.out / "details/reasons.parquet").query("species == 'cattle'")
    assert not (reasons["value"] == reasons["peer_value"]).any()
    assert not (reasons["category"] == reasons["peer_category"]).any()
    reasons["topic"] = [describe(name).topic for name in reasons["feature"]]
    assert not reasons.duplicated(["holding_id", "topic"]).any()
    shares = pd.read_parquet(finished.out / "explanations/cattle.parquet").set_index("holding_id")
    delays = [
        n for n in shares.columns.drop("base_value") if describe(n).topic == "notification_delay"
    ]
    total = shares[delays].sum(axis=1) - shares[delays].sum(axis=1).mean()
    shown = reasons.query("topic == 'notification_delay'").set_index("holding_id")["contribution"]
    assert len(shown) > 100 and shown.to_numpy() == pytest.approx(total[shown.index].to_numpy())


def test_versus_adds_up_to_the_difference_of_the_scores(finished):
    cattle = finished.scores.query("species == 'cattle'").iloc[[0, 400]]
    one, other = cattle["holding_id"]
    text, *__, notes = call(explain, finished.out, one, "--versus", other).split("\n\n")
    assert notes.count("Synthetic data") == 1
    *parts, whole = map(float, re.findall(r"^ +([+-]\d+\.\d) ", text, re.MULTILINE))
    assert len(parts) > 3 and sum(parts) == pytest.approx(whole)
    assert whole == pytest.approx(-100 * cattle["score"].diff().iloc[1], abs=0.11)


def test_the_summary_agrees_with_the_plan_and_has_no_jargon(finished):
    page = re.sub(
        r"<style>.*</style>|<[^>]+>", " ", text_of(finished.out / "summary.html"), flags=re.S
    )
    plan = pd.read_parquet(finished.out / "plan.parquet")
    assert f"chooses {(plan['ground'] == 'risk').sum()} of the {len(plan):,} visits" in page
    gain, low, high = re.search(r"About (\S+) more .* between (\S+) and (\d+)", page).groups()
    assert float(low.replace("−", "-")) < float(gain) < float(high)
    duties = pd.read_parquet(finished.out / "obligations.parquet").query("ground == 'due'")
    owed = re.search(r"Farms owed a basic visit((?: +\d+){5})", page)[1].split()
    assert int(owed[0]) == duties["holding_id"].nunique()
    assert not re.search("forest|AUC|SHAP", page)


VISITS = """
    holding_id,species,inspected_on,inspection_id,kind,announced,reported_on
    A,cattle,2024-03-01,1,routine,yes,
    A,pigs,2024-03-01,2,routine,yes,
    A,pigs,2024-04-01,3,follow_up,no,
    B,cattle,2024-12-30,4,routine,no,2025-01-09
    C,cattle,2020-06-01,5,routine,yes,
    C,cattle,2025-01-03,6,routine,yes,"""
FINDINGS = """
    inspection_id,category,severity
    1,water,minor
    2,water,severe
    2,light,minor
    4,light,minor
    5,light,minor
    6,light,minor"""


def test_statistics_count_a_visit_once_and_take_late_reports(tmp_path):
    write(tmp_path / "in", holdings=holdings("ABCD"), inspections=VISITS, findings=FINDINGS)
    (tmp_path / "in" / "farmrisk.toml").write_text(
        "[input.tables.inspections]\ncoverage_start = 2020-01-01"
    )
    call(statistics, tmp_path / "in", "--year", 2024, "--out", tmp_path / "year.xlsx")
    book = CalamineWorkbook.from_path(tmp_path / "year.xlsx")

    def rows(sheet):
        return [
            row[1:]
            for row in book.get_sheet_by_name(sheet, load_merged_cells=False).to_python()
            if row[0] == "all"
        ]

    assert rows("Visits") == [[3, 2, 0, pytest.approx(2 / 3)]]
    assert [row[:3] for row in rows("Species")] == [["cattle", 2, 2], ["pigs", 2, 1]]
    assert rows("Severity") == [["minor", 1], ["severe", 1]]
    assert rows("Category") == [["light", 2], ["water", 1]]
    assert [row[:3] for row in rows("Legal shares")] == [
        ["basic visits", 2, 1],
        ["all visits", 3, 2],
    ]
    assert rows("Intervals") == [[4, 2, 0, 2, 0.5]]
    with pytest.raises(UserError, match="do not cover 2015"):
        call(statistics, tmp_path / "in", "--year", 2015, "--out", tmp_path / "old.xlsx")


def test_compare_names_the_setting_and_the_visits_that_it_changes(tmp_path):
    names = [f"F{number}" for number in range(20)]
    visits = [("holding_id", "species", "inspected_on", "violation")]
    visits += [(name, "cattle", "2024-11-01", "no") for name in names]
    extracts = write(tmp_path / "in", holdings=holdings(names), inspections=visits)
    runs = [
        run_job(extracts, tmp_path / str(n), {"plan": {"capacity": n}}, as_of=date(2025, 1, 1))
        for n in (5, 6)
    ]
    call(compare, *runs, "--out", tmp_path / "page.html")
    page = re.sub(r"(<[^>]+>|\s)+", " ", text_of(tmp_path / "page.html"))
    fewer, more = (set(pd.read_parquet(run / "plan.parquet")["holding_id"]) for run in runs)
    assert "plan.capacity 5 6" in page and "Visits in the plan 5 6 +1" in page
    assert set(re.findall(r"F\d+", page.partition("Visits that differ")[2])) == more - fewer
