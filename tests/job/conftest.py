import json
from types import SimpleNamespace

import pandas as pd
import pytest

from tests.job.running import run_job, simulated


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """One run on a simulated world, for the tests that only read it."""
    folder = tmp_path_factory.mktemp("finished")
    extracts = simulated(folder / "extracts", holdings=1500, cantons=3, seed=41)
    out = run_job(extracts, folder / "run")
    return SimpleNamespace(
        extracts=extracts,
        out=out,
        scores=pd.read_parquet(out / "scores.parquet"),
        manifest=json.loads((out / "manifest.json").read_text()),
    )
