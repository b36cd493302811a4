"""The paper's data set: one row per holding, with features and label from the whole history."""

from dataclasses import dataclass, replace
from datetime import date

import pandas as pd

from features.catalogue import describe
from features.declaration import GROUPS, Feature
from features.fitting.fit import apply_fit, fit_features
from features.inspections.labels import label_holdings
from features.measuring import Day, main_table
from features.settings import FeatureSettings
from registries.extracts.loaded import Extracts
from registries.species import Species
from registries.tables import VISIT_KINDS


@dataclass(frozen=True)
class PaperDataset:
    frame: pd.DataFrame  # unscaled, indexed by holding_id; categories are text
    features: list[Feature]  # one per column; `.text` is the label
    at_risk: pd.Series
    violation_share: pd.Series


def paper_dataset(
    extracts: Extracts, as_of: date, species: Species, settings: FeatureSettings
) -> PaperDataset:
    span = extracts.coverage(main_table(extracts, species), as_of)
    years = -((span.start - as_of).days // 366) if span else settings.window_years
    later_groups = tuple(name for name, group in GROUPS.items() if not group.in_paper)
    settings = replace(
        settings, window_years=min(max(years, 1), 30), groups_off=settings.groups_off + later_groups
    )
    kinds = tuple(kind for kind in VISIT_KINDS if kind != "follow_up")
    labels = label_holdings(extracts, species.name, (date.min, as_of), as_of, settings, kinds)
    with Day(extracts, as_of, settings) as day:
        snapshot = day.snapshot(species, only=labels.index)
    frame = apply_fit(snapshot, fit_features(snapshot, settings))
    features = [describe(name) for name in frame if describe(name).in_model]
    labels = labels.loc[frame.index]
    return PaperDataset(
        frame[[feature.name for feature in features]],
        features,
        labels["at_risk"],
        labels["violation_share"],
    )
