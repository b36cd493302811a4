"""The `[model]` and `[plan]` sections of the settings."""

from dataclasses import dataclass, field

from features.settings import FeatureSettings
from registries.countries import CH
from registries.tables import VISIT_KINDS

GROUNDS = ("follow_up", "due", "added", "random", "risk")


@dataclass(frozen=True)
class ModelSettings:
    trees: int = 500
    leaf_size: int = 15
    training_years: int = 8
    backtest_years: int = 3
    least_at_risk: int = 30

    def __post_init__(self) -> None:
        _require(self, "trees", 20, 5000)
        _require(self, "leaf_size", 1, 1000)
        _require(self, "training_years", 1, 30)
        _require(self, "backtest_years", 0, 10)
        _require(self, "least_at_risk", 10, 1_000_000)


@dataclass(frozen=True)
class TrainingSettings:
    """How to train. Nothing but the time taken depends on `threads`."""

    features: FeatureSettings = field(default_factory=FeatureSettings)
    model: ModelSettings = field(default_factory=ModelSettings)
    seed: int = 0
    threads: int = 1


@dataclass(frozen=True)
class PlanSettings:
    capacity: int | None = None
    canton_capacity: dict[str, int] = field(default_factory=dict)
    extra_share: float = 0.05
    random_share: float = 0.2
    interval_years: int = CH.plan.interval_years
    interval_years_by_type: dict[str, int] = field(
        default_factory=CH.plan.interval_years_by_type.copy
    )
    small_farm_units: float = CH.plan.small_farm_units
    small_farm_interval_years: int | None = None
    basic_kinds: tuple[str, ...] = ("routine",)
    follow_up_months: int = 24
    unannounced_basic_share: float = CH.plan.unannounced_basic_share
    unannounced_share: float = CH.plan.unannounced_share

    def __post_init__(self) -> None:
        for name in ("extra_share", "random_share", "unannounced_basic_share", "unannounced_share"):
            _require(self, name, 0, 1)
        _require(self, "follow_up_months", 0, 240)
        if not set(self.basic_kinds) <= set(VISIT_KINDS):
            raise ValueError(f"basic_kinds must be among {', '.join(VISIT_KINDS)}")
        if min(self.capacity or 0, *self.canton_capacity.values(), 0) < 0:
            raise ValueError("a capacity cannot be negative")
        intervals = [self.interval_years, self.small_farm_interval_years]
        intervals += self.interval_years_by_type.values()
        if not all(years is None or 1 <= years <= 100 for years in intervals):
            raise ValueError("an interval must be from 1 to 100 years")


def _require(settings: object, name: str, low: float, high: float) -> None:
    if not low <= getattr(settings, name) <= high:
        raise ValueError(f"{name} must be from {low} to {high}")
