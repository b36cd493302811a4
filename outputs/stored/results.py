"""Write a run's public tables of scores, features, focus and backtest."""

from dataclasses import astuple, fields
from pathlib import Path

import pandas as pd

from models.assessment import Assessment
from models.evaluation.evidence import Performance
from models.evaluation.metrics import Skill
from outputs.stored.run import species_file, write_table

_SCORES = ["holding_id", "species", "canton", "rank", "canton_rank", "ranker", "score", "risk"]
_BACKTEST = {
    "species": "str",
    "as_of": "datetime64[us]",
    "ranker": "str",
    "visits": int,
    "violations": int,
}
_FIGURES = [
    f"{metric.name}{scope}{end}"
    for scope in ("", "_within_cantons")
    for metric in fields(Skill)
    for end in ("", "_low", "_high")
]


def write_rankings(run: Path, species: list[Assessment]) -> None:
    for part in species:
        write_table(run, species_file("features", part.name), part.features.reset_index())
        write_table(run, species_file("explanations", part.name), part.explanations.reset_index())
    scores = pd.concat(part.farms[_SCORES] for part in species)
    write_table(run, "scores.parquet", scores.sort_values(["species", "rank"]))
    write_table(run, "focus.parquet", pd.concat(part.focus for part in species))
    rows = [
        (part.name, day, row.ranker, row.visits, row.violations, *_figures(row), row.mean_risk)
        for part in species
        for day, year in part.model.evidence.yearly.items()
        for row in year
    ]
    kinds = _BACKTEST | dict.fromkeys([*_FIGURES, "mean_risk"], float)
    write_table(run, "backtest.parquet", pd.DataFrame(rows, columns=list(kinds)).astype(kinds))


def _figures(row: Performance) -> list[float]:
    estimates = [*astuple(row.overall), *astuple(row.within_cantons)]
    return [figure for estimate in estimates for figure in estimate]
