"""One canton's calendar while it is being filled: each inspector's tours, day by day."""

import math
from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby

from models.planning.tours.roads import Roads
from models.planning.tours.settings import TourSettings
from models.planning.tours.stops import Stop
from models.planning.tours.team import Inspector, in_turn, month_of

Day = tuple[str, date]  # an inspector's


@dataclass(eq=False)
class Shifts:
    """So many days of one inspector, which may be any of these days of one month."""

    inspector_id: str
    days: list[date]
    count: int
    spare: int = 0  # further days, held back for what cannot wait

    @property
    def month(self) -> date:
        return month_of(self.days[0])

    def release_spare_days(self) -> None:
        self.count, self.spare = self.count + self.spare, 0


@dataclass
class Diary:
    team: dict[str, Inspector]
    roads: Roads
    settings: TourSettings
    working_days: list[date]  # in whole months
    fixed_until: date  # days before this one were settled by the previous run
    spent: set[Day] = field(default_factory=set)  # before the as-of date
    tours: dict[Day, list[Stop]] = field(default_factory=dict)

    @property
    def stops(self) -> set[Stop]:
        return {stop for tour in self.tours.values() for stop in tour}

    def length(self, inspector_id: str, tour: list[Stop]) -> int:
        legs = self.roads.legs(self.team[inspector_id], tour)
        return sum(legs) + sum(stop.minutes for stop in tour)

    def days_left(self, inspector_id: str, month: date) -> int:
        used = (day for who, day in (*self.spent, *self.tours) if who == inspector_id)
        return self.team[inspector_id].days_in(month) - sum(month_of(d) == month for d in used)

    def phase(self, inspector_id: str) -> float:
        """From 0 to 1, so that the team does not do all things on the same days."""
        return (list(self.team).index(inspector_id) + 0.5) / len(self.team)

    def shifts(self, ahead: tuple[date, date], spare_share: float) -> list[Shifts]:
        """The days to fill, and those that are begun. Part of a month gives part of its days."""
        first, last = max(ahead[0], self.fixed_until), ahead[1]
        shifts = [Shifts(who, [day], 1) for who, day in self.tours if first <= day <= last]
        in_all = Counter(map(month_of, self.working_days))
        ahead_days = [day for day in self.working_days if first <= day <= last]
        for who, inspector in self.team.items():
            for month, own in groupby(ahead_days, month_of):
                days = [d for d in own if d not in inspector.away and (who, d) not in self.tours]
                part = math.ceil(inspector.days_in(month) * len(days) / in_all[month])
                left = self.days_left(who, month)
                spare = in_turn(spare_share * inspector.days_per_month, month, self.phase(who))
                count = min(left - spare, part, len(days))
                if count > 0:
                    shifts.append(Shifts(who, days, count, min(left, len(days)) - count))
        return shifts
