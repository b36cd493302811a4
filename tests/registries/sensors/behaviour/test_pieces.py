import numpy as np
import pandas as pd
import pytest

from registries.database import connect
from registries.errors import UserError
from registries.sensors.behaviour import pieces
from registries.sensors.behaviour.accelerations import load_accelerations, number_classes


def read(frame, folder):
    frame.to_parquet(folder / "in.parquet", index=False)
    with connect(folder / "spill") as db:
        load_accelerations(db, folder / "in.parquet")
        return list(pieces.recordings(db, tuple(number_classes(db, {}))))


@pytest.fixture
def shuffled():
    """Many rows share a time, and the days lie on both sides of 1970. x is the row's number."""
    rng = np.random.default_rng(0)
    time = pd.Timestamp("1969-12-31") + pd.to_timedelta(30 * rng.integers(96, size=900), "min")
    columns = {"animal_id": rng.choice(list("abc"), 900), "time": time, "x": np.arange(900.0)}
    return pd.DataFrame(columns).assign(y=1.0, z=2.0, posture=rng.choice(["down", "up"], 900))


def test_samples_come_by_animal_time_and_place_in_the_file(shuffled, tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "_BATCH", 70)
    rows = shuffled.sort_values(["animal_id", "time", "x"])
    expected = rows.groupby(["animal_id", rows["time"].dt.floor("6h")])
    for found, ((animal, _), own) in zip(read(shuffled, tmp_path), expected, strict=True):
        assert "abc"[found.animal] == animal
        assert (found.time == own["time"].to_numpy("M8[us]").astype(int)).all()
        assert (found.xyz == own[list("xyz")].to_numpy()).all()
        assert (found.labels["posture"] == (own["posture"] == "up")).all()


def test_too_many_samples_in_six_hours_are_refused(shuffled, tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "MAX_PIECE_SAMPLES", 30)
    with pytest.raises(UserError, match="over 30 samples within six hours"):
        read(shuffled, tmp_path)
