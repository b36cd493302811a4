"""A species' notifications, and the lives that they told of before any day."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numba
import numpy as np

from registries.histories.events import (
    ANIMAL,
    DEATH,
    EVENT,
    NEVER,
    NOTIFICATION,
    SLAUGHTER,
    day_number,
)
from registries.histories.lives import CONTRADICTIONS, IGNORED, follow_lives
from registries.species import Species

ANYWHERE = np.ones(1, bool)
_ANIMALS_AT_ONCE = 10_000  # their events fit the processor's cache


@dataclass(frozen=True)
class History:
    """It lies in the temporary folder, in parts that each hold some animals' whole lives."""

    parts: list[tuple[Path, Path]]  # the files of NOTIFICATIONs and of ANIMALs
    notifications: int

    def lives(
        self, species: Species, since: date, as_of: date, at: np.ndarray
    ) -> Iterator[np.ndarray]:
        """The EVENTs of some animals at a time, less the ignored ones.

        They follow from what was notified before `as_of` alone, and no `until` lies after it.
        Animals that died before `since` are left out, and so are those that were never `at` one
        of the holdings marked there.
        """
        cow_days = max(species.first_birth_days, species.growing_days) + 1
        for files in self.parts:
            for events in _followed(files, since, as_of, at):
                yield _completed(events, day_number(as_of), cow_days)


def count_contradictions(files: tuple[Path, Path]) -> np.ndarray:
    """In one part, by their code."""
    counts = np.zeros(len(CONTRADICTIONS) + 1, int)
    for events in _followed(files, date.min, date.max, ANYWHERE):
        counts += np.bincount(events["flaw"], minlength=len(counts))
    return counts


def _followed(
    files: tuple[Path, Path], since: date, as_of: date, at: np.ndarray
) -> Iterator[np.ndarray]:
    notifications = np.asarray(np.memmap(files[0], NOTIFICATION, "r"))
    animals = np.asarray(np.memmap(files[1], ANIMAL, "r"))
    for first in range(0, len(animals), _ANIMALS_AT_ONCE):
        some = animals[first : first + _ANIMALS_AT_ONCE]
        events = _known(notifications, some, day_number(since), day_number(as_of), at)
        follow_lives(events)
        yield events


@numba.njit(cache=True, nogil=True)
def _known(
    notifications: np.ndarray, animals: np.ndarray, since: int, as_of: int, at: np.ndarray
) -> np.ndarray:
    """The last of `at` stands for all further holdings."""
    events, count = np.empty(animals[-1].end - animals[0].first, EVENT), 0
    for number, animal in enumerate(animals):
        last = notifications[animal.end - 1]
        gone = (last.kind in (DEATH, SLAUGHTER)) & (last.day + max(last.delay, 0) < since)
        if gone | (notifications[animal.first].day >= as_of):
            continue
        wanted = False
        for position in range(animal.first, animal.end):
            wanted |= at[min(notifications[position].holding, len(at) - 1)]
        for position in range(animal.first, animal.end if wanted else 0):
            told, event = notifications[position], events[count]
            event.day, event.delay, event.holding = told.day, told.delay, told.holding
            event.reason, event.kind, event.animal = told.reason, told.kind, number
            event.born, event.female, event.breed = animal.born, animal.female, animal.breed
            event.breed_type, event.real_name = animal.breed_type, animal.real_name
            event.cow_since = animal.calved + 1
            count += told.day + max(told.delay, 0) < as_of
    return events[:count]


@numba.njit(cache=True, nogil=True)
def _completed(events: np.ndarray, as_of: int, cow_days: int) -> np.ndarray:
    """A female is a cow from the day after her first calving is known, or from her species' age
    for it, since early calvings may predate the extract."""
    count = 0
    for event in events:
        cow_since = min(event.cow_since, event.born + cow_days)
        event.cow_since = cow_since if event.female == 1 else NEVER
        event.until = min(event.until, as_of)
        events[count] = event
        count += event.flaw not in IGNORED
    return events[:count]
