"""behaviour-format-1 holds a model of release 0.1.0, a recording, and the bouts it found there."""

from pathlib import Path

import pandas as pd
from click.testing import CliRunner

from pipelines.commands.behaviour import behaviour

STORED = Path(__file__).parent / "behaviour-format-1"


def test_a_model_of_format_1_classifies_as_it_did(tmp_path):
    arguments = [STORED / "recording.csv.gz", "--model", STORED, "--out", tmp_path / "out"]
    result = CliRunner().invoke(behaviour, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    then = pd.read_parquet(STORED / "bouts.parquet")
    assert then["label"].nunique() == 6
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "out/bouts.parquet"), then)
    assert "70.2% of windows" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
