import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from benchmarks.alarms import calving_figures
from features.sensors.alarms.indicators import gini
from pipelines.commands.alarms import METHODS, alarms
from registries.errors import UserError
from tests.simulators.herds import Herds, simulate_herds

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


@pytest.fixture
def run(tmp_path):
    def run(frame, *arguments, events=None):
        out = tmp_path / f"out{len(list(tmp_path.iterdir()))}"
        frame.to_csv(tmp_path / "measures.csv", index=False)
        if events is not None:
            events.to_csv(tmp_path / "events.csv", index=False)
            arguments += ("--events", tmp_path / "events.csv")
        arguments = [str(word) for word in (tmp_path / "measures.csv", "--out", out, *arguments)]
        assert CliRunner().invoke(alarms, arguments, catch_exceptions=False).exit_code == 0
        return out

    return run


@pytest.fixture(scope="module")
def world():
    return simulate_herds(Herds(24, 75, 2, group_size=6, episodes_per_year=8), 3)


def hourly(days=20, animals=5):
    """A strong daily rhythm, from local midnight in Denver."""
    time = pd.date_range("2025-01-01", periods=days * 24, freq="h", tz="America/Denver")
    frame = pd.DataFrame({"animal_id": [f"00{n}" for n in range(animals)]}).merge(
        pd.DataFrame({"time": time}), how="cross"
    )
    noise = np.random.default_rng(0).normal(size=len(frame))
    return frame.assign(activity=10.0 * frame["time"].dt.hour + noise)


def test_todays_list_names_the_sick_and_the_silent(run):
    frame = hourly().replace({"animal_id": {"001": "=1+1<b>"}})
    day = frame["time"].dt.day
    frame.loc[(frame["animal_id"] == "=1+1<b>") & (day == 20), "activity"] -= 30
    lost = (frame["animal_id"] == "002") & (day >= 15)
    lost |= (frame["animal_id"] == "003") & (day == 12) & (frame["time"].dt.hour >= 9)
    frame = frame[~lost]
    stray = frame[:1].assign(time=pd.Timestamp("2052-01-01", tz="America/Denver"))
    out = run(pd.concat([frame, frame[100:130], stray]), "--timezone", "America/Denver")

    table = pd.read_parquet(out / "alarms.parquet").set_index(["animal_id", "time"])
    assert len(table) == 4 * 20 + 14 + 1 and table.index.is_unique
    assert list(table.index[table["alarm"]]) == [("=1+1<b>", pd.Timestamp("2025-01-20"))]
    assert not table.loc[("003", "2025-01-12"), "judged"]  # a morning is not a quiet day
    [listed] = (out / "check_today.csv").read_text("utf-8-sig").splitlines()[1:]
    assert "1+1" in listed and "activity" in listed and not listed.lstrip('"').startswith("=")
    assert "002" in (out / "silent.csv").read_text("utf-8-sig")
    page = (out / "report.html").read_text("utf-8")
    assert "=1+1&lt;b&gt;" in page and "check on 2025-01-20" in page
    assert not (out / "indicators.parquet").exists()


def test_all_methods_are_validated_alike(run, world):
    out = run(world.measures, "--method", "supervised", "--threshold", 0.5, events=world.events)
    table = pd.read_parquet(out / "validation.parquet")
    counts = table.groupby(["split", "method"]).size().unstack()
    assert set(counts.columns) == set(METHODS)
    assert counts.min(axis=1).to_dict() == {"animal": 20, "holding": 20, "none": 1}
    assert (table.groupby(["split", "repeat"])["events"].nunique() == 1).all()
    auc = table[table["split"] == "animal"].groupby("method")["auc"].mean()
    assert auc["hmm"] > auc["zscore"] > 0.5
    scored = pd.read_parquet(out / "alarms.parquet")
    assert scored["alarm"].any() and scored["alarm"].equals(scored["score"] > 0.5)


def test_indicators_come_from_earlier_days_only(run, world):
    frame = world.measures
    out = run(frame.sample(frac=1, random_state=0))
    whole = pd.read_parquet(out / "indicators.parquet")
    part = pd.read_parquet(run(frame[frame["time"] < "2024-03-01"]) / "indicators.parquet")
    assert list(map(str, whole["observed_on"][::2])) == ["2024-02-01", "2024-03-01", "2024-03-16"]
    pd.testing.assert_frame_equal(part, whole[:4])

    january = "holding_id == 'farm000' and time < '2024-02-01'"
    means = frame.query(january).groupby("animal_id")["activity"].mean()
    assert whole["sensor_activity_mean"][0] == pytest.approx(means.mean())
    judged = pd.read_parquet(out / "alarms.parquet").query(january + " and judged")
    assert whole["sensor_alarm_rate"][0] == pytest.approx(judged["alarm"].mean())


def test_gini():
    values = pd.DataFrame({"x": [5, 5, 0, 0, 9, 1, 3, 7, -1, 2]}, index=list("aabbbccdee"))
    np.testing.assert_allclose(gini(values)["x"], [0, 1, 0.5, np.nan, np.nan])


def test_too_short_a_file_does_not_pass_for_a_healthy_herd(run):
    out = run(hourly(days=2).assign(holding_id="h"))
    assert "No day could be judged" in (out / "report.html").read_text("utf-8")
    assert pd.read_parquet(out / "indicators.parquet")["sensor_alarm_rate"].isna().all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--measure", "steps"), "no numeric column steps. It has: activity"),
        (("--method", "supervised"), "give --events"),
        (("--timezone", "Zurich"), "Unknown time zone"),
        (("--method", "fixed", "--limit", "activity", 9, 1), "a low and a higher number"),
    ],
)
def test_mistaken_options(run, arguments, message):
    with pytest.raises(UserError, match=message):
        run(hourly(days=2), *arguments)


def test_mistaken_files(run, world, tmp_path):
    frame = world.measures
    with pytest.raises(UserError, match="0 numeric measures"):
        run(frame[["animal_id", "time"]])
    with pytest.raises(UserError, match="unique across holdings"):
        run(pd.concat([frame, frame.assign(holding_id="other")]))
    with pytest.raises(UserError, match="0 are near one"):
        run(frame, events=world.events.assign(animal_id="nobody"))
    assert not list(tmp_path.glob("out*"))


def test_real_calvings(reference_data):
    figures = calving_figures(reference_data)
    assert figures["knn2 z-score above 2"] == (14, 102, 1125)
    hits, false, healthy = figures["hmm, own threshold"]
    assert hits == 14 and false / healthy < 0.07


@pytest.mark.parametrize("days_ahead", [1, 2, 9, 400])
@pytest.mark.parametrize("animal", ["001", "004"])
def test_a_row_dated_ahead_changes_no_list(run, animal, days_ahead):
    frame = hourly().assign(time=lambda rows: rows["time"].dt.date)
    frame = frame.groupby(["animal_id", "time"], as_index=False).mean()
    stray = frame[frame["animal_id"] == animal].tail(1)
    stray["time"] += pd.Timedelta(days=days_ahead)
    frame.loc[
        (frame["animal_id"] == "001") & (frame["time"] == frame["time"].max()), "activity"
    ] -= 30
    out = run(pd.concat([frame, stray]))
    listed = pd.read_csv(out / "check_today.csv", dtype=str)
    assert listed[["animal_id", "time"]].to_numpy().tolist() == [["001", "2025-01-20"]]
    assert pd.read_csv(out / "silent.csv").empty
