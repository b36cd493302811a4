"""Score, explain and audit one species, and write its tables."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from models.changes import drifted
from models.dossiers import dossiers
from models.drivers import find_drivers
from models.index import rank
from models.reasons import group_totals, main_reasons
from models.training import Recipe
from outputs.report import SpeciesReport
from pipelines.job.inputs import Inputs
from pipelines.job.learning import Learned, examine
from pipelines.job.stored import StoredRun, species_file, write_table


@dataclass(frozen=True)
class Scored:
    farms: pd.DataFrame
    reasons: pd.DataFrame
    report: SpeciesReport


def score_species(
    species: str,
    learned: Learned,
    inputs: Inputs,
    recipe: Recipe,
    previous: StoredRun | None,
    draft: Path,
) -> Scored:
    snapshot, index = inputs.snapshots[species], learned.model.index
    ranking = rank(index, snapshot, species, recipe)
    write_table(draft, species_file("features", species), ranking.features.reset_index())
    write_table(draft, species_file("explanations", species), ranking.explanations.reset_index())
    totals = group_totals(ranking.explanations)
    drift = []
    if previous and species in previous.manifest["species"]:
        drift = drifted(ranking.features, previous.table(species_file("features", species)))
    report = SpeciesReport(
        species,
        len(snapshot),
        learned.model,
        find_drivers(index, ranking, totals, recipe.seed),
        partial="_partial" in snapshot,
        drifted=drift,
        **examine(learned, ranking, snapshot, recipe),
    )
    farms = dossiers(ranking, totals, snapshot, inputs.places, inputs.as_of)
    return Scored(farms, main_reasons(ranking, snapshot).assign(species=species), report)
