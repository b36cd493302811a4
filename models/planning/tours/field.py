"""Who can go, where the farms are, and an empty diary for each canton."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from models.planning.intervals import Holding
from models.planning.ledger import Ledger
from models.planning.settings import PlanSettings
from models.planning.tours.canton import calendar_end
from models.planning.tours.diary import Diary
from models.planning.tours.roads import Key, Roads
from models.planning.tours.settings import TourSettings
from models.planning.tours.stops import Site
from models.planning.tours.team import Inspector, month_of, working_days


@dataclass(frozen=True)
class Field:
    """Who can go, and where the farms are."""

    inspectors: list[Inspector]
    sites: Mapping[str, Site]
    car_times: Mapping[Key, dict[Key, float]]
    holdings: Mapping[str, Holding]
    rules: PlanSettings
    settings: TourSettings

    def spare_share(self, ledger: Ledger, canton: str) -> float:
        by_days = ledger.capacity.follows_days(canton)
        return max(self.settings.spare_share, self.rules.reserve_share * by_days)


def sites_by_canton(field: Field) -> dict[str, list[Site]]:
    sites = defaultdict(list)
    for key, holding in field.holdings.items():
        if holding.species:
            sites[holding.canton].append(field.sites.get(key, Site()))
    return dict(sites)


def located_points(sites: list[Site]) -> np.ndarray:
    points = np.array([(site.x_km, site.y_km) for site in sites], float).reshape(-1, 2)
    located = points[~np.isnan(points).any(axis=1)]
    return located if len(located) else np.zeros((1, 2))


def diary_of(canton: str, sites: list[Site], ledger: Ledger, field: Field) -> Diary:
    team = {i.inspector_id: i for i in field.inspectors if i.canton == canton}
    x, y = np.median(located_points(sites), axis=0).tolist()
    if (x, y) == (0, 0):  # no farm has coordinates, so those of the bases are of no use
        team = {who: replace(i, x_km=None, y_km=None) for who, i in team.items()}
    keys = [(True, who) for who in team]
    keys += [(False, visit.holding_id) for visit in ledger.open_by_canton.get(canton, [])]
    known = {key: field.car_times[key] for key in keys if key in field.car_times}
    days = {
        (b.inspector_id, b.scheduled_on)
        for b in ledger.bookings.values()
        if b.inspector_id in team and b.scheduled_on
    }
    first, last = ledger.days_ahead
    fixed_until = ledger.as_of + field.settings.fixed
    booked_until = max((day + timedelta(1) for _, day in days), default=first)
    return Diary(
        team,
        Roads((x, y), field.settings.km_per_hour, known),
        field.settings,
        working_days(canton, month_of(first), calendar_end((first, last)), field.settings),
        min(fixed_until, booked_until),
        spent={(str(who), day) for who, day in days if day < first},
    )
