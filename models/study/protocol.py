"""One repeat of the experiment: split, balance, train, choose thresholds and test."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from models.study import classifiers
from models.study.classifiers import Problem
from models.study.sampling import OVERSAMPLING, Split, draw_split
from models.study.thresholds import DEFAULT_RULE, RULES, by_rule, by_sensitivity, curve, measure

CLASSIFIERS = ("forest", "logistic", "svm", "neural_net", "committee")
FPR_GRID = np.arange(101) / 100
TARGETS = np.arange(1, 21) / 20  # sensitivities to aim at
UNTESTED = -1

# Plain arrays by name, so that they can be stored without pickle.
Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Protocol:
    seed: int = 0
    trees: int = 500
    balanced_validation: bool = True
    top_features: int | None = None  # also retrain on this many of the most important columns
    regression: bool = False  # also regress the violation share


def run_repeat(data: Arrays, protocol: Protocol, repeat: int) -> Arrays:
    """`data` holds `values`, `at_risk` and `violation_share`. The result holds:

    metrics, top_features, regression: by classifier, rule and metric
    roc: sensitivity by classifier and `FPR_GRID`
    targets: by classifier, `TARGETS` and metric
    importance, coefficients: by column
    flagged: by holding, the forest's verdict under the default rule, or `UNTESTED`

    It runs on one thread, so the result depends on neither the machine's cores nor other repeats.
    """
    at_risk = data["at_risk"]
    rng = np.random.default_rng([protocol.seed, repeat])
    split = draw_split(at_risk, rng)
    problem = classifiers.pose(data["values"], at_risk, split, int(rng.integers(2**31)))
    with threadpool_limits(1):
        scores, result = _train_all(problem, protocol.trees)
        result |= judge(scores, at_risk, split, protocol)
        if protocol.top_features:
            # Ranked within the repeat: a list pooled over repeats has seen every test part.
            top = np.sort(np.argsort(-result["importance"], kind="stable")[: protocol.top_features])
            scores, _ = _train_all(problem.narrowed(top), protocol.trees)
            result["top_features"] = judge(scores, at_risk, split, protocol)["metrics"]
        if protocol.regression:
            share = data["violation_share"][split.drawn]
            scores = [classifiers.regression_forest(problem, protocol.trees, share)]
            result["regression"] = judge(scores, at_risk, split, protocol)["metrics"]
    return result


def _train_all(problem: Problem, trees: int) -> tuple[list[np.ndarray], Arrays]:
    forest, importance = classifiers.forest(problem, trees)
    logistic, coefficients = classifiers.logistic(problem)
    scores = [forest, logistic, classifiers.svm(problem), classifiers.neural_net(problem)]
    scores.append(classifiers.committee(scores, problem.validation_at_risk))
    return scores, {"importance": importance, "coefficients": coefficients}


def judge(
    scores: list[np.ndarray], at_risk: np.ndarray, split: Split, protocol: Protocol
) -> Arrays:
    """Test each classifier's scores at thresholds from the validation part."""
    cut = len(split.validation)
    validations = [curve(s[:cut], at_risk[split.validation]) for s in scores]
    tests = [curve(s[cut:], at_risk[split.test]) for s in scores]
    chosen = [by_rule(validation, protocol.balanced_validation) for validation in validations]
    aimed = [by_sensitivity(validation, TARGETS) for validation in validations]
    flagged = np.full(len(at_risk), UNTESTED, np.int8)
    flagged[split.test] = scores[0][cut:] >= chosen[0][RULES.index(DEFAULT_RULE)]
    return {
        "metrics": np.stack(list(map(measure, tests, chosen, strict=True))),
        "targets": np.stack(list(map(measure, tests, aimed, strict=True))),
        "roc": np.stack([np.interp(FPR_GRID, test.fpr, test.sensitivity) for test in tests]),
        "flagged": flagged,
    }


def bytes_needed(data: Arrays) -> int:
    """About the most memory that a process needs for one repeat."""
    drawn = 0.7 * min((1 + OVERSAMPLING) * data["at_risk"].sum(), len(data["at_risk"]))
    kernel = 8 * min(drawn, classifiers.LARGEST_KERNEL) ** 2
    return int(kernel + 6 * data["values"].nbytes + 400e6)
