"""What each behaviour method sees of a window, gathered over many recordings."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from time import thread_time

import numpy as np

from features.sensors.behaviour.movement import movement_features, tilted_features
from features.sensors.behaviour.window_statistics import flank_statistics, medians, raw_samples
from features.sensors.behaviour.windows import Windows
from registries.errors import UserError
from registries.sensors.behaviour.accelerations import UNLABELLED

MAX_WINDOWS = 500_000  # 360 hours; the flank paper has 27
VIEWS: dict[str, Callable[[Windows], np.ndarray]] = {
    "movement": movement_features,
    "tilted": tilted_features,
    "flank": flank_statistics,
    "median_1s": partial(medians, seconds=1),
    "median_5s": partial(medians, seconds=5),
    "samples": raw_samples,
}
_NEAR = 50  # unlabelled windows this close to a label are kept, for smoothing


@dataclass(frozen=True)
class Examples:
    """One row per window in every array, by animal and time."""

    views: dict[str, np.ndarray]
    labels: dict[str, np.ndarray]
    animal: np.ndarray
    stretch: np.ndarray
    view_seconds: dict[str, float]  # processor time per window


def gather_examples(pieces: Iterable[tuple[int, Windows]], views: set[str]) -> Examples:
    """The views of the windows at or near a label, from pairs of animal and windows."""
    values: dict[str, list[np.ndarray]] = {view: [] for view in views}
    seconds = dict.fromkeys(views, np.inf)
    labels: dict[str, list[np.ndarray]] = {}
    animals, opens, count = [], [], 0
    for animal, windows in pieces:
        labelled = np.any([codes != UNLABELLED for codes in windows.labels.values()], axis=0)
        near = np.flatnonzero(np.convolve(labelled, np.ones(2 * _NEAR + 1))[_NEAR:-_NEAR])
        if not len(near):
            continue
        if (count := count + len(near)) > MAX_WINDOWS:
            raise UserError(f"Training takes at most {MAX_WINDOWS:,} windows, about 360 hours.")
        for view in views:
            began = thread_time()
            values[view].append(VIEWS[view](windows)[near])
            # The fastest piece, since the first one also pays for loading compiled code.
            seconds[view] = min(seconds[view], (thread_time() - began) / len(labelled))
        for target, codes in windows.labels.items():
            labels.setdefault(target, []).append(codes[near])
        animals.append(np.full(len(near), animal))
        opens.append(np.r_[True, (np.diff(near) > 1) | (np.diff(windows.stretch[near]) > 0)])
    if not count:
        raise UserError("No label lasts for a whole window of 8 s without a gap.")
    return Examples(
        {view: np.concatenate(values.pop(view)) for view in views},
        {target: np.concatenate(parts) for target, parts in labels.items()},
        np.concatenate(animals),
        np.concatenate(opens).cumsum(),
        seconds,
    )
