"""Behaviour methods on unseen animals: simulated cows, and real wrists from seglearn.

Our method was developed on simulator seeds under 10 and subjects 1 to 5. None of them is scored.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from features.sensors.behaviour.examples import gather_examples
from models.sensors.behaviour.evaluation import SPLITS, confusion_of, overall_measures, run_trial
from models.sensors.behaviour.methods import METHODS
from pipelines.sensors.behaviour.recording import map_windows, open_job
from registries.sensors.behaviour.accelerations import number_classes
from tests.simulators.accelerations import simulate_accelerations

SEEDS = (101, 102, 103)


def wrists(gap_seconds):
    """Each subject's 14 sets of shoulder exercises in random order, at 50 Hz."""
    from seglearn.datasets import load_watch

    data = load_watch()
    sets = []
    for index in np.random.default_rng(0).permutation(len(data["X"])):
        xyz = pd.DataFrame(data["X"][index][:, :3], columns=list("xyz"))
        label = data["y_labels"][data["y"][index]]
        sets.append(
            xyz.assign(animal_id=f"{data['subject'][index]:02}", behaviour=label, set=index)
        )
    frame = pd.concat(sets, ignore_index=True).sort_values("animal_id", kind="stable")
    clock = (0.02 + gap_seconds * frame["set"].diff().ne(0)).groupby(frame["animal_id"]).cumsum()
    time = pd.Timestamp("2025-05-01") + pd.to_timedelta((1000 * clock).round(), unit="ms")
    return frame.assign(time=time).drop(columns="set")


def trials(frame, rate, methods, folds):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "recording.parquet"
        frame.to_parquet(file)
        with open_job(file, Path(folder) / "out") as job:
            targets = tuple(number_classes(job.db, {}))
            pieces = map_windows(job, rate, targets, lambda *piece: piece)
            examples = gather_examples(pieces, set().union(*(METHODS[m].views for m in methods)))
            return [
                run_trial(method, examples, target, split, folds, job.pool)
                for target in targets
                for method in methods
                for split in SPLITS
            ]


def show(title, results):
    print(f"\n{title}\n")
    print(
        "| Target | Method | Error, unseen | Macro-F1, unseen | Error, random | Macro-F1, random |"
    )
    print("|---|---|--:|--:|--:|--:|")
    pooled = {}
    for trial in results:
        splits = pooled.setdefault((trial.target, trial.method), dict.fromkeys(SPLITS, 0))
        splits[trial.split] += trial.confusion
    for (target, method), splits in pooled.items():
        scores = [overall_measures(splits[split]) for split in SPLITS]
        cells = " | ".join(f"{1 - s['accuracy']:.1%} | {s['macro_f1']:.3f}" for s in scores)
        print(f"| {target} | `{method}` | {cells} |", flush=True)


def later_subjects(trial):
    windows = trial.windows[trial.windows["animal"] >= 5]
    return replace(trial, confusion=confusion_of(windows, len(trial.confusion)))


def main():
    installed = [name for name, method in METHODS.items() if not method.missing_extra]
    quick = [name for name in installed if METHODS[name].needs != "torch"]
    for title, gap, methods in (("with gaps", 60, installed), ("joined end to end", 0, quick[:5])):
        results = map(later_subjects, trials(wrists(gap), 50, methods, folds=10))
        show(f"Real wrists, sets {title}: subjects 6 to 10, each held out in turn", results)
    herds = (simulate_accelerations(12, hours=1, seed=seed) for seed in SEEDS)
    results = [trial for herd in herds for trial in trials(herd, 5, quick, folds=3)]
    show(f"Synthetic: {len(SEEDS)} herds of 12 cows, an hour each, three folds", results)


if __name__ == "__main__":
    main()
