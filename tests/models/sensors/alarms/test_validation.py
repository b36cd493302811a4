import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import matthews_corrcoef, roc_auc_score

from features.sensors.alarms.animal_days import AnimalDays
from models.sensors.alarms.events import label_days
from models.sensors.alarms.validation import _halves, cheapest_threshold, measure, outcomes

START = pd.Timestamp("2025-01-01")


def labelled(events, animals="abcd"):
    """Twenty days of each animal; a and b are on one holding. A window is days -2 to +1."""
    rows = pd.DataFrame(
        [
            (animal, START + pd.Timedelta(days=day), "x" if animal in "ab" else "y")
            for day in range(20)
            for animal in animals
        ],
        columns=["animal_id", "time", "holding_id"],
    )
    days = AnimalDays.of(rows, pd.DataFrame({"x": np.zeros(len(rows))}))
    events = pd.DataFrame(events, columns=["animal_id", "time", "severity"])
    events["time"] = START + pd.to_timedelta(events["time"], "D")
    return days, label_days(days, np.ones(len(rows), bool), events, 2, 1)


def test_a_small_case_by_hand():
    _, labels = labelled([("a", 10, 3), ("b", 10, 2), ("c", 10, 1), ("unknown", 10, 1)])
    score = np.zeros((20, 4))
    score[[8, 9], 0] = 9  # two days early
    score[11, 1] = 5  # a day late
    score[13, 2] = 5  # too late, but in recovery: neither a hit nor a false alarm
    score[2, 3] = 5  # false
    found = measure(outcomes(score.ravel(), labels), 1, labels.lags, miss_cost=10)
    assert (labels.recorded, found["events"], found["detected"]) == (4, 3, 2)
    assert found["lead_days"] == 0.5
    assert found["false_alarm_rate"] == 1 / 50
    assert found["severity_correlation"] == pytest.approx(1)
    assert found["cost"] == pytest.approx(100 * 11 / 62)


@given(st.integers(0, 999), st.sampled_from([0.5, 5, 50]))
def test_figures_agree_with_plain_computations(seed, miss_cost):
    _, labels = labelled([("a", 10, 1), ("b", 4, 1), ("c", 19, 1)])
    score = np.random.default_rng(seed).poisson(2 + 2 * labels.sick).astype(float)
    seen, rows = outcomes(score, labels), labels.sick | labels.healthy
    found = measure(seen, 3, labels.lags, miss_cost)
    assert found["auc"] == pytest.approx(roc_auc_score(labels.sick[rows], score[rows]))
    assert found["mcc"] == pytest.approx(matthews_corrcoef(labels.sick[rows], score[rows] > 3))
    costs = [measure(seen, threshold, labels.lags, miss_cost)["cost"] for threshold in range(20)]
    best = measure(seen, cheapest_threshold(seen, miss_cost), labels.lags, miss_cost)
    assert best["cost"] == pytest.approx(min(costs))


def test_halves_keep_animals_and_holdings_whole():
    days, labels = labelled([("a", 10, 1), ("c", 10, 1), ("d", 10, 1)])
    halves = list(_halves(days, labels))
    assert {split for split, _, _ in halves} == {"animal", "holding"}
    for split, _, train in halves:
        unit = days.rows[f"{split}_id"]
        assert not set(unit[train]) & set(unit[~train])
        assert labels.sick[train].any() and labels.sick[~train].any()
