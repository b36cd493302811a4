"""Which features a gap in a delivery leaves without a value."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pandas as pd

from features.declaration import MOVEMENTS, Feature
from features.network.declarations import TRADE_DAYS
from features.scope import Scope
from features.window import add_months
from registries.checks.gaps import Gap
from registries.database import value_of
from registries.tables import YEARLY_TABLES

# These count the window's notifications. All else rests on animals' whole lives.
_OF_THE_WINDOW = ("notification_delay", "departure_reasons", "network", "lost")
_LEAVING = (
    *("lost_", "pigs_out", "loads_out", "pigs_per_load_out", "dynamics_pigs_out"),
    *("animals_out", "animals_per_load_out", "dynamics_animals_out"),
    *("slaughter_share", "km_", "minutes_"),
)


@dataclass(frozen=True)
class Unknown:
    """The features that rest on a table, or those of them `among` some, for some holdings."""

    table: str
    rows: np.ndarray
    among: tuple[str, ...] = ("",)  # how their names begin
    spares: tuple[str, ...] = ()  # topics

    @property
    def is_whole(self) -> bool:
        return self.among == ("",) and not self.spares

    def takes(self, feature: Feature) -> bool:
        return (
            feature.table == self.table
            and feature.name.startswith(self.among)
            and feature.topic not in self.spares
        )


def unknowns(scope: Scope, cantons: pd.Series) -> Iterator[Unknown]:
    as_of, start = scope.window.as_of, scope.window.start

    def gaps(table: str, since: date) -> list[Gap]:
        return [gap for gap in scope.extracts.gaps(table, as_of) if gap.end >= since]

    def rows(table: str, since: date) -> np.ndarray:
        places = [gap.canton for gap in gaps(table, since)]
        return cantons.isin(places).to_numpy() | (None in places)

    for table in YEARLY_TABLES:
        query = f"SELECT max(year) FROM {table} WHERE known_on < ? AND year <= ?"
        if year := value_of(scope.db, query, as_of, as_of.year):
            # The running year may not be in yet, and then the one before counts.
            latest = date(min(year, as_of.year - 1), 1, 1)
            yield Unknown(table, rows(table, latest))
            if table == "programmes":
                yield Unknown(table, rows(table, add_months(latest, -12)), ("programmes_left",))
    last_year = add_months(as_of, -12)
    # After an older gap, the visits of the other years still give rates.
    unvisited = rows("inspections", add_months(as_of, -6))
    yield Unknown("inspections", unvisited)
    yield Unknown("findings", unvisited | rows("findings", add_months(as_of, -6)))
    yield Unknown("indicators", rows("indicators", last_year))
    yield Unknown("lab_results", rows("lab_results", start))
    if moves := scope.species.movement_table:
        yield Unknown(MOVEMENTS, rows(moves, start))
        if scope.species.moves == "singly":
            yield Unknown(MOVEMENTS, rows(moves, date.min), spares=_OF_THE_WINDOW)
        # The other end of any holding's trade may lie in the gap.
        everyone = np.ones(len(cantons), bool)
        if gaps(moves, start):
            yield Unknown(MOVEMENTS, everyone, (*_LEAVING, "partners_"))
        if gaps(moves, as_of - timedelta(TRADE_DAYS)):
            yield Unknown(MOVEMENTS, everyone, ("suppliers", "buyers", "chain_"))
