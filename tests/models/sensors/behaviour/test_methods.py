import shutil
import subprocess
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.svm import SVC

from features.sensors.behaviour.examples import Examples
from models.sensors.behaviour import collar, context, flank
from models.sensors.behaviour.evaluation import (
    class_measures,
    confusion_of,
    held_out,
    overall_measures,
)
from models.sensors.behaviour.methods import METHODS, classify, fit_method
from models.sensors.behaviour.trees import tree_votes
from outputs.sensors.behaviour.firmware import write_firmware
from outputs.stored.behaviour_model import Classifier, load_model, save_model


def blobs(classes, noise=0.7, shape=(3,)):
    rng = np.random.default_rng(classes)
    labels = rng.integers(classes, size=400)
    rows = rng.normal(size=(classes, *shape))[labels] + rng.normal(0, noise, (400, *shape))
    return rows.astype(np.float32), labels


def fitted(name, rows, labels, training):
    views = dict.fromkeys(METHODS[name].views, rows)
    examples = Examples(views, {"posture": labels}, 0 * labels, np.arange(len(labels)), {})
    return fit_method(name, examples, "posture", training)


@pytest.mark.parametrize("classes", [2, 4])
def test_stored_forest_and_svm_agree_with_scikit_learn(classes):
    rows, labels = blobs(classes, noise=8, shape=(280,))
    extra = ExtraTreesClassifier(40, max_features=0.15, min_samples_leaf=2, max_depth=16)
    forests = {flank.fit_forest: RandomForestClassifier(), context.fit_context: extra}
    for fit, forest in forests.items():
        forest.set_params(random_state=0).fit(rows[:200], labels[:200])
        votes = tree_votes(fit(rows[:200], labels[:200]), rows[3:])
        np.testing.assert_allclose(votes, forest.predict_proba(rows[3:]), atol=1e-6)
    votes = flank.svm_votes(flank.fit_svm(rows, labels), rows)
    assert (votes.argmax(axis=1) == SVC(gamma="auto").fit(rows, labels).predict(rows)).all()


@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=[pytest.mark.slow] * (m.needs == "torch")) for n, m in METHODS.items()],
)
def test_each_method_learns_and_survives_storage(name, tmp_path):
    if METHODS[name].needs:
        pytest.importorskip(METHODS[name].needs)
    shape = {"samples": (3, 25), "movement": (316,)}.get(METHODS[name].view, (3,))
    rows, labels = blobs(3, 0.1, shape)
    labels = 2 * labels  # a fold may lack classes
    model = fitted(name, rows, labels, np.arange(300))
    save_model(tmp_path / "model", 5, {"posture": Classifier(name, list("abcde"), {}, model)})
    stored = load_model(tmp_path)[1]["posture"].arrays
    assert (classify(name, stored, rows[300:], np.arange(100)) == labels[300:]).mean() > 0.95


def test_one_of_each_correlated_pair_is_removed():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 500))
    kept = flank.uncorrelated(np.c_[a, -a + 0.3 * noise, b, 0 * a]).tolist()
    assert kept in ([0, 2], [1, 2])


def test_thresholds_agree_with_scipy():
    rows, labels = blobs(4, noise=3)
    model = collar.fit_thresholds(rows, labels)
    for axis in range(3):
        groups = [rows[labels == label, axis].astype(float) for label in range(4)]
        assert model["anova_p"][axis] == pytest.approx(stats.f_oneway(*groups).pvalue)
        overlaps = (stats.tukey_hsd(*groups).pvalue > 0.05).sum(axis=1) - 1
        assert model["overlaps"][:, axis].tolist() == overlaps.tolist()
        assert model["low"][0, axis] == pytest.approx(
            groups[0].mean() - 1.96 * stats.sem(groups[0])
        )


def test_smote_fills_a_class_between_its_own_rows():
    rows = np.array([[0.0], [1], [5], [6], [7], [8], [9], [20]])
    filled, labels = collar.smote(rows, np.array([0, 0, 1, 1, 1, 1, 1, 2]))
    assert np.bincount(labels).tolist() == [5, 5, 5]
    assert len(set(filled[labels == 0, 0])) == 5 and np.ptp(filled[labels == 0]) == 1


def test_smoothing_matches_a_sum_over_all_paths_and_stops_at_gaps():
    rng = np.random.default_rng(0)
    evidence, moves = rng.random((6, 3)), rng.dirichlet([1, 1, 1], 3)
    expected = np.zeros((6, 3))
    for path in product(range(3), repeat=6):
        steps = [moves[path[i], path[i + 1]] for i in (0, 1, 2, 4)]
        expected[range(6), path] += np.prod(steps) * evidence[range(6), path].prod()
    found = context._forward_backward(evidence, np.array([0, 0, 0, 0, 1, 1]), moves)
    np.testing.assert_allclose(found / found.sum(axis=1)[:, None], expected / expected[0].sum())


def test_measures_reproduce_the_flank_papers_forest():
    predicted_by_seen = np.array([[2058, 6, 3], [0, 1137, 31], [1, 59, 4828]])
    overall = overall_measures(predicted_by_seen.T)
    names = ["accuracy", "kappa", "accuracy_low", "accuracy_high"]
    assert [round(overall[name], 3) for name in names] == [0.988, 0.978, 0.985, 0.990]
    left = class_measures(predicted_by_seen.T).round(3).iloc[1, 1:7]
    assert left.tolist() == [0.148, 0.946, 0.996, 0.973, 0.991, 0.971]


def test_macro_f1_agrees_with_scikit_learn_when_classes_are_absent():
    seen, predicted = [0, 0, 1, 1, 3], [0, 1, 1, 4, 0]
    confusion = confusion_of(pd.DataFrame({"seen": seen, "predicted": predicted}), 5)
    expected = metrics.f1_score(seen, predicted, average="macro")
    assert overall_measures(confusion)["macro_f1"] == pytest.approx(expected)


def test_splits():
    animal = np.arange(200) % 7
    folds = held_out("svm", "animal", animal, 5)
    assert sorted(a for test in folds for a in set(animal[test])) == list(range(7))
    assert [len(test) for test in held_out("svm", "random", animal, 5)] == [50]
    assert [len(test) for test in held_out("mlp", "random", animal, 5)] == [20] * 10


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_firmware_compiles_and_agrees(tmp_path):
    rows, labels = blobs(4)
    names = ["thresholds", "decision_tree"]
    models = {name: fitted(name, rows, labels + 1, np.arange(400)) for name in names}
    classes = ['say "mü"??/ */\\', *"abcd"]
    write_firmware(tmp_path / "posture.c", "posture", classes, 5, models)
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "posture.c"\n'
        "int main(void) { float x, y, z; puts(posture_classes[0]);\n"
        'while (scanf("%f %f %f", &x, &y, &z) == 3)\n'
        'printf("%d %d\\n", posture_thresholds(x, y, z), posture_tree(x, y, z)); }\n'
    )
    flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic"]
    subprocess.run(["cc", *flags, "main.c", "-o", "main"], cwd=tmp_path, check=True)
    on_thresholds = np.random.default_rng(0).choice(models["decision_tree"]["threshold"], (2000, 3))
    rows = np.vstack([rows, on_thresholds])
    given = "\n".join(f"{x} {y} {z}" for x, y, z in rows.tolist())
    answer = subprocess.check_output(
        [tmp_path / "main"], input=given, encoding="utf-8"
    ).splitlines()
    expected = [classify(name, models[name], rows, np.arange(len(rows))) for name in names]
    assert answer[0] == classes[0]
    assert (expected == np.loadtxt(answer[1:]).T).all()
