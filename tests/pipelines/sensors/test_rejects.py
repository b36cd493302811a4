import pandas as pd
import pytest

from pipelines.database import scratch_database
from pipelines.sensors.rejects import list_rejects
from pipelines.settings import Settings
from registries.sensors.daily.measures import read_daily

GOOD = "animal_id,time,milk\n" + "".join(f"cow{n},2024-01-01,30\n" for n in range(200))


def listed(folder, text, name):
    (folder / "milk.csv").write_text(text)
    with scratch_database(Settings(), beside=folder / "out") as db:
        read_daily(db, folder / "milk.csv")
        return list_rejects(db, folder / name)


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_rejected_row_is_listed_with_its_place(tmp_path, kind):
    assert listed(tmp_path, GOOD + "cow1,someday,30\n", f"rejects.{kind}") == 1
    rows = getattr(pd, f"read_{kind}")(tmp_path / f"rejects.{kind}")
    assert rows.to_numpy().tolist() == [["measures", "milk.csv", 202, "time", "not a timestamp"]]


@pytest.mark.parametrize(("name", "written"), [("rejects.csv", True), ("rejects.parquet", False)])
def test_without_rejects_only_the_csv_file_is_written(tmp_path, name, written):
    assert listed(tmp_path, GOOD, name) == 0
    assert (tmp_path / name).exists() == written
