"""farmrisk on all real data sets: `python -m benchmarks.real_sets [REFERENCE_DATA]`.

Each is run with default settings as of a day, and judged on the visits of the next 12 months.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.chicago import on_the_citys_split, write_history
from benchmarks.measure import farmrisk, print_table
from benchmarks.plain_pipeline import Tables, plain_scores, read_tables, visits_from
from models.evaluation.metrics import bootstrap_weights, measure, with_interval

BY_INSPECTOR = "Wake, within inspectors"


def data_sets(data: Path, work: Path) -> dict[str, tuple[Path, list[str]]]:
    wake, chicago, unnamed = data / "wake_county_food", work / "chicago", work / "wake"
    chicago.mkdir()
    unnamed.mkdir()
    write_history(data / "chicago_food", chicago)
    for name, table in read_tables(wake).items():
        table = table.drop(columns="inspector_id", errors="ignore")
        table.to_csv(unnamed / f"{name}.csv", index=False)
    return {
        "Denmark": (data / "denmark_vet_welfare", ["2023-09-01"]),
        "Norway": (data / "norway_sheep_losses", ["2011-01-01", "2012-01-01"]),
        "Wake, without `inspector_id`": (unnamed, ["2019-01-01", "2021-01-01"]),
        BY_INSPECTOR: (wake, ["2019-01-01", "2021-01-01"]),
        "Chicago": (chicago, ["2014-01-01"]),
    }


def judged(name: str, tables: Tables, scores: pd.DataFrame, day: pd.Timestamp) -> list[str]:
    """`scores` are one species'. Within inspectors, only sites that were seen before count."""
    species = scores["species"].iloc[0]
    visits = visits_from(tables, species, day).drop(columns="score", errors="ignore")
    visits = visits.merge(scores[["holding_id", "score", "risk"]])
    strata = np.zeros(len(visits), int)
    if name == BY_INSPECTOR:
        seen = tables["inspections"].query("inspected_on < @day")["holding_id"]
        visits = visits[visits["holding_id"].isin(seen)]
        strata = pd.factorize(visits["inspector_id"])[0]
    found, weights = visits["violation"].to_numpy(bool), bootstrap_weights(visits["holding_id"], 0)
    rival = plain_scores(tables, species, day)[visits["holding_id"]]
    ours, plain = (
        measure(s.to_numpy(), found, strata, weights, 1)[0] for s in (visits["score"], rival)
    )
    return [
        *(name, species, str(day.date()), f"{len(visits):,}"),
        *(_with_interval(ours), f"{plain[0]:.4f}", _with_interval(ours - plain)),
        *(f"{visits['risk'].mean():.1%}", f"{found.mean():.1%}"),
    ]


def within_three(tables: Tables, focus: pd.DataFrame, day: pd.Timestamp) -> list[str]:
    """The share of findings in a farm's own three categories, and in the commonest three."""
    species = focus["species"].iloc[0]
    found = tables["findings"].merge(visits_from(tables, species, day))
    found = found[found["holding_id"].isin(focus["holding_id"])]
    found = found.drop_duplicates(["inspection_id", "category"])
    past = tables["findings"].merge(visits_from(tables, species, day - pd.DateOffset(years=1)))
    commonest = found["category"].isin(past["category"].value_counts().index[:3]).mean()
    three = focus.sort_values("risk", ascending=False).groupby("holding_id").head(3)
    own = len(found.merge(three, on=["holding_id", "category"])) / len(found)
    return [species, f"{len(found):,}", f"{own:.1%}", f"{commonest:.1%}", f"{own / commonest:.2f}"]


def _with_interval(draws: np.ndarray) -> str:
    return "{0.value:.4f} ({0.low:.3f} to {0.high:.3f})".format(with_interval(draws))


def main(data: Path, work: Path) -> None:
    rows, categories, run = [], [], work / "run"
    for name, (extracts, days) in data_sets(data, work).items():
        tables = read_tables(extracts)
        for day in map(pd.Timestamp, days):
            farmrisk("run", extracts, "--as-of", day.date(), "--out", run)
            scores, focus = (pd.read_parquet(run / f"{n}.parquet") for n in ("scores", "focus"))
            rows += [judged(name, tables, own, day) for _, own in scores.groupby("species")]
            categories += [within_three(tables, own, day) for _, own in focus.groupby("species")]
            shutil.rmtree(run)
    figures = ["farmrisk's AUC", "Plain pipeline", "Difference", "Mean risk", "Found"]
    print_table(["Data", "Species", "As of", "Visits", *figures], rows)
    print_table(["Species", "Findings", "Own three", "Commonest three", "Ratio"], categories)
    on_the_citys_split(data / "chicago_food")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(
            Path(sys.argv[1] if sys.argv[1:] else os.environ["FARMRISK_REFERENCE_DATA"]),
            Path(folder),
        )
