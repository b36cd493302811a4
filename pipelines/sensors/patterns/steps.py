"""The steps of `farmrisk sensors patterns`."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from features.sensors.patterns.matrix import animal_by_day, known_factors
from models.sensors.patterns.clusters import (
    Association,
    Clusters,
    associations,
    entropies,
    fill_gaps,
    ward,
)
from models.sensors.patterns.linear import cluster_model, linear_models
from outputs.sensors.patterns.report import Side, write_pattern_report
from pipelines.commands.options import say
from pipelines.database import scratch_database
from pipelines.folders import new_folder
from pipelines.sensors.rejects import list_rejects
from pipelines.settings import Settings
from registries.errors import UserError
from registries.sensors.daily.measures import FACTORS, other_columns, read_daily, read_days


@dataclass(frozen=True)
class PatternOptions:
    measure: str
    factors: tuple[Path, ...]
    clusters: int | None
    day_clusters: int | None
    complete: bool
    timezone: str | None


def find_patterns(file: Path, out: Path, options: PatternOptions) -> str:
    """Fill `out`, and return a line for the user."""
    with new_folder(out) as folder:
        with scratch_database(Settings(), beside=folder) as db:
            daily = read_daily(db, file, (options.measure,), options.timezone)
            matrix = animal_by_day(daily, options.complete)
            own = other_columns(db, daily.means.columns[0])
            given = [read_days(db, FACTORS, path, options.timezone) for path in options.factors]
            rejected = list_rejects(db, folder / "rejects.csv")
        by_animal, by_day = _factors(matrix, own, dict(zip(options.factors, given, strict=True)))

        say(f"Clustering {len(matrix):,} animals and {matrix.shape[1]:,} days")
        filled, observed = fill_gaps(matrix), matrix.to_numpy()
        animals = ward(filled, observed, options.clusters)
        days = ward(filled.T, observed.T, options.day_clusters)
        animal_entropy, day_entropy = entropies(matrix)
        animal_table = _table(matrix, animals, daily.rows).assign(entropy=pd.Series(animal_entropy))
        day_table = _table(matrix.T, days, daily.rows).assign(entropy=pd.Series(day_entropy))
        ties = pd.DataFrame(
            associations(animals.labels, by_animal, in_time=False)
            + associations(days.labels, by_day, in_time=True),
            columns=Association._fields,
        )
        clustered = cluster_model(matrix, animals.labels, days.labels)
        models = pd.DataFrame([clustered, *linear_models(matrix, by_animal, by_day)])

        tables = {"animals": animal_table, "days": day_table, "factors": ties, "models": models}
        for name, table in tables.items():
            table.to_parquet(folder / f"{name}.parquet", index=False)
        sides = {
            "animals": Side(animal_table, animals, by_animal),
            "days": Side(day_table, days, by_day),
        }
        write_pattern_report(
            folder / "report.html",
            matrix,
            sides,
            measure=daily.means.columns[0],
            blocks=matrix.groupby(animals.labels).mean().T.groupby(days.labels).mean().T,
            ties=ties,
            models=models,
            gaps=matrix.isna().mean(axis=None),
            rejected=rejected,
        )
    return (
        f"Clusters of animals: {animals.labels.max()}, of days: {days.labels.max()}.\n"
        f"Report: {out / 'report.html'}"
    )


def _factors(
    matrix: pd.DataFrame, own: pd.DataFrame, given: dict[Path, pd.DataFrame]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Factors of animals and of days. A file of factors overrides the measures' own columns."""
    by_animal = known_factors(own, "animal_id", matrix.index)
    by_day = known_factors(own, "time", matrix.columns)
    for path, table in given.items():
        of_animals = known_factors(table, "animal_id", matrix.index)
        of_days = known_factors(table, "time", matrix.columns)
        if of_animals.empty and of_days.empty:
            raise UserError(
                f"{path.name} holds no factor. It needs animal_id or time as in the measures, and "
                "a column that has one value per animal or day and differs between them."
            )
        by_animal[of_animals.columns], by_day[of_days.columns] = of_animals, of_days
    return by_animal, by_day


def _table(matrix: pd.DataFrame, clusters: Clusters, rows: pd.DataFrame) -> pd.DataFrame:
    """The matrix's rows, then those with too few values, which have no cluster."""
    table = pd.DataFrame(
        {"cluster": pd.array(clusters.labels, "Int64"), "mean": matrix.mean(axis=1)}, matrix.index
    )
    left_out = pd.Index(rows[matrix.index.name].unique()).difference(matrix.index)
    return table.reindex(matrix.index.append(left_out).rename(matrix.index.name)).reset_index()
