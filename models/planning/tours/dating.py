"""Give each tour a day of its month: one that suits its visits, and else evenly spread."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from scipy.optimize import linear_sum_assignment

from models.planning.tours.diary import Diary, Shifts
from models.planning.tours.routing import Choice, Tours
from models.planning.tours.stops import Stop

_UNSUITED = 10_000  # as much as any number of days off the even spread


def enter_tours(tours: Tours, choices: Mapping[Stop, Choice], diary: Diary) -> list[Stop]:
    """Returns the visits for which too many tours wanted the same few days."""
    by_shifts: dict[Shifts, list[list[Stop]]] = defaultdict(list)
    for shifts, tour in tours:
        by_shifts[shifts].append(tour)
    left = []
    for shifts, own in by_shifts.items():
        own.sort(key=lambda tour: min(choices[stop].last_day for stop in tour))
        days, phase = shifts.days, diary.phase(shifts.inspector_id)
        unsuited = [
            [
                [s for s in tour if not choices[s].first_day <= day <= choices[s].last_day]
                for day in days
            ]
            for tour in own
        ]
        even = (np.arange(len(own)) + phase) * len(days) / len(own) - 0.5
        costs = abs(even[:, None] - np.arange(len(days)))
        costs += _UNSUITED * np.array([list(map(len, row)) for row in unsuited])
        for row, column in zip(*linear_sum_assignment(costs), strict=True):
            left += unsuited[row][column]
            if suited := [stop for stop in own[row] if stop not in unsuited[row][column]]:
                diary.tours.setdefault((shifts.inspector_id, days[column]), []).extend(suited)
    return left
