"""Compare the behaviour methods on a labelled recording, and store the best for each target."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from features.sensors.behaviour.examples import Examples, gather_examples
from features.sensors.behaviour.repairs import working_rate
from models.sensors.behaviour.evaluation import (
    SPLITS,
    class_measures,
    run_trial,
    summarise,
    time_shares,
)
from models.sensors.behaviour.methods import METHODS, fit_method
from models.sensors.behaviour.trees import Arrays
from outputs.sensors.behaviour.firmware import write_firmware
from outputs.sensors.behaviour.report import write_training_report
from outputs.stored.behaviour_model import Classifier, save_model
from pipelines.commands.options import say
from pipelines.sensors.behaviour.quality import write_quality
from pipelines.sensors.behaviour.recording import map_windows, no_gravity, open_job
from registries.errors import UserError
from registries.sensors.behaviour.accelerations import UNLABELLED, number_classes
from registries.sensors.behaviour.pieces import recordings

_FIRMWARE = ("thresholds", "decision_tree")


def train(
    file: Path,
    out: Path,
    methods: Sequence[str],
    merges: Mapping[str, str],
    folds: int,
    rate: float | None,
) -> list[str]:
    """Fill `out`, and return the lines to show."""
    methods, notes = _available(methods)
    with open_job(file, out) as job:
        classes = number_classes(job.db, merges)
        if not classes:
            raise UserError(
                f"{file.name} has no labels in a column behaviour or posture. "
                "To classify it, name a trained model with --model."
            )
        rate = rate or working_rate(recordings(job.db, tuple(classes)))
        if not rate:
            raise no_gravity()
        say(f"Cutting windows at {rate:g} Hz")
        pieces = map_windows(job, rate, tuple(classes), lambda animal, windows: (animal, windows))
        examples = gather_examples(pieces, set().union(*(METHODS[m].views for m in methods)))
        quality = write_quality(job, rate)
        classes = _learnable(examples, classes, notes)

        trials = {}
        for target in classes:
            for name in methods:
                say(f"Testing {name} on {target}")
                for split in SPLITS:
                    trial = run_trial(name, examples, target, split, folds, job.pool)
                    trials[target, name, split] = trial
        metrics = pd.DataFrame(map(summarise, trials.values()))

        say("Training on all animals")
        classifiers, thresholds = {}, {}
        for target, names in classes.items():
            classifiers[target], small = _fit_best(examples, target, names, metrics)
            if small:
                write_firmware(job.draft / "firmware" / f"{target}.c", target, names, rate, small)
            if "thresholds" in small:
                thresholds[target] = small["thresholds"]
        save_model(job.draft / "model", rate, classifiers)

        metrics.to_parquet(job.draft / "metrics.parquet")
        measures = {
            key: class_measures(t.confusion, classes[t.target]) for key, t in trials.items()
        }
        by_class = pd.concat(measures, names=["target", "method", "split", "label"])
        by_class.reset_index().to_parquet(job.draft / "class_metrics.parquet")
        write_training_report(
            job.draft / "report.html",
            metrics,
            classifiers=classifiers,
            trials=trials,
            measures=measures,
            shares={
                target: time_shares(trials[target, best.method, "animal"], best.classes)
                for target, best in classifiers.items()
            },
            thresholds=thresholds,
            quality=quality,
            notes=notes,
        )
    return [
        *quality.lines,
        *notes,
        *(
            f"Stored {best.method} for {target}: accuracy {best.held_out['accuracy']:.3f} and "
            f"macro-F1 {best.held_out['macro_f1']:.3f} on held-out animals."
            for target, best in classifiers.items()
        ),
    ]


def _available(asked: Sequence[str]) -> tuple[list[str], list[str]]:
    """The methods to compare, and notes on those whose library is not installed."""
    if unknown := [name for name in asked if name not in METHODS]:
        raise UserError(f"There is no method {unknown[0]}. Choose from {', '.join(METHODS)}.")
    by_extra: dict[str | None, list[str]] = {}
    for name, method in METHODS.items():
        if name in asked or not asked:
            by_extra.setdefault(method.missing_extra, []).append(name)
    usable = by_extra.pop(None, [])
    lacking = [f"Install the extra `{extra}` for {', '.join(m)}." for extra, m in by_extra.items()]
    if asked and lacking:
        raise UserError(" ".join(lacking))
    return usable, [f"Left out for lack of a library. {advice}" for advice in lacking]


def _learnable(
    examples: Examples, classes: dict[str, list[str]], notes: list[str]
) -> dict[str, list[str]]:
    """The targets that can be tested on held-out animals. Adds notes on thin evidence."""
    learnable, reasons = {}, []
    for target, names in classes.items():
        seen = pd.DataFrame({"animal": examples.animal, "label": examples.labels[target]})
        seen = seen[seen["label"] != UNLABELLED]
        if seen.nunique().min() < 2:
            reasons.append(
                f"No model for {target}: it needs whole labelled windows "
                "of at least two classes, and from at least two animals."
            )
            continue
        learnable[target] = names
        animals = seen.groupby("label")["animal"].nunique()
        for count, words in enumerate(["never fills a window", "was seen in one animal only"]):
            if rare := [name for code, name in enumerate(names) if animals.get(code, 0) == count]:
                notes.append(f"Untested, since the {target} {words}: {', '.join(rare)}.")
    if not learnable:
        raise UserError(" ".join(reasons))
    notes += reasons
    return learnable


def _fit_best(
    examples: Examples, target: str, names: list[str], metrics: pd.DataFrame
) -> tuple[Classifier, dict[str, Arrays]]:
    """The best method on held-out animals, ours on a tie, and the methods for firmware."""
    scores = metrics[(metrics["target"] == target) & (metrics["split"] == "animal")]
    best = scores.loc[scores["macro_f1"].idxmax()]
    labelled = np.flatnonzero(examples.labels[target] != UNLABELLED)
    small = [name for name in scores["method"] if name in _FIRMWARE]
    fitted = {name: fit_method(name, examples, target, labelled) for name in {best.method, *small}}
    held_out = {name: float(best[name]) for name in ("accuracy", "macro_f1")}
    held_out["animals"] = len(np.unique(examples.animal[labelled]))
    classifier = Classifier(best.method, names, held_out, fitted[best.method])
    return classifier, {name: fitted[name] for name in small}
