"""Runs that earlier releases stored must open, whole. Never regenerate them: add a new one."""

from datetime import timedelta
from pathlib import Path

import pandas as pd

from outputs.lists.cantons import write_canton
from outputs.reasons.text import holding_text
from outputs.stored.manifest import differences, folder_hashes
from outputs.stored.run import StoredRun
from pipelines.job.recompute import recompute_scores
from tests.running import run_job

STORED = Path(__file__).parent


def followed(folder, tmp_path):
    """Verify, explain and list it again. Returns its scores' distance from its model's today."""
    run, extracts = StoredRun.open(folder / "run"), folder / "extracts"
    scores = pd.read_parquet(folder / "run" / "scores.parquet")
    assert differences(run.manifest.files, folder_hashes(run.folder)) == []
    translator = run.lists.translator(scores["canton"][0])
    assert "rank 1 of" in holding_text(run.farm_list(), scores["holding_id"][0], translator)
    write_canton(tmp_path, scores["canton"][0], run.farm_list(), translator)
    earlier = {"model": run.folder, "previous": run.folder, "as_of": run.manifest.as_of}
    again = run_job(extracts, tmp_path / "run", **earlier)
    then, now = (pd.read_parquet(path / "backtest.parquet") for path in (run.folder, again))
    pd.testing.assert_frame_equal(now, then, check_exact=True)
    keys = ["species", "holding_id"]
    both = scores.merge(pd.read_parquet(again / "scores.parquet"), on=keys, validate="1:1")
    assert len(both) == len(scores)
    return (both["score_x"] - both["score_y"]).abs()


def test_a_run_of_format_1_verifies_explains_scores_and_can_be_followed(tmp_path):
    folder = STORED / "format-1"
    assert set(pd.read_parquet(folder / "run" / "scores.parquet")["ranker"]) > {"forest"}
    verdict = recompute_scores(folder / "run", folder / "extracts")
    assert "corrected since: in_bts, " in verdict  # the cows' programmes counted for the pigs
    assert "death" not in verdict and "violation" not in verdict
    assert (followed(folder, tmp_path) < 1e-12).mean() > 0.9  # all but the corrected farms


def test_a_run_of_format_2_keeps_its_scores_duties_and_booked_days(tmp_path):
    folder = STORED / "format-2"
    assert followed(folder, tmp_path).max() < 1e-9
    then, now = (StoredRun.open(at / "run").ledger for at in (folder, tmp_path))
    assert now.records == then.records
    assert [duty.key for duty in now.duties] == [duty.key for duty in then.duties]
    assert {key: now.visits[key] for key in then.visits} == then.visits
    assert any(visit.completed_on for visit in then.visits.values())
    assert now.coming_bookings(timedelta(weeks=4)) == then.coming_bookings(timedelta(weeks=4)) != []
