"""How often a holding is owed a basic visit."""

from dataclasses import dataclass, field
from datetime import date

from models.planning.settings import Interval, PlanSettings


@dataclass(frozen=True)
class Holding:
    holding_id: str
    canton: str
    holding_type: str | None
    opened_on: date | None
    closed: bool
    livestock_units: float | None = None
    species: list[str] = field(default_factory=list)  # that it is ranked for


def intervals_of(holding: Holding, settings: PlanSettings) -> dict[str | None, int]:
    """Years by species. Those that no row names share one interval, under the name None."""
    usual = Interval(_usual_years(holding, settings))
    rules = (_rule(species, holding, settings) or usual for species in holding.species)
    return {rule.species: rule.years for rule in rules}


def interval_name(species: str, holding: Holding | None, settings: PlanSettings) -> str | None:
    rule = _rule(species, holding, settings)
    return rule.species if rule else None


def _rule(species: str, holding: Holding | None, settings: PlanSettings) -> Interval | None:
    types = None, holding and holding.holding_type
    for rule in settings.intervals:
        if rule.species in (None, species) and rule.holding_type in types:
            return rule
    return None


def _usual_years(holding: Holding, settings: PlanSettings) -> int:
    if holding.holding_type in settings.interval_years_by_type:
        return settings.interval_years_by_type[holding.holding_type]
    units = holding.livestock_units
    small = units is not None and units < settings.small_farm_units
    return (small and settings.small_farm_interval_years) or settings.interval_years
