"""An office on paper that also has inspectors and a map, and the rules that its tours must keep."""

import math
import random
from collections import Counter, defaultdict
from dataclasses import replace

from features.window import add_months
from models.planning.tours import remarks
from models.planning.tours.capacity import visits_that_days_hold
from models.planning.tours.field import Field
from models.planning.tours.settings import TourSettings
from models.planning.tours.stops import Site
from models.planning.tours.team import Inspector, days_between, working_days
from models.planning.year import with_capacity_of_days
from pipelines.job.planning import Duties, choose_and_book
from pipelines.settings import Settings
from tests.models.planning.office import Office, day


class TouringOffice(Office):
    def __init__(self, tours=None, **settings):
        super().__init__(**settings)
        self.tours, self.team, self.sites, self.car_times = TourSettings(**tours or {}), {}, {}, {}

    def farm(self, name, *facts, at=(0, 0), heads=20, last_inspector=None, **more):
        super().farm(name, *facts, **more)
        herds = dict.fromkeys(self.holdings[name].species, heads)
        self.sites[name] = Site(*at, herds, last_inspector)
        return self

    def countryside(self, count, seed=0):
        """A quarter are due in 2025, and a few overdue."""
        rng = random.Random(seed)
        villages = [(rng.uniform(0, 25), rng.uniform(0, 25)) for _ in range(8)]
        for number in range(count):
            last = rng.choice([*days_between(day("2020-11-01"), day("2024-12-01"))])
            place = [km + rng.gauss(0, 1) for km in rng.choice(villages)]
            self.farm(f"F{number:03}", last, at=place)
        return self

    def inspector(self, name, days=4, at=(10, 10), species=(), barred=()):
        self.team[name] = Inspector(name, "BE", *at, days, [*species], [*barred])
        return self

    def away(self, name, first, last):
        days = self.team[name].away.union(days_between(day(first), day(last)))
        self.team[name] = replace(self.team[name], away=days)
        return self

    def plan(self, ledger, holdings, settings):
        field = Field(
            [*self.team.values()], self.sites, self.car_times, holdings, settings, self.tours
        )
        ledger = with_capacity_of_days(ledger, visits_that_days_hold(ledger, field))
        whole = Settings(plan=settings, tours=self.tours)
        ledger = choose_and_book(Duties(ledger, holdings, field, 0), self.farms_by_risk, whole)
        self.require_rules_kept(ledger)
        return ledger

    def booking(self, name):
        [visit] = [visit for visit in self.visits(name) if visit.is_open]
        return self.ledger.bookings[visit.visit_id]

    def calendar(self, first="2000-01-01", last="2100-01-01"):
        return {
            key: (booking.inspector_id, booking.scheduled_on)
            for key, booking in self.ledger.bookings.items()
            if booking.scheduled_on and day(first) <= booking.scheduled_on <= day(last)
        }

    def require_rules_kept(self, ledger):
        tours = defaultdict(list)
        for visit in ledger.visits.values():
            if visit.is_open and ledger.is_this_years(visit) and self.team:
                booking = ledger.bookings[visit.visit_id]
                assert bool(booking.scheduled_on) != (booking.remark in remarks.UNPLACED)
                if on := booking.scheduled_on:
                    tours[booking.inspector_id, on].append((booking.stop, visit))
                    assert on >= ledger.as_of
                    assert bool(booking.remark) == bool(visit.due_on and on > visit.due_on)
                    assert visit.ground != "due" or on >= add_months(visit.due_on, -4)
        for (who, on), tour in tours.items():
            inspector, visits = self.team[who], [visit for _, visit in sorted(tour)]
            assert sorted(stop for stop, _ in tour) == list(range(1, len(tour) + 1))
            assert working_days("BE", on, on, self.tours) and on not in inspector.away
            assert not {visit.holding_id for visit in visits} & {*inspector.barred}
            sites = [self.sites[visit.holding_id] for visit in visits]
            way = [(p.x_km, p.y_km) for p in (inspector, *sites, inspector) if p.x_km is not None]
            minutes = (
                sum(map(math.dist, way[:-1], way[1:], strict=True)) * 1.62 * (not self.car_times)
            )
            minutes += sum(self.tours.minutes_for(site.head_counts) for site in sites)
            assert minutes <= 510
        days = Counter((who, on.year, on.month) for who, on in tours)
        assert all(n <= math.ceil(self.team[who].days_per_month) for (who, *_), n in days.items())
