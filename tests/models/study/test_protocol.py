from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from models.study import classifiers, network
from models.study.protocol import Protocol, run_repeat
from models.study.sampling import draw_split
from models.study.thresholds import curve

QUICK = Protocol(trees=20)


def table(rows=1500, signal=2.0):
    """Only the first column matters, and the last is constant."""
    rng = np.random.default_rng(0)
    values = rng.standard_normal((rows, 8)).astype(np.float32)
    values[:, -1] = 0.1
    at_risk = rng.random(rows) < expit(signal * (values[:, 0] - 0.6) - 2.3)
    return {"values": values, "at_risk": at_risk, "violation_share": 1.0 * at_risk}


@pytest.fixture(scope="module")
def problem():
    data = table()
    split = draw_split(data["at_risk"], np.random.default_rng(0))
    return classifiers.pose(data["values"], data["at_risk"], split, seed=0)


def copied(problem):
    return problem.rows.repeat(problem.copies, axis=0), problem.at_risk.repeat(problem.copies)


@given(st.integers(20, 200), st.integers(20, 2000), st.integers(0, 99))
def test_only_the_training_part_is_oversampled_and_it_is_balanced(cases, others, seed):
    at_risk = np.arange(cases + others) < cases
    split = draw_split(at_risk, np.random.default_rng(seed))
    parts = split.training, split.validation, split.test
    assert sorted(np.concatenate(parts)) == list(range(len(at_risk)))
    assert [len(p) for p in parts] == pytest.approx(len(at_risk) * np.array([7, 1, 2]) / 10, abs=1)
    assert all(set(at_risk[part]) == {True, False} for part in parts)
    assert set(split.drawn) <= set(split.training)
    drawn_cases = at_risk[split.drawn]
    assert split.copies[drawn_cases].tolist() == [6] * at_risk[split.training].sum()
    assert split.copies[~drawn_cases].sum() == split.copies[drawn_cases].sum()
    assert np.ptp(split.copies[~drawn_cases]) <= 1


def test_scaling_is_fitted_on_the_training_part():
    data = table()
    split = draw_split(data["at_risk"], np.random.default_rng(0))
    data["values"][split.test] += 5
    posed = classifiers.pose(data["values"], data["at_risk"], split, seed=0)
    scaler = StandardScaler().fit(data["values"][split.training])
    expected = scaler.transform(data["values"][split.test])
    assert posed.held_out[len(split.validation) :] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("largest_kernel", [classifiers.LARGEST_KERNEL, 0])
def test_the_svm_equals_scikit_learns_on_copied_rows(problem, monkeypatch, largest_kernel):
    monkeypatch.setattr(classifiers, "LARGEST_KERNEL", largest_kernel)
    monkeypatch.setattr(classifiers, "_BLOCK", 100)
    expected = SVC().fit(*copied(problem)).decision_function(problem.held_out)
    assert classifiers.svm(problem) == pytest.approx(expit(expected), abs=2e-3)


def test_the_logistic_regression_equals_scikit_learns_on_copied_rows(problem):
    expected = LogisticRegression(tol=1e-7).fit(*copied(problem)).coef_[0]
    assert classifiers.logistic(problem)[1] == pytest.approx(expected, abs=5e-3)


def test_the_forest_scores_like_one_grown_on_copied_unbinned_rows(problem):
    plain = RandomForestClassifier(150, criterion="entropy", random_state=0).fit(*copied(problem))
    expected = plain.predict_proba(problem.held_out)[:, 1]
    scores, _ = classifiers.forest(problem, 150)
    assert np.corrcoef(scores, expected)[0, 1] > 0.9
    truth = problem.validation_at_risk
    ours, theirs = (curve(s[: len(truth)], truth).auc for s in (scores, expected))
    assert ours == pytest.approx(theirs, abs=0.03)
    assert scores.mean() == pytest.approx(expected.mean(), abs=0.015)


@pytest.mark.parametrize("usual", [0, 1])
def test_binning_keeps_a_rare_flag(problem, usual):
    rare = problem.at_risk & (problem.at_risk.cumsum() <= 5)
    flag = np.where(rare, 1 - usual, usual).astype(np.float32)[:, None]
    scores, _ = classifiers.forest(replace(problem, rows=flag, held_out=flag), 20)
    assert scores[rare].min() > 0.9 > scores[~rare].max()


def test_the_nets_gradient_equals_finite_differences():
    rng = np.random.default_rng(0)
    rows, at_risk = rng.standard_normal((10, 3)), np.arange(10) < 5
    net = network.Network(3, rng, float)

    def loss(step):
        net.vector += step
        penalty = network.L1 * sum(np.abs(layer[:-1]).sum() for layer in net.layers)
        value = network.balanced_loss(net.log_odds(rows), at_risk) + penalty
        net.vector -= step
        return value

    expected = [(loss(step) - loss(-step)) / 2e-7 for step in 1e-7 * np.eye(len(net.vector))]
    assert net.gradient(rows, at_risk) == pytest.approx(expected, abs=1e-6)


def test_the_committee_weighs_members_by_validation_skill():
    validation = np.array([True, True, False, False])
    perfect, fair, wrong = np.array([[9, 8, 2, 1, 6], [9, 2, 8, 1, 3], [1, 2, 8, 9, 9]]) / 10
    assert curve(fair[:4], validation).auc == 0.75
    assert classifiers.committee([perfect, fair, wrong], validation)[-1] == pytest.approx(0.5)
    assert classifiers.committee([wrong, wrong], validation)[-1] == pytest.approx(0.9)


def test_every_classifier_and_analysis_finds_a_real_signal():
    result = run_repeat(table(), replace(QUICK, top_features=1, regression=True), 0)
    for name in ("metrics", "top_features", "regression"):
        assert result[name][:, :, 0].min() > 0.75
    assert result["importance"].argmax() == result["coefficients"].argmax() == 0


def test_no_classifier_finds_a_signal_in_noise():
    data = table(signal=0)
    aucs = [run_repeat(data, QUICK, repeat)["metrics"][:, 0, 0] for repeat in range(6)]
    assert np.mean(aucs, axis=0) == pytest.approx(0.5, abs=0.08)


def test_a_repeat_depends_on_its_number_and_the_seed_alone():
    def aucs(protocol, repeat):
        return run_repeat(table(600), protocol, repeat)["metrics"][:, 0, 0].tolist()

    assert aucs(QUICK, 3) == aucs(replace(QUICK, regression=True), 3)
    assert aucs(QUICK, 4) != aucs(QUICK, 3) != aucs(replace(QUICK, seed=1), 3)
