from dataclasses import astuple
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from models.evaluation.audit import audit, dairy_bias
from models.evaluation.evidence import weigh
from models.evaluation.metrics import bootstrap_weights, measure, proportion
from models.rules import RULES


@given(st.integers(0, 1000), st.sampled_from([2, 5, 1000]))
def test_metrics_equal_scikit_learn_with_ties_and_weights(seed, levels):
    rng = np.random.default_rng(seed)
    score, at_risk = rng.integers(levels, size=120), np.arange(120) % 4 == 0
    weights = bootstrap_weights(pd.Index(range(120)), seed)
    found = measure(score, at_risk, np.zeros(120, int), weights, 0.3)
    for draw in (0, 7):
        expected = [
            f(at_risk, score, sample_weight=weights[:, draw])
            for f in (roc_auc_score, average_precision_score)
        ]
        assert found[:2, draw] == pytest.approx(expected)


def test_lift_shares_a_tie_and_strata_are_not_compared():
    at_risk = np.array([1, 0, 0, 0] + [1] + [0] * 15, bool)
    score, ones = np.array([2] * 4 + [1] * 16), np.ones((20, 1), np.uint8)
    assert measure(score, at_risk, np.zeros(20, int), ones, 1)[2:, 0] == pytest.approx([2.5, 1])
    assert measure(score, at_risk, score, ones, 1)[[0, 2], 0] == pytest.approx([0.5, 1])


def test_a_holdings_rows_are_drawn_together():
    weights = bootstrap_weights(pd.Index(list("abcab")), 0)
    assert np.array_equal(weights[0], weights[3])
    assert (weights[:3].sum(axis=0) == 3).all()


def test_wilson_interval():
    assert astuple(proportion(pd.Series([True] * 8 + [False] * 2))) == pytest.approx(
        [0.8, 0.4902, 0.9433], abs=1e-4
    )


def trials(forest_skill, rule_skill, n=2000):
    rng = np.random.default_rng(0)
    at_risk = rng.random(n) < 0.1
    return pd.DataFrame(
        {
            "holding_id": [f"h{k}" for k in range(n)],
            "as_of": date(2023, 1, 1),
            "canton": rng.choice(["BE", "LU"], n),
            "at_risk": at_risk,
            "inspector": "",
            "forest": (score := forest_skill * at_risk + rng.normal(size=n)),
            "index": score,
            "risk": 0.1,
            "previous_violation": rng.normal(size=n),
            "longest_unvisited": rule_skill * at_risk + rng.normal(size=n),
        }
    )


@pytest.mark.parametrize(
    ("forest", "rule", "n", "verdict"),
    [
        (1.5, 0.5, 2000, "wins"),
        (1, 1, 2000, "ties"),
        (0.5, 1.5, 2000, "loses"),
        (0, 3, 40, "too_short"),
    ],
)
def test_verdict(forest, rule, n, verdict):
    evidence = weigh(trials(forest, rule, n), 0.25, 0)
    assert evidence.verdict == verdict
    assert evidence.rival == ("previous_violation" if n == 40 else "longest_unvisited")


@pytest.mark.parametrize("penalty", [0, 2])
def test_audit_finds_a_planted_bias_and_hides_small_groups(penalty):
    rows = trials(1, 0).assign(dairy=True, size="all", holding_type="all_year", zone="hill")
    rows.loc[:9, "holding_type"] = "dealer"
    outside = rows.index % 2 == 0
    rows["programmes"] = np.where(outside, "in neither", "in BTS or RAUS")
    rows["forest"] += penalty * outside
    rows["risk"] += 0.05 * penalty * outside
    bias = dairy_bias(rows, "forest", 0)
    assert (bias.p_listed_more < 0.01, bias.p_overstated < 0.01) == (penalty > 0, penalty > 0)
    today = rows.set_index("holding_id").rename(columns={"forest": "score"})
    groups = audit(today, rows, "forest", 0)
    assert groups["holding_type"]["dealer"] is None
    assert groups["canton"]["BE"].listed.value == pytest.approx(0.1, abs=0.002)


def test_on_pure_chance_no_rule_takes_over():
    rows, verdicts = trials(0, 0, 400), []
    for seed in range(30):
        noise = np.random.default_rng(seed).normal(size=(4, len(rows)))
        rankers = dict(zip(["index", *RULES], noise, strict=True))
        verdicts.append(weigh(rows.assign(**rankers), 0.1, 0).verdict)
    assert "loses" not in verdicts


def test_knowing_who_is_strict_is_no_skill():
    rows, rng = trials(0, 0), np.random.default_rng(1)
    strict = rows.index % 4 == 0
    rows["at_risk"] = rng.random(len(rows)) < np.where(strict, 0.4, 0.05)
    rows["index"] = strict + rng.random(len(rows))
    assert weigh(rows, 0.1, 0).verdict == "wins"
    evidence = weigh(rows.assign(inspector=np.where(strict, "a", "b")), 0.1, 0)
    assert evidence.verdict == "ties"
    assert evidence.pooled[0].overall.auc.value == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("skill", "n", "standing"),
    [(1, 2000, "better"), (-1, 2000, "worse"), (0.2, 300, "unclear"), (3, 40, "untested")],
)
def test_standing_against_chance(skill, n, standing):
    assert weigh(trials(skill, 0, n), 0.1, 0).standing_of("index") == standing


@pytest.mark.parametrize("travels", [False, True])
def test_figures_across_cantons_differ_only_if_an_inspector_visits_several(travels):
    rows = trials(1, 0).assign(canton=lambda rows: np.where(rows.index % 2, "BE", "ZH"))
    inspector = np.where(rows.index % 3, "a", "b") if travels else rows["canton"]
    assert weigh(rows.assign(inspector=inspector), 0.1, 0).spans_cantons == travels
