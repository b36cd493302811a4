"""What all queries of one snapshot are about: a species, a span of time and some holdings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from features.columns import Columns, spread
from features.declaration import MOVEMENTS, PERCENTILES, Feature
from features.settings import FeatureSettings
from features.window import Window
from registries.database import Database, fetch_sql, run_sql
from registries.extracts.loaded import Extracts
from registries.species import Species

MACROS = Path(__file__).parent / "macros.sql"


@dataclass(frozen=True)
class Scope:
    extracts: Extracts
    db: Database  # a session of its own, with which the queries' temporary tables end
    species: Species
    settings: FeatureSettings
    window: Window
    holdings: np.ndarray  # their sorted keys, which queries see as the table `wanted`

    def narrowed(self, holdings: np.ndarray) -> Scope:
        self.db.register("wanted", pa.table({"holding": holdings}))
        return replace(self, holdings=holdings)

    def over(self, table: str) -> Scope:
        """For the part of the window that `table` covers."""
        return replace(self, window=self.window.of(self.extracts, table))

    def has(self, table: str, column: str | None = None) -> bool:
        name = self.species.movement_table if table == MOVEMENTS else table
        return name is not None and self.extracts.has(name, column)

    def can_give(self, feature: Feature) -> bool:
        needs = (need.rpartition(".") for need in feature.needs)
        return all(self.has(table or feature.table, column) for table, _, column in needs)

    def lives(self, at: np.ndarray) -> Iterator[np.ndarray]:
        """The events of the animals that matter to the window, as `History.lives` gives them."""
        history = self.extracts.histories[self.species.name]
        return history.lives(self.species, self.window.start, self.window.as_of, at)

    def run(self, query: Path, **values: object) -> Database:
        return run_sql(self.db, query, **self._values | values)

    def fetch(self, query: Path, **values: object) -> pa.Table:
        return fetch_sql(self.db, query, **self._values | values)

    def columns(self, query: Path, **values: object) -> Columns:
        return spread(self.fetch(query, **values), self.holdings)

    @property
    def _values(self) -> dict[str, object]:
        return self.window.values | {
            "species": self.species.name,
            "days_to_notify": self.species.days_to_notify,
            "quantiles": [percentile / 100 for percentile in PERCENTILES],
        }
