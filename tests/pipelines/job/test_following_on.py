"""Several runs of one office, through the files that they store."""

import shutil
from datetime import date
from pathlib import Path

import pandas as pd
import pytest

from outputs.reasons.text import holding_text
from outputs.stored.run import StoredRun
from registries.errors import UserError
from tests.running import run_job
from tests.tables import holdings, write

NAMES = [f"F{number:02}" for number in range(40)]
HEADER = "holding_id", "species", "inspected_on", "kind", "violation", "visit_id"
PAST = [(name, "cattle", "2024-11-01", "routine", "no", "") for name in NAMES]
NOTE = "Neighbour Keller saw <thin> calves"


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    write(folder / "in", holdings=holdings(NAMES), inspections=[HEADER, *PAST])
    return run_job(
        folder / "in", folder / "run", {"plan": {"capacity": 10}}, as_of=date(2025, 1, 1)
    )


def test_grounds_are_recovered_and_a_note_reaches_its_canton_alone(first, tmp_path):
    plan = pd.read_parquet(first / "plan.parquet").drop_duplicates("ground").set_index("ground")
    drawn, picked = plan.loc["random"], plan.loc["risk"]
    made = [
        (drawn["holding_id"], "cattle", "2025-01-10", "other", "no", drawn["visit_id"]),
        (picked["holding_id"], "cattle", "2025-01-11", "routine", "yes", ""),
    ]
    complaint = drawn["holding_id"], "2025-01-20", "urgent", NOTE
    extracts = write(
        tmp_path / "in",
        holdings=holdings(NAMES),
        inspections=[HEADER, *PAST, *made],
        complaints=[("holding_id", "received_on", "urgency", "note"), complaint],
    )
    out = run_job(extracts, tmp_path / "run", as_of=date(2025, 1, 21), previous=first)

    plan = pd.read_parquet(out / "plan.parquet")
    assert len(plan) == 10
    completed = plan[plan["completed_on"].notna()]
    assert set(completed["visit_id"]) == {drawn["visit_id"], picked["visit_id"]}
    assert plan.set_index("ground").loc["complaint", "due_on"] == date(2025, 1, 23)
    assert sorted(pd.read_csv(out / "changes.csv")["change"]) == ["entered", "left", "made", "made"]
    telling = {
        path.relative_to(out).as_posix()
        for path in out.rglob("*.*")
        if path.suffix in (".html", ".csv", ".json") and "Keller" in path.read_text("utf-8")
    }
    assert {name.partition("/")[0] for name in telling} == {"cantons", "sheets"}
    assert "note" not in pd.read_parquet(out / "obligations.parquet")
    stored = StoredRun.open(out)
    assert "omplaint" not in holding_text(
        stored.farm_list(), complaint[0], stored.lists.translator()
    )

    (extracts / "complaints.csv").unlink()
    again = run_job(extracts, tmp_path / "again", as_of=date(2025, 1, 21), previous=out)
    assert StoredRun.open(again).ledger == stored.ledger
    assert pd.read_csv(again / "changes.csv").empty


def test_another_offices_run_is_no_previous_run(first, tmp_path):
    others = [f"X{name}" for name in NAMES]
    visits = [(f"X{name}", *rest) for name, *rest in PAST]
    write(tmp_path / "in", holdings=holdings(others), inspections=[HEADER, *visits])
    with pytest.raises(UserError, match="no holding in common"):
        run_job(tmp_path / "in", tmp_path / "run", as_of=date(2025, 2, 1), previous=first)


def test_a_follow_up_that_format_1_completed_by_its_own_cause_is_open_again(tmp_path):
    stored = Path(__file__).parents[2] / "outputs" / "stored" / "false-completion-format-1"
    before = pd.read_parquet(stored / "run" / "details" / "ledger.parquet")
    assert before.set_index("holding_id").loc["A", "completed_on"] == date(2025, 2, 20)
    extracts = shutil.copytree(stored / "extracts", tmp_path / "in")
    rules = {"plan": {"follow_up_days": {"unknown": 200}}}
    out = run_job(
        extracts, tmp_path / "run", rules, as_of=date(2025, 5, 1), previous=stored / "run"
    )
    duties = pd.read_parquet(out / "obligations.parquet").query("ground == 'follow_up'")
    assert duties[["holding_id", "state"]].to_numpy().tolist() == [["A", "planned"], ["B", "met"]]
    assert pd.read_parquet(out / "plan.parquet").query("holding_id == 'A'")[
        "announced"
    ].tolist() == [False]
