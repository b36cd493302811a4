"""Open visits, with all that decides where they go in the calendar."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from models.planning.intervals import Holding
from models.planning.ledger import ADDITIONAL, Duty, Ledger, Visit
from models.planning.settings import PlanSettings
from models.planning.tours.settings import TourSettings
from models.planning.tours.team import Inspector
from models.planning.windows import Window, cannot_wait, season_of, window_of

FRESH_EYES_MINUTES = 20  # another inspector than last time goes, unless it is this much farther
URGENT, CANNOT_WAIT, SUBSTANTIAL, USUAL, MINOR, NOT_OWED = range(6)  # the gravest first


@dataclass(frozen=True)
class Site:
    x_km: float | None = None
    y_km: float | None = None
    head_counts: dict[str, float] = field(default_factory=dict)  # by species
    last_inspector: str | None = None


@dataclass(frozen=True, eq=False)
class Stop:
    visit: Visit
    site: Site
    window: Window
    gravity: int
    standing: float  # from 0 to 1 among its like, the riskiest first
    minutes: int
    inspectors: frozenset[str]  # who may make it

    @property
    def priority(self) -> tuple[int, float]:
        return self.gravity, self.standing


def stops_of(
    visits: list[Visit],
    duties: Mapping[str, list[Duty]],
    ledger: Ledger,
    holdings: Mapping[str, Holding],
    sites: Mapping[str, Site],
    team: list[Inspector],
    rules: PlanSettings,
    settings: TourSettings,
) -> list[Stop]:
    """Of one canton's `visits`, the riskiest first, those whose season is not over.

    They come back in the order of their numbers, which tells nothing of their grounds.
    """
    standings, stops = _standings(visits, ledger), []
    for visit in sorted(visits, key=lambda visit: visit.visit_id):
        own, site = duties[visit.visit_id], sites.get(visit.holding_id, Site())
        named = {duty.species for duty in own}
        whole = not own or None in named
        herds = {s: heads for s, heads in site.head_counts.items() if whole or s in named}
        species = None if whole else visit.species
        season = season_of(holdings.get(visit.holding_id), species, rules)
        if window := window_of(own, season, ledger.days_ahead, rules):
            gravity = min(map(_gravity, own), default=NOT_OWED)
            able = _able(team, visit, frozenset(herds or filter(None, named)))
            standing, minutes = standings[visit.visit_id], settings.minutes_for(herds)
            stops.append(Stop(visit, site, window, gravity, standing, minutes, able))
    return stops


def _gravity(duty: Duty) -> int:
    if cannot_wait(duty):
        return URGENT if duty.severity == "urgent" else CANNOT_WAIT
    return {"substantial": SUBSTANTIAL, "minor": MINOR}.get(duty.severity or "", USUAL)


def _able(team: list[Inspector], visit: Visit, species: frozenset[str]) -> frozenset[str]:
    """Where nobody inspects all of a farm's species, the one that the visit names decides."""
    if not any(inspector.may_visit("", species) for inspector in team):
        species = frozenset(filter(None, [visit.species]))
    return frozenset(i.inspector_id for i in team if i.may_visit(visit.holding_id, species))


def _standings(visits: list[Visit], ledger: Ledger) -> dict[str, float]:
    """Risk and random visits each span the whole range, so that neither is placed better."""
    alike = defaultdict(list)
    for visit in visits:
        alike[visit.ground if visit.ground in ADDITIONAL else "owed"].append(visit)
    alike["random"].sort(key=lambda visit: visit.visit_id)
    for ground in ADDITIONAL:
        alike[ground].sort(key=lambda visit: visit.visit_id not in ledger.bookings)
    return {
        visit.visit_id: (place + 0.5) / len(own)
        for own in alike.values()
        for place, visit in enumerate(own)
    }
