import shutil

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from pipelines.commands.behaviour import behaviour
from registries.errors import UserError
from tests.simulators.accelerations import simulate_accelerations

AXES = list("xyz")


def run(frame, folder, *options, suffix="parquet"):
    folder.mkdir(exist_ok=True)
    getattr(frame, f"to_{suffix}")(folder / f"in.{suffix}", index=False)
    arguments = [folder / f"in.{suffix}", "--out", folder / "out", *options]
    result = CliRunner().invoke(behaviour, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return folder / "out", result.output


@pytest.fixture(scope="module")
def herd():
    return simulate_accelerations(4, hours=1, rate=2.5)


@pytest.fixture(scope="module")
def trained(herd, tmp_path_factory):
    options = "--methods", "thresholds,decision_tree,svm", "--folds", 2
    merge = "--merge", "<b>active=Feeding,moving"
    return run(herd, tmp_path_factory.mktemp("trained"), *options, *merge)[0]


def bouts(frame, folder, trained, **how):
    out, said = run(frame, folder, "--model", trained, **how)
    return pd.read_parquet(out / "bouts.parquet"), said


def test_training_reports_both_splits_and_stores_the_best(trained):
    metrics = pd.read_parquet(trained / "metrics.parquet")
    assert len(metrics.drop_duplicates(["method", "target", "split"])) == 3 * 2 * 2
    unseen = metrics.query("split == 'animal' and target == 'behaviour'").set_index("method")
    assert unseen["macro_f1"].idxmax() == "svm"
    assert '"method": "svm"' in (trained / "model/behaviour.json").read_text()
    page = (trained / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;active" in page and "<b>active" not in page and "feeding" not in page


def test_ours_beats_the_forest_on_unseen_animals(tmp_path):
    herd = simulate_accelerations(4, hours=1, rate=2.5, seed=7).drop(columns="posture")
    out, _ = run(herd, tmp_path, "--methods", "context,random_forest", "--folds", 2)
    scores = pd.read_parquet(out / "metrics.parquet").set_index(["split", "method"])["accuracy"]
    assert scores["animal", "context"] > scores["animal", "random_forest"] + 0.05
    assert scores["random", "random_forest"] > scores["animal", "random_forest"] + 0.05


def test_budgets_follow_the_truth_and_a_partial_day_is_empty(trained, tmp_path):
    cow = simulate_accelerations(1, hours=54, rate=2.5).assign(holding_id="007", group="dry")
    minute = (cow["time"] - cow["time"].min()).dt.total_seconds() / 60
    asleep = minute.between(1440, 2880) & (minute % 3 > 2)
    out, _ = run(cow[~asleep], tmp_path, "--model", trained)
    budgets = pd.read_parquet(out / "budgets.parquet")
    assert list(budgets.select_dtypes(exclude="number")) == [
        *("animal_id", "time", "holding_id", "group")
    ]
    assert set(budgets["holding_id"]) == {"007"}
    truth = 24 * cow["posture"].ne("standing").groupby(cow["time"].dt.date).mean()
    np.testing.assert_allclose(budgets["lying_hours"][:2], truth[:2], atol=0.7)
    assert budgets.select_dtypes("number").iloc[2].isna().all()
    first_day = pd.read_parquet(out / "bouts.parquet").query("target == 'posture'")
    first_day = first_day[first_day["start"] < "2025-05-02"].reset_index()
    assert (first_day["start"] == first_day["end"].shift())[1:].all()
    assert (first_day["label"] != first_day["label"].shift()).all()


def test_units_order_repeats_and_clocks_do_not_change_the_bouts(trained, tmp_path):
    herd = simulate_accelerations(2, hours=0.5, rate=5)
    clean, _ = bouts(herd, tmp_path / "clean", trained)
    messy = pd.concat([herd, herd[:50]]).sample(frac=1, random_state=0)
    messy[AXES] = messy[AXES].mul(np.where(messy["animal_id"] == "cow001", 1000, 9.80665), axis=0)
    found, said = bouts(messy, tmp_path / "messy", trained, suffix="csv")
    pd.testing.assert_frame_equal(found, clean)
    assert "Repeated timestamps" in said and "another unit" in said
    coarse = herd.assign(time=herd["time"].dt.floor("s"))
    pd.testing.assert_frame_equal(bouts(coarse, tmp_path / "s", trained, suffix="csv")[0], clean)


def test_bad_recordings_get_a_message_and_no_folder(herd, trained, tmp_path):
    for frame, options, message in [
        (herd.drop(columns=["behaviour", "posture"]), [], "no labels"),
        (herd.drop(columns="z"), [], r"\bz\b"),
        (herd[herd["animal_id"] == "cow001"], ["--methods", "svm"], "two animals"),
        (herd.assign(x=0.01, y=0.0, z=0.0), [], "gravity"),
        (herd, ["--merge", "a=grazing"], "grazing"),
        (herd, ["--methods", "lstm"], "no method lstm"),
        (herd[::3], ["--model", trained], "--rate"),
        (herd, ["--model", tmp_path], "no whole behaviour model"),
    ]:
        with pytest.raises(UserError, match=message):
            run(frame, tmp_path, *options)
        assert not (tmp_path / "out").exists()


def test_a_damaged_model_is_refused(herd, trained, tmp_path):
    model = shutil.copytree(trained / "model", tmp_path / "model")
    shutil.copy(model / "posture.npz", model / "behaviour.npz")
    with pytest.raises(UserError, match="damaged"):
        run(herd, tmp_path, "--model", model)


def test_methods_without_their_library_are_named(monkeypatch, tmp_path):
    monkeypatch.setattr("models.sensors.behaviour.methods.find_spec", lambda name: None)
    tiny = simulate_accelerations(3, hours=0.05).drop(columns="posture")
    with pytest.raises(UserError, match="extra `cnn` for mlp"):
        run(tiny, tmp_path, "--methods", "mlp")
    assert "extra `sensors` for xgboost" in run(tiny, tmp_path)[1]


@pytest.mark.parametrize(("rate", "hours"), [(1 / 60, 24), (1, 1), (12.5, 0.7)])
def test_any_rate_trains_and_classifies(rate, hours, tmp_path):
    herd = simulate_accelerations(3, hours, rate).drop(columns="behaviour")
    model, _ = run(herd, tmp_path / "train", "--methods", "context", "--folds", 2)
    found, _ = bouts(herd, tmp_path / "use", model)
    seen = 60 * 3 * hours * herd["posture"].value_counts(normalize=True)
    assert found["minutes"].sum() == pytest.approx(seen.sum(), rel=0.01)
    standing = found.loc[found["label"] == "standing", "minutes"].sum()
    assert standing == pytest.approx(seen["standing"], rel=0.1)


@pytest.mark.parametrize("unit", [1, 1000])
def test_a_sensor_that_has_fallen_off_is_no_animal_at_rest(trained, tmp_path, unit):
    cow = simulate_accelerations(1, hours=26, rate=2.5)
    fell = pd.Timestamp("2025-05-01 22:30")  # so that neither day has three hours of it
    off = cow["time"] >= fell
    cow.loc[off, AXES] = np.random.default_rng(0).normal([0, 0.6, 0.8], 0.005, (off.sum(), 3))
    cow[AXES] *= unit
    out, said = run(cow, tmp_path, "--model", trained)
    [start] = pd.read_parquet(out / "problems.parquet").query("problem == 'motionless'")["start"]
    assert abs(start - fell) <= pd.Timedelta(minutes=2)
    assert "fallen off" in said
    assert pd.read_parquet(out / "budgets.parquet")["lying_hours"].isna().tolist() == [True, True]
