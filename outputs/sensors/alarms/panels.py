"""Small charts of each measure's deviation by day, laid out for `panels.html`.

Matplotlib would take longer over them than a herd's scoring does.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from models.sensors.alarms.lists import AnimalPlot

_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 420, 24, 150  # of the axes, within a panel
_LARGEST = 12

Marks = list[tuple[float, str]]  # a place on an axis, and its label


@dataclass(frozen=True)
class Panel:
    title: str
    lines: dict[str, str]  # a path for each measure
    zero: float
    x_ticks: Marks
    y_ticks: Marks
    events: Marks
    alarms: list[float]
    box: tuple[int, int, int, int] = (_LEFT, _RIGHT, _TOP, _BOTTOM)


def animal_panel(animal: AnimalPlot) -> Panel:
    first = animal.deviations.index[0]
    return _panel(
        animal.animal_id,
        animal.deviations.asfreq("D").reset_index(drop=True),
        lambda day: f"{first + pd.Timedelta(days=day):%Y-%m-%d}",
        [((time - first).days, kind) for time, kind in animal.events],
        (animal.alarms - first).dt.days,
    )


def kind_panel(kind: str, deviations: pd.DataFrame) -> Panel:
    """`deviations` is indexed by the days from the record."""
    days = range(min(deviations.index[0], 0), max(deviations.index[-1], 0) + 1)
    return _panel(kind, deviations.reindex(days), str, [(0, "")], ())


def _panel(
    title: str,
    deviations: pd.DataFrame,
    name_day: Callable[[int], str],
    events: list[tuple[int, str]],
    alarms: Iterable[int],
) -> Panel:
    days, values = deviations.index.to_numpy(), deviations.to_numpy().clip(-_LARGEST, _LARGEST)
    low, high = np.nanmin(values, initial=-1), np.nanmax(values, initial=1)
    x = _scale(days[0], days[-1], _LEFT + 12, _RIGHT - 24)
    y = _scale(low, high, _BOTTOM - 12, _TOP + 12)
    return Panel(
        title,
        {name: _path(x(days), y(line)) for name, line in zip(deviations, values.T, strict=True)},
        y(0),
        [(x(day), name_day(day)) for day in _ticks(days[0], days[-1], (1, 2, 7, 14, 28))],
        [(y(size), str(size)) for size in _ticks(low, high, (1, 2, 5, 10))],
        [(x(day), kind) for day, kind in events],
        [x(day) for day in alarms],
    )


def _scale(low: float, high: float, start: int, end: int) -> Callable:
    return lambda value: np.interp(value, (low, high), (start, end)).round(1)


def _ticks(low: float, high: float, steps: tuple[int, ...]) -> range:
    step = next((step for step in steps if high - low < 5 * step), steps[-1])
    return range(int(np.ceil(low / step)) * step, int(high) + 1, step)


def _path(xs: np.ndarray, ys: np.ndarray) -> str:
    """A missing value breaks the line. A value between two breaks shows as a dot."""
    known = ~np.isnan(ys)
    opens = ~np.r_[False, known[:-1]]
    points = zip(xs[known], ys[known], opens[known], strict=True)
    return "".join(f"M{x} {y}h0" if is_first else f"L{x} {y}" for x, y, is_first in points)
