import itertools
import math

import numpy as np
import pandas as pd
import pytest
import shap
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import entropy
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks.sklearn_forests import from_trees
from models.blend import train
from models.calibration import fit_calibration
from models.examples import encode_examples
from models.explanation.shapley import shap_values
from models.forest import LEAF, predict
from models.settings import ModelSettings, TrainingSettings
from models.training import grow_forest
from models.tree import BINS, MISSING, grow_tree
from tests.models.cases import one_visit_each


def sample(seed, rows=400, columns=5):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, columns)).astype(np.float32)
    y = x[:, 0] * x[:, 1] + x[:, 2] + rng.normal(size=rows) > 1
    x[rng.random(x.shape) < 0.15] = np.nan
    return x, y


def expectation(forest, node, row, known):
    if forest.right[node] == LEAF:
        return forest.value[node]
    children = node + 1, forest.right[node]
    if forest.feature[node] in known:
        x = row[forest.feature[node]]
        left = forest.missing_left[node] if np.isnan(x) else x <= forest.threshold[node]
        return expectation(forest, children[not left], row, known)
    return (
        sum(forest.cover[c] * expectation(forest, c, row, known) for c in children)
        / forest.cover[node]
    )


def brute_force(forest, row):
    n = len(row)
    subsets = [frozenset(s) for k in range(n + 1) for s in itertools.combinations(range(n), k)]
    worth = {
        s: np.mean([expectation(forest, root, row, s) for root in forest.roots[:-1]])
        for s in subsets
    }
    return [
        sum(
            (worth[s | {i}] - worth[s]) / (n * math.comb(n - 1, len(s)))
            for s in subsets
            if i not in s
        )
        for i in range(n)
    ]


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_shap_equals_brute_force_on_deep_trees_with_missing_values(seed):
    x, y = sample(seed)
    model = RandomForestClassifier(3, random_state=seed).fit(x, y)
    forest = from_trees([tree.tree_ for tree in model.estimators_])
    expected = [brute_force(forest, row) for row in x[:3]]
    np.testing.assert_allclose(shap_values(forest, x[:3]), expected, atol=1e-6)


def test_scores_equal_scikit_learn_and_explanations_equal_shap():
    x, y = sample(1, rows=1500, columns=30)
    model = RandomForestClassifier(10, random_state=0).fit(x, y)
    forest = from_trees([tree.tree_ for tree in model.estimators_])
    np.testing.assert_allclose(predict(forest, x), model.predict_proba(x)[:, 1], atol=1e-12)
    ours = shap_values(forest, x, threads=2)
    np.testing.assert_allclose(
        ours[:150], shap.TreeExplainer(model).shap_values(x[:150])[..., 1], atol=1e-6
    )
    np.testing.assert_allclose(ours.sum(axis=1) + forest.base_value, predict(forest, x), atol=1e-5)
    assert np.array_equal(ours[700:], shap_values(forest, x[700:]))


@given(st.integers(0, 10_000), st.sampled_from([0, 0.2]), st.sampled_from([10, 25]))
def test_each_split_gains_what_scikit_learns_best_does(seed, missing_share, leaf_size):
    rng = np.random.default_rng(seed)
    bins = rng.integers(BINS, size=(150, 4), dtype=np.uint8) // np.uint8([1, 2, 8, 16])
    found, copies = bins[:, 0] + rng.normal(0, 6, 150) > 8, rng.integers(1, 9, 150)
    bins[rng.random(bins.shape) < missing_share] = MISSING
    nodes = grow_tree(bins, copies, copies * found, leaf_size, 4, seed)
    values = np.where(bins == MISSING, np.nan, bins)

    def check(at, rows):
        node = nodes[at]
        assert (node["cover"], node["found"]) == (copies[rows].sum(), copies[rows & found].sum())
        stump = DecisionTreeClassifier(criterion="entropy", max_depth=1, min_samples_leaf=leaf_size)
        theirs = stump.fit(values[rows], found[rows], copies[rows]).tree_
        assert (node["right"] == LEAF) == (theirs.node_count == 1)
        if node["right"] != LEAF:
            ours = nodes[[at + 1, node["right"]]]
            left_over = entropy([ours["found"], ours["cover"] - ours["found"]], base=2)
            assert left_over @ ours["cover"] == pytest.approx(
                theirs.impurity[1:] @ theirs.weighted_n_node_samples[1:]
            )
            own = bins[:, node["feature"]]
            left = np.where(own == MISSING, node["missing_left"], own <= node["last_bin"])
            check(at + 1, rows & left)
            check(node["right"], rows & ~left)

    check(0, np.ones(150, bool))


def examples(seed, rows=1000, holdings=None):
    x, y = sample(seed, rows)
    return encode_examples(pd.DataFrame(x, holdings).add_prefix("indicator_"), one_visit_each(y))


def test_trees_draw_balanced_and_their_thresholds_fit_the_unbinned_values():
    data = examples(2)
    forest, unseen = grow_forest(data, np.ones(1000), 1, TrainingSettings(), seed=0)
    assert forest.value[0] == 0.5
    # Every row that the tree saw falls in a leaf with weight, and no leaf is below its least size.
    leaves = predict(forest, data.matrix[~unseen[0]])
    pure = leaves[data.visits["violation"].to_numpy()[~unseen[0]]]
    assert pure.min() > 0
    assert np.unique(leaves, return_counts=True)[1].min() >= 15


def test_calibration_uses_trees_that_saw_no_row_of_the_holding():
    """Labels are noise, but a holding's two rows are alike, so a tree that saw one knows both."""
    rng, holdings = np.random.default_rng(3), np.arange(1000) // 2
    x, y = rng.normal(size=(500, 8))[holdings], (rng.random(500) < 0.3)[holdings]
    data = encode_examples(pd.DataFrame(x, holdings).add_prefix("indicator_"), one_visit_each(y))
    trained = train(
        data, TrainingSettings(model=ModelSettings(trees=200, leaf_size=1))
    ).forest_alone
    remembered = trained.score(data.matrix)
    assert remembered[y].mean() > remembered[~y].mean() + 0.3
    risk = trained.calibration.risk(remembered)
    assert risk[y].mean() == pytest.approx(y.mean(), abs=0.1)


def test_risk_is_calibrated_on_new_rows_and_threads_change_nothing():
    data, (x, y) = examples(4, rows=3000), sample(5, rows=5000)
    one, two = (
        train(data, TrainingSettings(model=ModelSettings(trees=60), threads=n)).blend
        for n in (1, 2)
    )
    assert np.array_equal(one.score(x), two.score(x, threads=2))
    assert one.calibration == two.calibration
    risk = one.calibration.risk(one.score(x))
    for band in (risk < np.median(risk), risk >= np.median(risk)):
        assert risk[band].mean() == pytest.approx(y[band].mean(), abs=0.03)


@given(st.integers(0, 1000), st.sampled_from([-1, 0, 1]))
def test_calibration_keeps_the_order_even_for_a_useless_score(seed, skill):
    rng = np.random.default_rng(seed)
    score = rng.random(200)
    visits = one_visit_each(skill * (score - 0.5) + rng.normal(0, 0.2, 200) > 0.2)
    risk = fit_calibration(score, visits, of_votes=bool(seed % 2)).risk
    assert (np.diff(risk(np.linspace(0, 1, 50))) > 0).all()
