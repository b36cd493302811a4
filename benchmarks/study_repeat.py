"""One repeat of `study` against a plain scikit-learn loop: `python -m benchmarks.study_repeat`.

Both sides get the same split and one core, since a study runs one repeat on each core.
"""

import copy
import time
from collections.abc import Callable

import numpy as np
from scipy.special import expit, logit
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from benchmarks.study_data import paper_sized
from models.study import classifiers, network
from models.study.protocol import CLASSIFIERS, Arrays, Protocol, judge
from models.study.sampling import Split, draw_split
from models.study.thresholds import DEFAULT_RULE, METRICS, RULES, curve

Steps = dict[str, Callable[[], np.ndarray]]
SHOWN = {
    "AUC": (DEFAULT_RULE, "auc"),
    "Sensitivity at 20% FPR": ("fpr20", "sensitivity"),
    "Sensitivity": (DEFAULT_RULE, "sensitivity"),
    "Precision": (DEFAULT_RULE, "precision"),
}


def plain_steps(data: Arrays, split: Split) -> Steps:
    """Copied rows and default estimators. The net stops early as ours does, but has L2 for L1."""
    values, at_risk = data["values"], data["at_risk"]
    scaler, sample = StandardScaler().fit(values[split.training]), split.drawn.repeat(split.copies)
    x, y = scaler.transform(values[sample]), at_risk[sample]
    held_out = scaler.transform(values[np.append(split.validation, split.test)])

    def net() -> np.ndarray:
        model = MLPClassifier(network.HIDDEN, alpha=1, batch_size=network.BATCH, random_state=0)
        epochs = []
        while len(epochs) < network.MOST_EPOCHS:
            model.partial_fit(x, y, classes=[False, True])
            log_odds = logit(model.predict_proba(held_out[: len(split.validation)])[:, 1])
            loss = network.balanced_loss(log_odds, at_risk[split.validation])
            epochs.append((loss, len(epochs), copy.deepcopy(model)))
            if len(epochs) - min(epochs)[1] > network.PATIENCE:
                break
        return min(epochs)[2].predict_proba(held_out)[:, 1]

    forest = RandomForestClassifier(500, criterion="entropy", random_state=0)
    logistic = LogisticRegression(max_iter=1000)
    return {
        "forest": lambda: forest.fit(x, y).predict_proba(held_out)[:, 1],
        "logistic": lambda: logistic.fit(x, y).predict_proba(held_out)[:, 1],
        "svm": lambda: expit(SVC().fit(x, y).decision_function(held_out)),
        "neural_net": net,
    }


def our_steps(data: Arrays, split: Split) -> Steps:
    problem = classifiers.pose(data["values"], data["at_risk"], split, seed=0)
    return {
        "forest": lambda: classifiers.forest(problem, 500)[0],
        "logistic": lambda: classifiers.logistic(problem)[0],
        "svm": lambda: classifiers.svm(problem),
        "neural_net": lambda: classifiers.neural_net(problem),
    }


def timed_repeat(steps: Callable, data: Arrays, split: Split) -> tuple[dict, list, np.ndarray]:
    """Seconds by classifier, the scores, and the `SHOWN` metrics of each."""
    began, seconds, scores = time.perf_counter(), {}, []
    for name, step in steps(data, split).items():
        start = time.perf_counter()
        scores.append(step())
        seconds[name] = time.perf_counter() - start
    scores.append(classifiers.committee(scores, data["at_risk"][split.validation]))
    metrics = judge(scores, data["at_risk"], split, Protocol())["metrics"]
    seconds["committee"] = time.perf_counter() - began
    shown = [metrics[:, RULES.index(rule), METRICS.index(name)] for rule, name in SHOWN.values()]
    return seconds, scores, np.column_stack(shown)


def main() -> None:
    data, rng = paper_sized(), np.random.default_rng(0)
    split = draw_split(data["at_risk"], rng)
    with threadpool_limits(1):
        ours, scores, our_metrics = timed_repeat(our_steps, data, split)
        plain, _, plain_metrics = timed_repeat(plain_steps, data, split)

    print(f"| Classifier | Plain, s | farmrisk, s | Times faster | {' | '.join(SHOWN)} |")
    print("|---" + "|--:" * (3 + len(SHOWN)) + "|")
    for i, name in enumerate(CLASSIFIERS):
        label = "committee (the whole repeat)" if name == "committee" else name
        times = f"{plain[name]:.2f} | {ours[name]:.2f} | {plain[name] / ours[name]:.1f}"
        pairs = " | ".join(
            map("{:.3f} / {:.3f}".format, plain_metrics[i], our_metrics[i], strict=True)
        )
        print(f"| {label} | {times} | {pairs} |")
    forest, at_risk = scores[0][len(split.validation) :], data["at_risk"][split.test]
    resamples = rng.integers(len(forest), size=(200, len(forest)))
    noise = np.std([curve(forest[rows], at_risk[rows]).auc for rows in resamples])
    print(
        f"\nSynthetic data. Metrics are plain / farmrisk. An AUC's standard error is {noise:.3f}."
    )


if __name__ == "__main__":
    main()
