"""Runs that earlier releases stored must open, whole. Never regenerate them: add a new one."""

from pathlib import Path

import pandas as pd
import pytest

from outputs.lists.cantons import write_canton
from outputs.reasons.text import holding_text
from outputs.stored.manifest import differences, folder_hashes
from outputs.stored.run import StoredRun
from pipelines.job.recompute import recompute_scores
from tests.running import run_job


@pytest.mark.parametrize(
    "folder", sorted(Path(__file__).parent.glob("format-*")), ids=lambda p: p.name
)
def test_a_stored_run_verifies_explains_scores_and_can_be_followed(folder, tmp_path):
    run, extracts = StoredRun.open(folder / "run"), folder / "extracts"
    scores = pd.read_parquet(folder / "run" / "scores.parquet")
    assert set(scores["ranker"]) > {"forest"}
    assert differences(run.manifest.files, folder_hashes(run.folder)) == []
    verdict = recompute_scores(run.folder, extracts)
    assert "corrected since: in_bts, " in verdict  # the cows' programmes counted for the pigs
    assert "death" not in verdict and "violation" not in verdict
    translator = run.lists.translator(scores["canton"][0])
    assert "rank 1 of" in holding_text(run.farm_list(), scores["holding_id"][0], translator)
    write_canton(tmp_path, scores["canton"][0], run.farm_list(), translator)
    again = run_job(extracts, tmp_path / "run", model=run.folder, previous=run.folder)
    keys = ["species", "holding_id"]
    both = scores.merge(pd.read_parquet(again / "scores.parquet"), on=keys, validate="1:1")
    same = (both["score_x"] - both["score_y"]).abs() < 1e-12
    assert len(both) == len(scores) and same.mean() > 0.9  # all but the corrected farms
    then, now = (pd.read_parquet(path / "backtest.parquet") for path in (run.folder, again))
    pd.testing.assert_frame_equal(now, then, check_exact=True)
