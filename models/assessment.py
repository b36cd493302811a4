"""All that a run says about one species: its ranking, its reasons and its audit."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pandas as pd
from threadpoolctl import threadpool_limits

from features.examples import Past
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
from models.evaluation.inspectors import InspectorSpread, inspector_spread
from models.explanation.drivers import Drivers, find_drivers
from models.explanation.farm_details import farm_details
from models.explanation.reasons import main_reasons, topic_points
from models.focus import category_risks, first_categories
from models.index import rank, within_cantons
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
    inspectors: InspectorSpread | None
    focus: pd.DataFrame

    @property
    def holdings(self) -> int:
        return len(self.farms)

    @property
    def scores(self) -> pd.Series:
        return self.farms.set_index("holding_id")["score"]


@threadpool_limits.wrap(1)  # sums of several threads differ in their last digits
def assess(
    snapshot: Snapshot,
    learned: Learned,
    places: pd.DataFrame,
    past: Past,
    earlier_features: pd.DataFrame,
    training: TrainingSettings,
) -> Assessment:
    name, model, fitted = snapshot.species.name, learned.model, learned.fitted
    index, visits = model.index, past.visits[past.as_of]
    ranking = rank(index, snapshot, training)
    listed = within_cantons(ranking)
    totals, start = topic_points(listed.explanations)
    today = audit_groups(snapshot).assign(score=ranking.scores["score"])
    if len(earlier_features):
        earlier_features = earlier_features.set_index("holding_id")
    with ThreadPoolExecutor(min(training.threads, 2)) as pool:
        firmness = fitted and pool.submit(stability, fitted, ranking.matrix, today, training)
        reasons = pool.submit(main_reasons, listed, totals, snapshot)
        focusing = pool.submit(
            category_risks, model.focus, snapshot, visits, ranking.scores["risk"]
        )
    farms, focus = farm_details(listed, start, snapshot, places, past.as_of), focusing.result()
    return Assessment(
        name,
        model,
        ranking.features,
        ranking.explanations,
        farms.assign(standing=model.standing).join(first_categories(focus), on="holding_id"),
        reasons.result().assign(species=name),
        find_drivers(index, listed, totals, training.seed),
        audit(today, learned.trials, index.ranker, training.seed),
        dairy_bias(learned.trials, index.ranker, training.seed),
        firmness.result() if firmness else None,
        snapshot.series.lacks_onward_moves,
        drifted(ranking.features, earlier_features),
        inspector_spread(visits, name),
        focus,
    )
