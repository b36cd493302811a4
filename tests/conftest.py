import gc
import json
import os
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

from pipelines.cli import RARE_COLLECTIONS
from tests.running import run_job, simulated

gc.set_threshold(*RARE_COLLECTIONS)
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=25,
    suppress_health_check=list(HealthCheck),
)  # fmt: skip
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference_data():
    folder = Path(os.environ.get("FARMRISK_REFERENCE_DATA", "absent"))
    if not folder.is_dir():
        pytest.skip("FARMRISK_REFERENCE_DATA names no folder")
    return folder


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """One run on a simulated world, for the tests that only read it."""
    folder = tmp_path_factory.mktemp("finished")
    extracts = simulated(folder / "extracts", holdings=1500, cantons=3, seed=41, herd_scale=0.25)
    out = run_job(extracts, folder / "run")
    return SimpleNamespace(
        extracts=extracts,
        out=out,
        scores=pd.read_parquet(out / "scores.parquet"),
        manifest=json.loads((out / "manifest.json").read_text()),
    )
