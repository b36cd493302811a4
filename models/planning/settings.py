"""The `[plan]` section of the settings."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from registries.countries import CH
from registries.tables import VISIT_KINDS

Count = Annotated[int, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Days = Annotated[int, Field(ge=0, le=3650)]
Month = Annotated[int, Field(ge=1, le=12)]
Years = Annotated[int, Field(ge=1, le=100)]


@dataclass(frozen=True)
class Interval:
    """A row of the table of intervals. What it leaves out can be anything."""

    years: Years
    species: str | None = None
    holding_type: str | None = None


@dataclass(frozen=True)
class Season:
    """A row of the table of seasons. It may run over the new year."""

    first_month: Month
    last_month: Month
    species: str | None = None
    holding_type: str | None = None


@dataclass(frozen=True)
class FollowUpDays:
    severe: Days = 30
    substantial: Days = 365
    minor: Days = 365
    unknown: Days = 365


@dataclass(frozen=True)
class ComplaintDays:
    urgent: Days = 3
    normal: Days = 30


@dataclass(frozen=True)
class PlanSettings:
    capacity: Count | None = None
    canton_capacity: dict[str, Count] = field(default_factory=dict)
    extra_share: Share = 0.05
    reserve_share: Share = 0
    random_share: Share = 0.2
    intervals: tuple[Interval, ...] = ()
    interval_years: Years = CH.plan.interval_years
    interval_years_by_type: dict[str, Years] = field(
        default_factory=CH.plan.interval_years_by_type.copy
    )
    small_farm_units: float = CH.plan.small_farm_units
    small_farm_interval_years: Years | None = None
    basic_kinds: tuple[str, ...] = ("routine",)
    basic_early_months: Month = 4
    seasons: tuple[Season, ...] = (Season(6, 9, holding_type="summering"),)
    follow_up_days: FollowUpDays = FollowUpDays()
    follow_up_minor: bool = True
    follow_up_months: Annotated[int, Field(ge=0, le=240)] = 24
    complaint_days: ComplaintDays = ComplaintDays()
    added_days: Days = 30
    unannounced_basic_share: Share = CH.plan.unannounced_basic_share
    unannounced_share: Share = CH.plan.unannounced_share

    def __post_init__(self) -> None:
        if not set(self.basic_kinds) <= set(VISIT_KINDS):
            raise ValueError(f"basic_kinds must be among {', '.join(VISIT_KINDS)}")
