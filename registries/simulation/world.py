"""What can be chosen about a simulated country, and its calendar."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from registries.errors import UserError

SHAPES = ("swiss", "dealers")
_LIMITS = {
    "holdings": (50, 500_000),
    "seed": (0, 2**32),
    "cantons": (1, 26),
    "years": (1, 20),
    "violation_rate": (0.001, 0.5),
    "herd_scale": (0.01, 100),
}
_LARGEST = 2_000_000  # holdings times herd scale: about 80 GB of CSV


@dataclass(frozen=True)
class World:
    holdings: int = 3000  # of all kinds; 55,000 is the size of Switzerland
    seed: int = 0
    cantons: int | None = None  # by default one per 750 holdings, from 2 to 26
    first_day: date = date(2019, 1, 1)
    years: int = 6
    violation_rate: float = 0.04  # of routine visits
    herd_scale: float = 1.0  # multiplies animals and movements on the same holdings
    shape: str = "swiss"  # or "dealers": a few huge dealers, many tiny herds, dense trade
    chance: bool = False  # violations are pure chance, but cost the farm its programmes for good
    only_cattle_and_pigs: bool = False  # else sheep and poultry are traced and inspected too

    def __post_init__(self) -> None:
        for name, (low, high) in _LIMITS.items():
            value = getattr(self, name)
            if value is not None and not low <= value <= high:
                raise UserError(f"{name} must be from {low:,} to {high:,}, not {value}.")
        if self.holdings * self.herd_scale > _LARGEST:
            raise UserError(f"holdings times herd_scale must be at most {_LARGEST:,}.")
        if self.shape not in SHAPES:
            raise UserError(f"shape must be {' or '.join(SHAPES)}, not {self.shape}.")
        if (self.first_day.month, self.first_day.day) != (1, 1):
            raise UserError("The first day must be a 1 January: registries count by calendar year.")

    @property
    def as_of(self) -> date:
        """The day after the last day."""
        return date(self.first_day.year + self.years, 1, 1)

    @property
    def end(self) -> int:
        return self.month_start(12 * self.years)

    def month_start(self, month: int) -> int:
        """The first day of the world's nth month. Days are counted from 1970, as in Arrow."""
        start = np.datetime64(self.first_day, "M") + np.timedelta64(month, "M")
        return int(start.astype("M8[D]").astype(int))

    def days_in(self, year: int, count: int, rng: np.random.Generator) -> np.ndarray:
        """Random days of the world's nth year."""
        return rng.integers(self.month_start(12 * year), self.month_start(12 * year + 12), count)

    def random(self, purpose: str) -> np.random.Generator:
        """Each part draws from its own stream, so an option changes only what it is about."""
        return np.random.default_rng([self.seed, *purpose.encode()])
