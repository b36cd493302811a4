"""One row per holding as of a day, from what was known before that day."""

from collections.abc import Collection
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa

from features.cattle import abortion_features, cattle_features
from features.columns import fill_absent
from features.general import general_features
from features.history import view_known_history
from features.peers import size_bands
from features.pigs import pig_features
from features.queries import fetch, query
from features.requirements import unavailable
from features.settings import FeatureSettings
from features.window import Window, window_before
from registries.extracts.loading import Extracts

MOVEMENT_TABLES = {"cattle": "cattle_events", "pigs": "pig_transports"}


def species_to_rank(extracts: Extracts, as_of: date) -> list[str]:
    named = {species for (species,) in query(extracts.db, "species", as_of=as_of).fetchall()}
    return sorted(named | {s for s, table in MOVEMENT_TABLES.items() if extracts.has(table)})


def main_table(extracts: Extracts, species: str) -> str:
    """The table whose coverage decides whether a snapshot has enough history."""
    table = MOVEMENT_TABLES.get(species)
    return table if table and extracts.has(table) else "inspections"


def take_snapshot(
    extracts: Extracts,
    as_of: date,
    species: str,
    settings: FeatureSettings,
    only: Collection[str] | None = None,
) -> pd.DataFrame:
    """Unfitted features of the species' population, or of those of it in `only`.

    The index is `holding_id`, in order. Columns that start with an underscore are working values.
    """
    table = main_table(extracts, species)
    moved = table != "inspections"
    window = window_before(as_of, settings.window_years).of(extracts, table)
    population = _population(extracts, window, species, moved)
    if only is not None:
        population = population[population.index.isin(only)]
    holdings = population.pop("holding").to_numpy()
    extracts.db.register("wanted", pa.table({"holding": holdings}))

    columns = general_features(extracts, window, species, holdings, settings)
    if moved:
        movement_features = cattle_features if species == "cattle" else pig_features
        columns |= movement_features(extracts, window, holdings, settings)
        columns["_moved_years"] = np.full(len(holdings), window.years, float)
    if species == "cattle" and extracts.has("lab_results"):
        columns |= abortion_features(extracts, window, holdings)

    texts = {name: pd.array(v, "str") for name, v in columns.items() if v.dtype == object}
    working = {"_canton": population["canton"], "_holding_type": population["holding_type"]}
    frame = pd.DataFrame({**population, **columns, **texts, **working}, population.index)
    dropped = unavailable(extracts, species)
    frame = frame.drop(columns=[name for name in frame if dropped.fullmatch(_feature_of(name))])
    frame = fill_absent(frame).copy()
    frame["_size_band"] = size_bands(frame, species)
    return frame


def _feature_of(column: str) -> str:
    if column.startswith("_profile_"):
        return column.replace("_profile_", "dynamics_").rpartition("_")[0]
    return column


def _population(extracts: Extracts, window: Window, species: str, moved: bool) -> pd.DataFrame:
    db, values = extracts.db, window.values
    query(db, "macros")
    query(db, "declared_livestock", **values)
    if not moved:
        keepers = pa.table({"holding": pa.array([], pa.int32())})
    elif species == "cattle":
        view_known_history(db, window.as_of)
        keepers = fetch(db, "cattle_keepers", **values)
    else:
        query(db, "pig_loads", **values)
        keepers = fetch(db, "pig_keepers")
    db.register("keepers", keepers)
    population = fetch(db, "population", species=species, moved=moved, **values)
    return population.to_pandas().set_index("holding_id")
