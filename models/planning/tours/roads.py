"""Minutes by car: as `farmrisk routes` found them, or else estimated from coordinates."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from models.planning.tours.stops import Stop
from models.planning.tours.team import Inspector

_DETOUR = 1.35  # roads over the straight line
_UNLOCATED_MINUTES = 15  # added to each drive to or from a farm without coordinates

Place = Stop | Inspector  # a farm, or an inspector's base
Key = tuple[bool, str]  # whether it is a base, and whose


def key_of(place: Place) -> Key:
    return (
        (False, place.visit.holding_id) if isinstance(place, Stop) else (True, place.inspector_id)
    )


@dataclass(frozen=True)
class Roads:
    middle: tuple[float, float]  # of the canton, which stands in for missing coordinates
    km_per_hour: float
    known: dict[Key, dict[Key, float]]  # in both directions

    @property
    def _minutes_per_km(self) -> float:
        return _DETOUR * 60 / self.km_per_hour

    def positions(self, places: Sequence[Place]) -> np.ndarray:
        points = _points(places)
        return np.where(np.isnan(points), self.middle, points)

    def minutes(self, origins: Sequence[Place], destinations: Sequence[Place]) -> np.ndarray:
        minutes = cdist(self.positions(origins), self.positions(destinations))
        minutes *= self._minutes_per_km
        minutes += _UNLOCATED_MINUTES * _unlocated(origins)[:, None]
        minutes += _UNLOCATED_MINUTES * _unlocated(destinations)
        columns: dict[Key, list[int]] = {}
        for column, place in enumerate(destinations):
            columns.setdefault(key_of(place), []).append(column)
        for row, key in enumerate(map(key_of, origins)):
            known = self.known.get(key, {}) | {key: 0}
            for other in known.keys() & columns.keys():
                minutes[row, columns[other]] = known[other]
        return np.ceil(minutes).astype(np.int64)

    def from_nearest(self, bases: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Estimated minutes to each point."""
        return cdist(bases, points).min(axis=0) * self._minutes_per_km

    def legs(self, inspector: Inspector, stops: Sequence[Stop]) -> list[int]:
        """From the base to each stop in turn, and back."""
        return self.minutes([inspector, *stops], [*stops, inspector]).diagonal().tolist()


def _points(places: Sequence[Place]) -> np.ndarray:
    located = (place.site if isinstance(place, Stop) else place for place in places)
    return np.array([(place.x_km, place.y_km) for place in located], float).reshape(-1, 2)


def _unlocated(places: Sequence[Place]) -> np.ndarray:
    farms = np.array([isinstance(place, Stop) for place in places], bool)
    return farms & np.isnan(_points(places)).any(axis=1)
