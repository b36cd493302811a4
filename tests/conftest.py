import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
