"""The `[tours]` section of the settings."""

from dataclasses import dataclass
from datetime import date, time, timedelta
from typing import Annotated, Literal, get_args

from pydantic import Field
lazy import holidays

Minutes = Annotated[int, Field(ge=1, le=1440)]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS = get_args(Weekday)


@dataclass(frozen=True)
class Duration:
    """A row of the table of visits' lengths. What it leaves out can be anything."""

    minutes: Minutes
    species: str | None = None
    from_head_count: float = 0


@dataclass(frozen=True)
class TourSettings:
    day_hours: Annotated[float, Field(ge=1, le=24)] = 8.5
    day_starts: time = time(8)
    visit_minutes: Minutes = 90
    durations: tuple[Duration, ...] = ()
    days_per_month: Annotated[float, Field(ge=0, le=31)] = 10
    spare_share: Annotated[float, Field(ge=0, le=1)] = 0.05
    weekdays: Annotated[tuple[Weekday, ...], Field(min_length=1)] = WEEKDAYS[:5]
    public_holidays: str = "CH"
    days_off: tuple[date, ...] = ()
    km_per_hour: Annotated[float, Field(ge=1, le=130)] = 50
    fixed_weeks: Annotated[int, Field(ge=1, le=52)] = 4

    def __post_init__(self) -> None:
        if self.public_holidays in ("CH", "none"):
            return
        if self.public_holidays not in holidays.list_supported_countries():
            raise ValueError('public_holidays must be a country\'s code, such as "AT", or "none"')

    @property
    def day_minutes(self) -> int:
        return round(60 * self.day_hours)

    @property
    def fixed(self) -> timedelta:
        return timedelta(weeks=self.fixed_weeks)

    def minutes_for(self, head_counts: dict[str, float]) -> int:
        """A visit takes as long as its slowest species."""

        def own(species: str, heads: float) -> int:
            rows = (r for r in self.durations if r.species in (None, species))
            return next((r.minutes for r in rows if heads >= r.from_head_count), self.visit_minutes)

        return max((own(*herd) for herd in head_counts.items()), default=self.visit_minutes)
