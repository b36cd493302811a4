"""A canton's inspectors, and the days on which they can be on the road."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

import holidays

from features.window import add_months
from models.planning.tours.settings import WEEKDAYS, TourSettings
from models.rules import lottery

_DAYS_OFF = {"public", "optional", "de_facto"}  # as the library's categories


@dataclass(frozen=True)
class Inspector:
    inspector_id: str
    canton: str
    x_km: float | None
    y_km: float | None
    days_per_month: float
    species: list[str]  # empty for all
    barred: list[str]
    away: frozenset[date] = frozenset()

    def may_visit(self, holding_id: str, species: frozenset[str]) -> bool:
        qualified = not self.species or species.issubset(self.species)
        return qualified and holding_id not in self.barred

    def days_in(self, month: date) -> int:
        """Two and a half days a month are two and three in turn."""
        [phase] = lottery([self.inspector_id], "days")
        return in_turn(self.days_per_month, month, phase)


def in_turn(per_month: float, month: date, phase: float) -> int:
    """Whole numbers that average `per_month`, and are the same in every run."""
    number = 12 * month.year + month.month
    return math.floor(per_month * (number + 1) + phase) - math.floor(per_month * number + phase)


def month_of(day: date) -> date:
    return day.replace(day=1)


def month_end(day: date) -> date:
    return add_months(month_of(day), 1) - timedelta(1)


def days_between(first: date, last: date) -> Iterator[date]:
    return (first + timedelta(offset) for offset in range((last - first).days + 1))


def working_days(canton: str, first: date, last: date, settings: TourSettings) -> list[date]:
    closed = {*settings.days_off, *_holidays(canton, range(first.year, last.year + 1), settings)}
    return [
        day
        for day in days_between(first, last)
        if WEEKDAYS[day.weekday()] in settings.weekdays and day not in closed
    ]


def _holidays(region: str, years: range, settings: TourSettings) -> list[date]:
    country = settings.public_holidays
    if country == "none":
        return []
    if (country, region) == ("CH", "LI"):
        country = "LI"
    national = holidays.country_holidays(country)
    regional = region if region in national.subdivisions else None
    if country == "CH" and not regional:  # Swiss holidays are the default, wherever the office is
        return []
    kinds = tuple(_DAYS_OFF.intersection(national.supported_categories))
    return list(holidays.country_holidays(country, regional, years, categories=kinds))
