"""Cut a recording into the windows that every behaviour method classifies."""

from dataclasses import dataclass

import numpy as np

from registries.sensors.behaviour.accelerations import PIECE, SECOND, UNLABELLED, Recording

WINDOW_SECONDS = 8
STEP_SHARE = 13 / 40
LEAST_FILL = 0.75  # of a window's samples must be distinct measurements


@dataclass(frozen=True)
class Windows:
    """Windows over one animal's evenly spaced samples, in order of time."""

    xyz: np.ndarray  # samples by axis, in g
    rate: float
    first: np.ndarray  # each window's first sample
    stretch: np.ndarray  # windows with no gap between them share a number
    start: np.ndarray  # from `start` to `end` is the time that a window speaks for
    end: np.ndarray
    labels: dict[str, np.ndarray]  # UNLABELLED unless all of a window's samples agree

    @property
    def size(self) -> int:
        return window_shape(self.rate)[0]

    def covers(self, time: np.ndarray) -> np.ndarray:
        """Whether some window speaks for each of these rising times."""
        edges = np.searchsorted(time, np.c_[self.start, self.end].ravel())
        return np.repeat(np.arange(len(edges) + 1) % 2 == 1, np.diff(np.r_[0, edges, len(time)]))

    def middle(self, seconds: float, least: int = 1) -> np.ndarray:
        """The central seconds of each window, as windows by axes by samples."""
        count = min(max(round(seconds * self.rate), least), self.size)
        axes = np.ascontiguousarray(self.xyz.T)
        views = np.lib.stride_tricks.sliding_window_view(axes, count, axis=1)
        return views.transpose(1, 0, 2)[self.first + (self.size - count) // 2]


def window_shape(rate: float) -> tuple[int, int]:
    """Samples in a window and in a step: 40 and 13 at 5 Hz. Slow loggers get longer windows."""
    size = max(round(WINDOW_SECONDS * rate), 4)
    return size, round(size * STEP_SHARE)


def longest_pause(rate: float) -> float:
    """Samples further apart than this have a gap between them. One lost sample is no gap."""
    return max(2.5 / rate, 0.5) * SECOND


def cut_windows(recording: Recording, rate: float) -> Windows:
    """Resample each unbroken stretch to `rate`, and cut it.

    Resampling takes the nearest sample, since interpolation would damp the vibrations.
    """
    size, step = window_shape(rate)
    time, period = recording.time, SECOND / rate
    breaks = np.flatnonzero(np.diff(time) > longest_pause(rate)) + 1
    opens, last = time[np.r_[0, breaks]], time[np.r_[breaks - 1, -1]]
    lengths = np.round((last - opens) / period).astype(int) + 1
    stretch, place = _number(lengths)
    grid = np.minimum(opens[stretch] + place * period, last[stretch])
    nearest = (np.interp(grid, time, np.arange(len(time))) + 0.499).astype(int)

    counts = np.maximum((lengths - size) // step + 1, 0)
    stretch, place = _number(counts)
    first = (lengths.cumsum() - lengths)[stretch] + place * step
    filled = _changes(nearest, first, first + size - 1) + 1 >= LEAST_FILL * size
    stretch, place, first = stretch[filled], place[filled], first[filled]

    def border(place: np.ndarray) -> np.ndarray:
        return opens[stretch] + ((place * step + (size - step) / 2) * period).astype(int)

    closes = np.minimum(last + round(period), (time[0] // PIECE + 1) * PIECE)
    start = np.where(place == 0, opens[stretch], border(place))
    end = np.where(place == counts[stretch] - 1, closes[stretch], border(place + 1))
    unbroken = np.cumsum(start != np.roll(end, 1))
    low, high = nearest[first], nearest[first + size - 1]
    labels = {
        target: np.where(_changes(codes, low, high), UNLABELLED, codes[low])
        for target, codes in recording.labels.items()
    }
    return Windows(recording.xyz.take(nearest, axis=0), rate, first, unbroken, start, end, labels)


def _number(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For groups of these sizes, each member's group and its place in it."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - (counts.cumsum() - counts)[group]


def _changes(values: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """How often the value changes from each first to each last position."""
    so_far = np.r_[0, np.cumsum(values[1:] != values[:-1])]
    return so_far[last] - so_far[first]
