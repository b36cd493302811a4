import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.transform import Rotation

from features.sensors.behaviour.movement import ignores_mounting, movement_features
from features.sensors.behaviour.repairs import repair, sampling_rate
from features.sensors.behaviour.time_budgets import daily_budgets
from features.sensors.behaviour.window_statistics import flank_statistics
from features.sensors.behaviour.windows import cut_windows
from registries.sensors.behaviour.accelerations import SECOND, Recording


def recording(seconds, scale=1.0, **labels):
    time = np.round(np.asarray(seconds) * SECOND).astype(np.int64)
    xyz = np.random.default_rng(0).normal([1, 0, 0], 0.05, (len(time), 3))
    return Recording(0, time, (xyz * scale).astype(np.float32), labels)


def test_windows_have_40_samples_a_step_of_13_and_no_mixed_label():
    windows = cut_windows(recording(np.arange(105) / 5, posture=np.repeat([0, 1], [53, 52])), 5)
    assert (windows.size, windows.first.tolist()) == (40, [0, 13, 26, 39, 52, 65])
    assert windows.labels["posture"].tolist() == [0, 0, -1, -1, -1, 1]


@given(st.lists(st.integers(1, 300), min_size=1, max_size=5), st.sampled_from([4, 5, 12.5, 25]))
def test_windows_never_cross_a_gap(lengths, rate):
    seconds = np.concatenate([100 * i + np.arange(n) / rate for i, n in enumerate(lengths)])
    raw = recording(seconds)
    raw.xyz[:, 2] = seconds // 100
    windows = cut_windows(raw, 5)
    assert (windows.start // (100 * SECOND) == windows.end // (100 * SECOND)).all()
    assert windows.covers(raw.time)[np.repeat(lengths, lengths) > 9 * rate].all()
    if len(windows.first):
        assert not np.ptp(windows.middle(8)[:, 2], axis=1).any()


def test_a_much_slower_recording_gives_no_window():
    assert not len(cut_windows(recording(np.arange(500) / 2.5), 5).first)


def test_the_nine_statistics_match_scipy():
    raw = recording(np.arange(40) / 5)
    v = np.c_[raw.xyz, np.linalg.norm(raw.xyz, axis=1)].astype(float)
    rms, velocity = np.sqrt((v**2).mean(0)), np.vstack([np.zeros(4), v.cumsum(0)])
    expected = [
        *(v.mean(0), v.std(0, ddof=1), np.diff(v > v.mean(0), axis=0).sum(0), np.ptp(v, 0), rms),
        *(stats.kurtosis(v), stats.skew(v), abs(v).max(0) / rms, np.sqrt((velocity**2).mean(0))),
    ]
    found = flank_statistics(cut_windows(raw, 5)).reshape(4, 9).T
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_movement_features_survive_a_turned_or_stuck_sensor():
    raw = recording(np.arange(200) / 5)
    before = movement_features(cut_windows(raw, 5))
    raw.xyz[:] = Rotation.from_euler("xyz", [1, 2, 3]).apply(raw.xyz)
    unchanged = np.isclose(before, movement_features(cut_windows(raw, 5)), atol=1e-3).all(axis=0)
    assert unchanged[ignores_mounting(len(unchanged))].all() and not unchanged[:3].any()
    raw.xyz[:] = [1, 0, 0]
    assert np.isfinite(movement_features(cut_windows(raw, 5))).all()


@pytest.mark.parametrize("factor", [0, 0.5, 2, 9.81, 1000])
def test_a_stretch_at_a_wrong_scale_is_reported_and_left_out(factor):
    raw = recording(np.arange(3000) / 5, scale=1000)
    raw.xyz[1010:1500] *= factor
    repaired = repair(raw)
    [(problem, first, last, _)] = repaired.problems
    assert (repaired.unit, problem) == ("mg", "wrong_scale")
    assert 185 < first / SECOND <= 202 and 299.8 <= last / SECOND < 316
    assert np.abs(repaired.recording.xyz[:, 0] - 1).max() < 0.3


def test_repeats_are_dropped_but_a_coarse_clock_is_spread():
    repeated = repair(recording([0, 0.2, 0.2, 0.4]))
    assert repeated.problems == [("repeated_timestamp", 200_000, 200_000, 1)]
    coarse = repair(recording(np.arange(100) // 5))
    assert coarse.recording.time.tolist() == list(range(0, 20 * SECOND, 200_000))


def test_the_rate_is_found_on_a_clock_that_rounds():
    assert sampling_rate(recording((np.arange(900) / 30).round(2)).time) == 30


def test_budgets_scale_a_nearly_whole_day_and_leave_a_partial_one_empty():
    hours = pd.DataFrame(
        [
            ("a", 1, "posture", "Lying left", 11.75),
            ("a", 1, "posture", "standing", 11.75),
            ("a", 1, "behaviour", "standing", 24),
            ("a", 2, "posture", "standing", 16),
        ],
        columns=["animal_id", "time", "target", "label", "hours"],
    )
    classes = {"behaviour": ["standing"], "posture": ["Lying left", "RSR", "standing"]}
    days = pd.DataFrame({"animal_id": "a", "time": [1, 2]})
    whole, partial = daily_budgets(days, hours, classes, 45).iloc[:, 2:].to_dict("records")
    assert whole == {
        "lying_hours": 12,
        "lying_left_hours": 12,
        "rsr_hours": 0,
        "standing_hours": 12,
        "behaviour_standing_hours": 24,
    }
    assert np.isnan(list(partial.values())).all()
