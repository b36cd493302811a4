"""What movements give besides finished features: counts to be fitted, and the herd over time."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from features.window import Window, add_months

MONTHS = 36


@dataclass(frozen=True)
class Series:
    """Each array has one row per holding."""

    counts: dict[str, np.ndarray] = field(default_factory=dict)  # by rate: cases and exposure
    profiles: dict[str, np.ndarray] = field(default_factory=dict)  # by series: 12 months
    months: np.ndarray | None = None  # for display, the latest first
    lacks_onward_moves: bool = False

    def only(self, rows: np.ndarray) -> Series:
        """For fitting, and so without what is merely shown."""
        return Series(
            {rate: values[rows] for rate, values in self.counts.items()},
            {name: values[rows] for name, values in self.profiles.items()},
        )

    @staticmethod
    def stack(years: Sequence[Series]) -> Series:
        return Series(
            {rate: np.vstack([year.counts[rate] for year in years]) for rate in years[0].counts},
            {
                name: np.vstack([year.profiles[name] for year in years])
                for name in years[0].profiles
            },
        )


def shown_months(counts: np.ndarray, window: Window) -> np.ndarray:
    """Months that the extract does not cover are missing."""
    covered = [add_months(window.as_of, -back - 1) >= window.covered for back in range(MONTHS)]
    return np.where(covered, counts[:, : -MONTHS - 1 : -1], np.nan).astype(np.float32)


def year_profile(counts: np.ndarray, window: Window) -> np.ndarray:
    """The last 12 months relative to their peak, rearranged to run from January to December.

    The year's drift is taken out before the months are rotated and put back after, so a pattern
    means the same whatever month the run is in.
    """
    year = counts[:, -13:].astype(np.float32)
    peak = year.max(axis=1, keepdims=True)
    year = np.divide(year, peak, out=np.zeros_like(year), where=peak > 0)
    drift = (year[:, -1:] - year[:, :1]) * np.linspace(-0.5, 0.5, 12, dtype="f4")
    last_month = (window.as_of.month - 1 if window.as_of.day < 15 else window.as_of.month) % 12
    profile = np.roll(year[:, 1:] - drift, last_month, axis=1) + drift
    if (window.years or 0) < 0.95:
        profile[:] = np.nan
    return profile
