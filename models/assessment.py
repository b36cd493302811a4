"""All that a run says about one species: its ranking, its reasons and its audit."""

from dataclasses import dataclass
from datetime import date

import pandas as pd

from features.snapshot import Snapshot
from models.evaluation.audit import (
    DairyBias,
    GroupAudit,
    Stability,
    audit,
    audit_groups,
    dairy_bias,
    stability,
)
from models.evaluation.drift import Drift, drifted
from models.explanation.drivers import Drivers, find_drivers
from models.explanation.farm_details import farm_details
from models.explanation.reasons import group_totals, main_reasons
from models.index import rank
from models.learning import Learned, SpeciesModel
from models.settings import TrainingSettings


@dataclass(frozen=True)
class Assessment:
    name: str
    model: SpeciesModel
    features: pd.DataFrame
    explanations: pd.DataFrame
    farms: pd.DataFrame
    reasons: pd.DataFrame
    drivers: Drivers | None
    audit: dict[str, dict[str, GroupAudit | None]]
    dairy: DairyBias | None
    stability: Stability | None
    lacks_onward_moves: bool
    drifted: list[Drift]

    @property
    def holdings(self) -> int:
        return len(self.farms)


def assess(
    snapshot: Snapshot,
    learned: Learned,
    places: pd.DataFrame,
    as_of: date,
    earlier_features: pd.DataFrame,
    training: TrainingSettings,
) -> Assessment:
    name, index, examples = snapshot.species.name, learned.model.index, learned.examples
    ranking = rank(index, snapshot, training)
    totals = group_totals(ranking.explanations)
    today = audit_groups(snapshot).assign(score=ranking.scores["score"])
    return Assessment(
        name,
        learned.model,
        ranking.features,
        ranking.explanations,
        farm_details(ranking, totals, snapshot, places, as_of),
        main_reasons(ranking, snapshot).assign(species=name),
        find_drivers(index, ranking, totals, training.seed),
        audit(today, learned.trials, index.ranker, training.seed),
        dairy_bias(learned.trials, index.ranker, training.seed),
        stability(examples, ranking.matrix, today, training) if examples else None,
        snapshot.series.lacks_onward_moves,
        drifted(ranking.features, earlier_features),
    )
