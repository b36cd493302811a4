"""The `[features]` section of the settings."""

from dataclasses import dataclass
from typing import Literal

from features.declaration import GROUPS, PROGRAMME_GROUPS, Feature


@dataclass(frozen=True)
class FeatureSettings:
    window_years: int = 3
    groups_off: tuple[str, ...] = ()
    onward_movements: Literal["auto", "complete", "partial"] = "auto"
    label_half_life_years: float = 2.0

    def __post_init__(self) -> None:
        if not 1 <= self.window_years <= 30:
            raise ValueError("window_years must be from 1 to 30")
        if not self.label_half_life_years >= 0.1:
            raise ValueError("label_half_life_years must be at least 0.1")
        if unknown := set(self.groups_off) - {*GROUPS, "programmes"}:
            raise ValueError(
                f"no group is called {min(unknown)!r}; use {', '.join(GROUPS)} or programmes"
            )

    def allows(self, feature: Feature) -> bool:
        """Whether its group is on, and every group that it derives from."""
        off = self.groups_off + (PROGRAMME_GROUPS if "programmes" in self.groups_off else ())
        return {feature.group, *feature.derives_from}.isdisjoint(off)
