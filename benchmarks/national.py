"""A whole country, against the usual way: `python -m benchmarks.national [EXTRACTS]`.

Without EXTRACTS it simulates one. shapiq and XGBoost join in if installed.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import date
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler

from benchmarks.explainers import RIVALS
from benchmarks.measure import farmrisk, print_table, python
from benchmarks.sklearn_forests import from_trees
from features.examples import pasts
from features.fitting.fit import apply_fit, fit_features
from features.measuring import Day
from models.blend import train
from models.encoding import encode
from models.examples import encode_examples
from models.explanation.shapley import shap_values
from models.forest import Forest
from models.settings import TrainingSettings
from pipelines.loading import open_extracts
from pipelines.settings import Settings
from registries.species import SPECIES

CORES = Settings().machine.thread_count


def timed(work: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(*arguments), time.perf_counter() - start


def papers_recipe(frame: pd.DataFrame, at_risk: np.ndarray) -> tuple[Any, Callable]:
    """One-hot, missing as 0, scaled, at-risk rows six times and as many others, 500 full trees."""
    table = pd.get_dummies(frame).fillna(0)
    scaler = StandardScaler().fit(table)
    positives, others = np.flatnonzero(at_risk).repeat(6), np.flatnonzero(~at_risk)
    rows = np.r_[positives, np.random.default_rng(0).permutation(others)[: len(positives)]]
    forest = RandomForestClassifier(500, criterion="entropy", n_jobs=CORES, random_state=0)
    forest.fit(scaler.transform(table.iloc[rows]), at_risk[rows])

    def prepare(new: pd.DataFrame) -> np.ndarray:
        return scaler.transform(
            pd.get_dummies(new).reindex(columns=table.columns).fillna(0)
        ).astype("f4")

    return forest, prepare


def shap_costs(forest: Forest, matrix: np.ndarray) -> dict[str, float]:
    """Seconds per farm on one core. Each library must give our values."""
    shap_values(forest, matrix[:1])
    ours, seconds = timed(shap_values, forest, matrix[:2048])
    costs = {"ours": seconds / len(ours)}
    for name, make in RIVALS.items():
        if find_spec(name):
            explain = make(forest, matrix.shape[1])
            explain(matrix[:1])
            theirs, seconds = timed(explain, matrix[:48])
            np.testing.assert_allclose(theirs, ours[:48], atol=1e-4, err_msg=name)
            costs[name] = seconds / len(theirs)
    return costs


def compare_models(extracts: Path, as_of: date, species: str) -> dict:
    """Train both on the years before the last, and judge them on the last."""
    training = TrainingSettings(threads=CORES)
    with open_extracts(extracts, Settings()) as loaded:
        past = pasts(Day(loaded, as_of, training.features), [SPECIES[species]], 8)[species]
    last = max(past.snapshots)
    rows, tested = past.before(last, 2.0), past.year_from(last, as_of)
    fit = fit_features(rows.snapshot, training.features)
    frame = apply_fit(rows.snapshot, fit)
    test, outcome = apply_fit(past.snapshots[last], fit).iloc[tested["row"]], tested["violation"]
    ours, our_seconds = timed(lambda: train(encode_examples(frame, rows.visits), training).blend)
    by_visit = frame.iloc[rows.visits["row"]], rows.visits["violation"].to_numpy(bool)
    (theirs, prepare), their_seconds = timed(papers_recipe, *by_visit)
    matrix = encode(test, ours.encoding)
    scores = theirs.predict_proba(prepare(test))[:, 1], ours.score(matrix)
    return {
        "seconds": (their_seconds, our_seconds),
        "auc": [roc_auc_score(outcome, score) for score in scores],
        "the paper's": shap_costs(from_trees([t.tree_ for t in theirs.estimators_]), prepare(test)),
        "our": shap_costs(ours.forest, matrix),
    }


def agreement(ours: Path, theirs: Path) -> float:
    """The share of cattle holdings whose animal-years agree within 2%."""
    own = pd.read_parquet(ours / "cattle.parquet").set_index("holding_id")["animal_years"]
    other = pd.read_parquet(theirs / "cattle.parquet")["animal_years"].rename(str)
    return float(np.isclose(*own.align(other, join="inner"), rtol=0.02).mean())


def main(work: Path) -> None:
    extracts = Path(sys.argv[1]) if sys.argv[1:] else work / "extracts"
    if not sys.argv[1:]:
        world = "--holdings", 55000, "--seed", 2027, "--herd-scale", 0.8, "--only-cattle-and-pigs"
        farmrisk("simulate", extracts, *world)
    farmrisk("simulate", work / "small", "--holdings", 1500, "--herd-scale", 0.2)
    farmrisk("run", work / "small", "--out", work / "first")  # compiles and caches
    whole = farmrisk("run", extracts, "--out", work / "run")
    manifest = json.loads((work / "run" / "manifest.json").read_text())
    as_of = date.fromisoformat(manifest["as_of"])
    features = farmrisk("features", extracts, "--as-of", as_of, "--out", work / "ours")
    baseline = python("-m", "benchmarks.pandas_features", extracts, as_of, work)
    models = {species: compare_models(extracts, as_of, species) for species in ("cattle", "pigs")}

    def row(stage: str, usual: float, ours: float, unit: str, digits: int = 1) -> list[str]:
        return [stage, *(f"{v:,.{digits}f} {unit}" for v in (usual, ours)), f"{usual / ours:.1f}"]

    cattle = models["cattle"]
    rows = [row("Reading, checking and features", baseline.seconds, features.seconds, "s")]
    for species, model in models.items():
        auc = "forward AUC {:.3f} and {:.3f}".format(*model["auc"])
        rows.append(row(f"Training, {species} ({auc})", *model["seconds"], "s"))
    for forest in ("the paper's", "our"):
        ours = cattle[forest]["ours"] * 1000
        rows += [
            row(f"SHAP per farm on {forest} forest, against {name}", cost * 1000, ours, "ms", 2)
            for name, cost in cattle[forest].items()
            if name != "ours"
        ]
    usual = baseline.seconds + sum(
        model["seconds"][0]
        + model["the paper's"]["shap"] * manifest["species"][species]["holdings"] / CORES
        for species, model in models.items()
    )
    rows.append(
        row("Whole run (the usual way's SHAP is extrapolated)", usual, whole.seconds, "s", 0)
    )
    rows.append(row("Peak memory, all processes", baseline.gigabytes, whole.gigabytes, "GB"))
    print_table(["Stage", "Usual way", "farmrisk", "Ratio"], rows)
    print("Holdings:", {name: about["holdings"] for name, about in manifest["species"].items()})
    print("Rows:", {table["table"]: table["rows_read"] for table in manifest["row_counts"]})
    print("Seconds:", manifest["stage_timings"])
    print(f"Animal-years agree for {agreement(work / 'ours' / 'features', work):.1%} of holdings.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
