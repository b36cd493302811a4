"""Score, explain and audit one species, and write its tables."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from models.evaluation.changes import drifted
from models.explanation.drivers import find_drivers
from models.explanation.farm_details import farm_details
from models.explanation.reasons import group_totals, main_reasons
from models.index import rank
from models.training import TrainingSettings
from outputs.report.page import SpeciesReport
from outputs.stored.run import StoredRun, species_file, write_table
from pipelines.job.inputs import Inputs
from pipelines.job.learning import Learned, examine


@dataclass(frozen=True)
class Scored:
    farms: pd.DataFrame
    reasons: pd.DataFrame
    report: SpeciesReport


def score_species(
    species: str,
    learned: Learned,
    inputs: Inputs,
    training: TrainingSettings,
    previous: StoredRun | None,
    draft: Path,
) -> Scored:
    snapshot, index = inputs.snapshots[species], learned.model.index
    ranking = rank(index, snapshot, training)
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
        find_drivers(index, ranking, totals, training.seed),
        partial=snapshot.series.lacks_onward_moves,
        drifted=drift,
        **examine(learned, ranking, snapshot, training),
    )
    farms = farm_details(ranking, totals, snapshot, inputs.places, inputs.as_of)
    return Scored(farms, main_reasons(ranking, snapshot).assign(species=species), report)
