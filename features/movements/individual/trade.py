"""The moves of single animals between all holdings, and how many of them lead nowhere."""

import math

import numba
import numpy as np

from features.movements.individual.tally import LOST_AFTER_DAYS
from features.network.moves import MOVE
from features.window import Window
from registries.histories.events import DEPARTURE, NOWHERE, day_number


class Trade:
    def __init__(self, window: Window) -> None:
        self._days = [day_number(day) for day in (window.start, window.year_ago, window.as_of)]
        self._moves = [np.empty(0, MOVE)]
        self._departures = self._lost = 0  # of those that have had time to be followed up

    def add(self, events: np.ndarray) -> None:
        moves, departures, lost = _trade(events, *self._days)
        self._moves.append(moves)
        self._departures += departures
        self._lost += lost

    def moves(self) -> np.ndarray:
        """Of the last 12 months."""
        return np.concatenate(self._moves)

    def is_cut_off(self) -> bool:
        """A whole registry loses under 1% of departures. Clearly over 15% means a part of one."""
        by_chance = 3 * math.sqrt(0.15 * 0.85 * self._departures)
        return self._departures >= 50 and self._lost > 0.15 * self._departures + by_chance


@numba.njit(cache=True, nogil=True)
def _trade(
    events: np.ndarray, start: int, year_ago: int, as_of: int
) -> tuple[np.ndarray, int, int]:
    moves = np.empty(len(events), MOVE)
    count = departures = lost = 0
    for event in events:
        move = moves[count]
        move.origin, move.destination, move.day = event.came_from, event.holding, event.day - as_of
        count += (event.came_from != NOWHERE) & (event.day >= year_ago)
        traceable = (event.kind == DEPARTURE) & (start <= event.day <= as_of - LOST_AFTER_DAYS)
        departures += traceable
        lost += traceable & (event.until == as_of)
    return moves[:count].copy(), departures, lost
