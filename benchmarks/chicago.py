"""Our model on the City of Chicago's own inputs, split and measures, for `real_sets`."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.measure import print_table
from models.blend import train
from models.encoding import encode
from models.examples import encode_examples
from models.settings import TrainingSettings
from tests.models.cases import one_visit_each

INSPECTOR = "Inspector_Assigned"
CAPS = {
    "pastSerious": 1,
    "pastCritical": 1,
    "heat_burglary": 70,
    "heat_sanitation": 70,
    "heat_garbage": 50,
}
PLAIN = [
    "timeSinceLast",
    "consumption_on_premises_incidental_activity",
    "tobacco_retail_over_counter",
    "temperatureMax",
]


def city_inputs(visits: pd.DataFrame) -> pd.DataFrame:
    inputs = (
        visits[PLAIN].astype(float).join(visits[list(CAPS)].clip(upper=pd.Series(CAPS), axis=1))
    )
    inputs["old"] = (visits["ageAtInspection"] > 4).astype(float)
    return inputs.assign(**{INSPECTOR: visits[INSPECTOR].astype("str")}).set_axis(visits["site_id"])


def our_scores(
    inputs: pd.DataFrame, found: np.ndarray, test: np.ndarray, seed: int = 0
) -> np.ndarray:
    inputs = inputs.add_prefix("indicator_")
    examples = encode_examples(inputs[~test], one_visit_each(found[~test]))
    trained = train(examples, TrainingSettings(seed=seed)).blend
    return trained.score(encode(inputs[test], trained.encoding))


def measures(score: np.ndarray, found: np.ndarray, day: np.ndarray) -> list[float]:
    """AUC, and how many days earlier violations are found if visits go in order of score."""
    order = np.argsort(-score, kind="stable")
    return [roc_auc_score(found, score), (day[order] - np.sort(day))[found[order]].mean()]


def write_history(folder: Path, extracts: Path) -> None:
    """The city's routine visits as extracts: a species of its own, with two tables."""
    history = pd.read_parquet(folder / "inspection_history.parquet")
    sites = history[["site_id"]].drop_duplicates().set_axis(["holding_id"], axis=1)
    sites.assign(canton="Chicago").to_csv(extracts / "holdings.csv", index=False)
    inspections = {
        "holding_id": history["site_id"],
        "species": "food",
        "inspection_id": history["Inspection_ID"],
        "inspected_on": history["Inspection_Date"],
        "violation": history["criticalCount"] > 0,
    }
    pd.DataFrame(inspections).to_csv(extracts / "inspections.csv", index=False)


def on_the_citys_split(folder: Path) -> None:
    visits = pd.read_parquet(folder / "model_data.parquet")
    inputs, found = city_inputs(visits), visits["criticalFound"].to_numpy(bool)
    test = visits["Test"].to_numpy(bool)
    day = pd.to_datetime(visits["Inspection_Date"]).to_numpy("datetime64[D]").astype(int)[test]
    blind = inputs.drop(columns=INSPECTOR)
    linear = make_pipeline(StandardScaler(), LogisticRegression()).fit(blind[~test], found[~test])
    pairs = {
        "with": ("The city's published scores", visits["peer_glm_score"].to_numpy()[test], inputs),
        "without": ("Logistic regression, refitted", linear.decision_function(blind[test]), blind),
    }
    random = np.random.default_rng(0)
    draws = [np.arange(test.sum()), *random.integers(test.sum(), size=(1000, test.sum()))]

    def resampled(score: np.ndarray) -> np.ndarray:
        return np.array([measures(score[rows], found[test][rows], day[rows]) for rows in draws])

    rows = []
    for inspector, (name, theirs, frame) in pairs.items():
        other, ours = resampled(theirs), resampled(our_scores(frame, found, test))
        for label, values in ((name, other), ("farmrisk", ours), ("Difference", ours - other)):
            cells = zip(
                values[0], *np.quantile(values[1:], [0.025, 0.975], axis=0), (3, 2), strict=True
            )
            rows.append(
                [
                    inspector,
                    label,
                    *(f"{v:.{n}f} ({lo:.{n}f} to {hi:.{n}f})" for v, lo, hi, n in cells),
                ]
            )
    print_table(["Inspector", "Model", "AUC", "Days earlier"], rows)
    seeds = np.array(
        [measures(our_scores(inputs, found, test, s), found[test], day) for s in range(10)]
    )
    print(
        "Ten seeds, with the inspector: least",
        seeds.min(axis=0).round(3),
        "most",
        seeds.max(axis=0).round(3),
        "\n",
    )
