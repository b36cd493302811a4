"""Take a snapshot: ask each topic about a species' holdings as of a day."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date
from typing import Self

import numpy as np
import pandas as pd

from features.catalogue import describe, own_words
from features.columns import SPARSE, Columns
from features.declaration import MOVEMENTS
from features.farm.measures import farm_features, gather_declarations, population
from features.fitting.peers import size_bands
from features.gaps import Unknown, unknowns
from features.history.judged import judged_visits
from features.history.measures import history_features
from features.inspections.known import gather_visits
from features.inspections.measures import inspection_features
from features.movements.batch import measures as batch
from features.movements.individual import measures as individual
from features.movements.series import Series
from features.movements.wording import in_general_words
from features.scope import MACROS, Scope
from features.settings import FeatureSettings
from features.snapshot import Snapshot, is_among, with_zeros
from features.window import window_before
from registries.database import run_sql
from registries.extracts.loaded import Extracts
from registries.species import WITH_OWN_TABLE, Species

_BY_KIND_OF_MOVEMENT = {
    "singly": (individual.keepers, individual.movement_features),
    "in_batches": (batch.keepers, batch.movement_features),
}
# The best first.
_HERD_SIZES = ("mean_herd_size", "declared_head_count", "pigs_in_per_year", "animals_in_per_year")


def main_table(extracts: Extracts, species: Species) -> str:
    """The table whose coverage decides whether a snapshot has enough history."""
    table = species.movement_table
    return table if table and extracts.has(table) else "inspections"


class Day:
    """What was known before `as_of`. The species share its session and its visits."""

    def __init__(self, extracts: Extracts, as_of: date, settings: FeatureSettings) -> None:
        self.extracts, self.settings, self.db = extracts, settings, extracts.db.cursor()
        self.window = window_before(as_of, settings.window_years)
        self._visits: pd.DataFrame | None = None
        run_sql(self.db, MACROS)
        gather_declarations(self.db, self.window)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    def visits(self) -> pd.DataFrame:
        """Its `judged_visits`. The session then has the table `visits`."""
        if self._visits is None:
            gather_visits(self.db, self.extracts, self.window.as_of)
            self._visits = judged_visits(self.db, self.window.as_of)
        return self._visits

    def holdings_to_rank(self, species: Species) -> pd.Index:
        """Those of a snapshot, without the cost of their features."""
        return _population(self._scope(species)).index

    def snapshot(self, species: Species, only: Collection[str] | None = None) -> Snapshot:
        """Of the species' population, or of those of it in `only`, in order of `holding_id`."""
        scope = self._scope(species)
        holdings = _population(scope)
        if only is not None:
            holdings = holdings[is_among(holdings.index, only)]
        scope = scope.narrowed(holdings.pop("holding").to_numpy())
        return _measured(scope, holdings, self.visits() if scope.has("inspections") else None)

    def _scope(self, species: Species) -> Scope:
        window = self.window.of(self.extracts, main_table(self.extracts, species))
        return Scope(self.extracts, self.db, species, self.settings, window, np.array([], np.int32))


def _population(scope: Scope) -> pd.DataFrame:
    keepers, _ = _BY_KIND_OF_MOVEMENT.get(scope.species.moves, (None, None))
    return population(scope, keepers(scope) if keepers and scope.has(MOVEMENTS) else None)


def _measured(scope: Scope, holdings: pd.DataFrame, visits: pd.DataFrame | None) -> Snapshot:
    species, series, moves = scope.species, Series(), None
    columns, covered = farm_features(scope)
    if visits is not None:
        history, covered["inspections"] = inspection_features(scope)
        columns |= history
    _, movement_features = _BY_KIND_OF_MOVEMENT.get(species.moves, (None, None))
    if movement_features and scope.has(MOVEMENTS):
        moved, series, moves = movement_features(scope)
        if species.name not in WITH_OWN_TABLE:
            moved, series = in_general_words(moved, series)
        if not species.monthly_title:  # a chart must say what it shows
            series = replace(series, months=None)
        columns, covered[MOVEMENTS] = columns | moved, scope.window.years is not None
    records, unfair = history_features(scope, columns, visits, moves)
    columns |= records
    snapshot = _assembled(scope, holdings, columns, pd.DataFrame(covered, holdings.index), series)
    for part in unknowns(scope, holdings["canton"]):
        if part.rows.any():
            snapshot = _without(snapshot, part)
    sizes = pd.DataFrame({name: snapshot.feature(name) for name in _HERD_SIZES})
    size_band = size_bands(sizes.bfill(axis=1).iloc[:, 0], species)
    return replace(snapshot, size_band=size_band, unfair=unfair)


def _assembled(
    scope: Scope, holdings: pd.DataFrame, columns: Columns, covered: pd.DataFrame, series: Series
) -> Snapshot:
    """Without the features whose input columns are absent, or whose names give a farm away."""

    def is_given(name: str) -> bool:
        return scope.can_give(describe(name))

    rare = {}
    for name, values in list(columns.items()):
        if values.dtype == SPARSE:
            rare[name] = pd.Series(values["value"], holdings.index[columns.pop(name)["row"]])
        elif scope.extracts.farm_numbers.occur_in(own_words(name)):
            rare[name] = pd.Series(columns.pop(name), holdings.index)
    texts = {name: pd.array(v, "str") for name, v in columns.items() if v.dtype == object}
    features = pd.DataFrame({**holdings, **columns, **texts}, holdings.index)
    features = with_zeros(features[list(filter(is_given, features))], covered)
    counts = {rate: values for rate, values in series.counts.items() if is_given(f"{rate}_shrunk")}
    return Snapshot(
        scope.species,
        holdings["canton"],
        holdings["holding_type"],
        pd.Series(),
        features,
        covered,
        replace(series, counts=counts),
        rare,
    )


def _without(snapshot: Snapshot, unknown: Unknown) -> Snapshot:
    rows, series = unknown.rows, snapshot.series

    def blanked(name: str, values: np.ndarray) -> np.ndarray:
        taken = rows[:, None] & unknown.takes(describe(name))
        return np.where(taken, np.nan, values).astype(values.dtype)

    features, covered = snapshot.features.copy(), snapshot.covered.copy()
    features.loc[rows, [name for name in features if unknown.takes(describe(name))]] = np.nan
    if unknown.is_whole and unknown.table in covered:
        covered[unknown.table] &= ~rows
    lost = snapshot.holding_ids[rows]
    rare = {
        name: values.drop(lost, errors="ignore") if unknown.takes(describe(name)) else values
        for name, values in snapshot.rare.items()
    }
    series = replace(
        series,
        counts={rate: blanked(f"{rate}_shrunk", v) for rate, v in series.counts.items()},
        profiles={name: blanked(f"dynamics_{name}", v) for name, v in series.profiles.items()},
        months=None if series.months is None else blanked("dynamics_herd", series.months),
    )
    return replace(snapshot, features=features, covered=covered, series=series, rare=rare)
