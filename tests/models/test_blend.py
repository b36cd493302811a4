from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from models.blend import train
from models.calibration import fit_calibration
from models.encoding import encode
from models.examples import encode_examples
from models.linear import Linear, LinearFit
from models.logistic import Logistic
from models.settings import ModelSettings, TrainingSettings
from tests.models.cases import one_visit_each

QUICK = TrainingSettings(model=ModelSettings(trees=60))


def farms(rng, rows, numbers=4, categories=0):
    frame = pd.DataFrame(rng.normal(size=(rows, numbers)))
    for name in range(categories):
        frame[f"kind{name}"] = pd.array(rng.integers(60, size=rows).astype(str), "str")
    return frame.add_prefix("indicator_")


@given(st.integers(0, 1000))
def test_logistic_equals_scikit_learn_and_one_step_stands_for_a_refit(seed):
    rng = np.random.default_rng(seed)
    x, weight = rng.normal(size=(800, 3)).astype(np.float32), rng.random(800) + 0.5
    y = rng.random(800) < expit(x[:, 0])
    problem = Logistic(x, y * 1.0, weight, np.zeros(800), np.zeros(3), np.full(3, 0.5))
    best = problem.fit()
    theirs = LogisticRegression(alpha=4, fit_intercept=False, tol=1e-8).fit(x, y, weight)
    assert best == pytest.approx(theirs.coef_[0], abs=1e-3)
    kept = np.arange(800) >= 160
    step = problem.step(best, weight * kept, problem.curvature(best, kept))
    assert best + step == pytest.approx(replace(problem, weight=weight * kept).fit(), abs=0.02)


@given(st.integers(0, 1000), st.integers(1, 70))
def test_effects_are_straight_between_the_knots(seed, count):
    rng = np.random.default_rng(seed)
    knots, effects = np.sort(rng.normal(size=count)), rng.normal(size=count)
    values = np.r_[knots, rng.normal(0, 2, 50), np.nan].astype(np.float32)
    filled = (np.pad(row, (0, 5), "edge")[None] for row in (knots, effects))
    found = Linear(*filled, np.array([7.0])).total(values[:, None])
    assert found == pytest.approx([*np.interp(values[:-1], knots, effects), 7])


@settings(max_examples=4)
@given(st.integers(0, 1000))
def test_reasons_add_up_with_gaps_extremes_and_unknown_categories(seed):
    rng = np.random.default_rng(seed)
    frame = farms(rng, 1000, categories=1)
    found = rng.random(1000) < expit(frame["indicator_0"] - 1)
    frame = frame.mask(rng.random(frame.shape) < 0.1).assign(canton=["BE", "LU"] * 500)
    trained = train(encode_examples(frame, one_visit_each(found)), QUICK).blend
    frame.loc[:9, ["indicator_0", "indicator_kind0"]] = 1e300, "new"
    matrix = encode(frame, trained.encoding)
    shares = trained.shares(matrix)
    assert shares.sum(axis=1) + trained.base_value == pytest.approx(trained.score(matrix), abs=1e-6)
    assert len(np.unique(shares[:, -1])) == 2  # the canton moves its farms all alike


def test_noise_with_many_categories_gives_the_top_tenth_no_more_risk():
    tops = []
    for seed in range(3):
        rng = np.random.default_rng(seed)
        frame, found = farms(rng, 6000, categories=6), rng.random(4000) < 0.04
        fitted = train(encode_examples(frame[:4000], one_visit_each(found)), QUICK)
        for trained in (fitted.blend, fitted.forest_alone):
            risk = trained.calibration.risk(trained.score(encode(frame[4000:], trained.encoding)))
            tops.append(np.sort(risk)[-200:].mean() / found.mean())
    assert np.mean(tops) < 1.15


@pytest.mark.parametrize(
    ("rates", "expected"),
    [([0.1, 0.1, 0.1, 0.1, 0.18], 0.18), ([0.1, 0.11, 0.09, 0.1, 0.11], 0.103)],
)
def test_the_level_follows_a_change_but_not_chance(rates, expected):
    found = np.concatenate([np.arange(1500) < 1500 * rate for rate in rates])
    visits = one_visit_each(found).assign(as_of=np.arange(5).repeat(1500))
    score = np.random.default_rng(0).random(len(found))
    risk = fit_calibration(score, visits, of_votes=False).risk(score)
    assert risk.mean() == pytest.approx(expected, rel=0.05)


def test_risk_visits_teach_but_do_not_raise_the_level():
    """They go to the worse half, and find twice the odds because something else was known."""
    rng = np.random.default_rng(1)
    frame, sampled = farms(rng, 12000, numbers=20), np.arange(12000) < 800
    truth = expit(-3 + frame.iloc[:, :8].sum(axis=1) / 3).to_numpy()
    found = rng.random(12000) < expit(logit(truth) + 0.7 * ~sampled)
    visits = one_visit_each(found).assign(unbiased=sampled)
    picked = (frame["indicator_0"] > 0) & (np.arange(12000) < 6000)
    risks = []
    for used in (sampled, sampled | picked):
        trained = train(encode_examples(frame, visits[used]), QUICK).blend
        risks.append(trained.calibration.risk(trained.score(encode(frame, trained.encoding))))
    without, with_them = (roc_auc_score(found[6000:], risk[6000:]) for risk in risks)
    assert with_them > without + 0.01
    assert risks[1].mean() == pytest.approx(found[sampled].mean(), rel=0.1)


def test_a_species_with_few_violations_learns_from_anothers_weights():
    rng = np.random.default_rng(2)
    frame = farms(rng, 6000, numbers=30)
    truth = frame.iloc[:, :10].sum(axis=1) / 3
    visits = one_visit_each(rng.random(6000) < expit(truth - 3))
    many, few = (encode_examples(frame, part) for part in (visits[400:], visits[:400]))
    alone, taught = (
        truth.corr(pd.Series(LinearFit(few, weights).linear.total(few.matrix)))
        for weights in ({}, LinearFit(many, {}).weights)
    )
    assert alone < 0.8 < 0.9 < taught
