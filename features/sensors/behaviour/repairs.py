"""Bring a recording to g and to rising times, and say what was wrong with it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from registries.sensors.behaviour.accelerations import SECOND, UNLABELLED, Recording

UNITS = {"g": 1.0, "m/s²": 9.80665, "mg": 1000.0}
REPEATED, COARSE, WRONG_SCALE = "repeated_timestamp", "coarse_clock", "wrong_scale"
MAX_RATE = 100.0
_BLOCK = 8 * SECOND
_LOWEST_G, _HIGHEST_G = 0.6, 1.7  # a range setting that is off by a factor of 2 falls outside
_IMPOSSIBLE_G = 5

Problem = tuple[str, int, int, int]  # what, first time, last time, samples


@dataclass(frozen=True)
class Repaired:
    recording: Recording
    unit: str
    problems: list[Problem]


def repair(recording: Recording) -> Repaired:
    recording, clock_problems = _repair_clock(recording)
    unit, wrong = _find_scale(recording)
    problems = clock_problems + problem_stretches(WRONG_SCALE, recording.time, wrong)
    recording = recording.where(~wrong)
    in_g = (recording.xyz / UNITS[unit]).round(5)  # so that every unit gives the same bits
    return Repaired(replace(recording, xyz=in_g), unit, problems)


def sampling_rate(time: np.ndarray) -> float:
    """Samples per second between gaps. A mean, since clocks round and jitter."""
    pauses = np.diff(time)
    usual = np.quantile(pauses, 0.5, method="higher")
    return float(f"{SECOND / pauses[pauses <= 1.8 * usual].mean():.3g}")


def working_rate(recordings: Iterable[Recording]) -> float | None:
    """The slowest sensor's rate, stray pieces aside, so that no animal is lost to training."""
    rates, labelled = [], []
    for raw in recordings:
        recording = repair(raw).recording
        count = np.any([codes != UNLABELLED for codes in recording.labels.values()], axis=0).sum()
        if count > 1:
            rates.append(sampling_rate(recording.time))
            labelled.append(count)
    if not rates:
        return None
    return min(float(np.quantile(rates, 0.005, weights=labelled, method="inverted_cdf")), MAX_RATE)


def problem_stretches(problem: str, time: np.ndarray, affected: np.ndarray) -> list[Problem]:
    """Affected samples less than a minute apart make one stretch."""
    time = time[affected]
    parts = np.split(time, np.flatnonzero(np.diff(time) > 60 * SECOND) + 1)
    return [(problem, int(part[0]), int(part[-1]), len(part)) for part in parts if len(part)]


def _repair_clock(recording: Recording) -> tuple[Recording, list[Problem]]:
    """Keep the first sample of a repeated time, unless the clock is coarser than the sensor."""
    time = recording.time
    repeated = np.r_[False, time[1:] == time[:-1]]
    if repeated.mean() > 0.4 and not (time % SECOND).any():
        moved = np.diff(recording.xyz, axis=0)[repeated[1:]].any(axis=1)
        if moved.mean() > 0.05:  # else the rows were merely saved twice
            ticks, first, counts = np.unique(time, return_index=True, return_counts=True)
            tick = SECOND if len(ticks) < 2 or (ticks % (60 * SECOND)).any() else 60 * SECOND
            place = np.arange(len(time)) - np.repeat(first, counts)
            room = np.repeat(np.maximum(counts, int(np.median(counts))), counts)
            spread = replace(recording, time=time + place * tick // room)
            return spread, [(COARSE, int(time[0]), int(time[-1]), len(time))]
    return recording.where(~repeated), problem_stretches(REPEATED, time, repeated)


def _find_scale(recording: Recording) -> tuple[str, np.ndarray]:
    """The unit in which most 8 s blocks show gravity, and the samples of the blocks that do not.

    Vigorous movement raises the mean magnitude too, but it also widens its spread.
    """
    block = recording.time // _BLOCK
    first = np.flatnonzero(np.r_[True, block[1:] != block[:-1]])
    counts = np.diff(first, append=len(block))
    x, y, z = recording.xyz.T.astype(float)
    squares = x * x + y * y + z * z
    mean = np.add.reduceat(np.sqrt(squares), first) / counts
    spread = np.sqrt(np.maximum(np.add.reduceat(squares, first) / counts - mean**2, 0))

    def fits(one_g: float) -> np.ndarray:
        vigorous = (mean - 2 * spread < one_g) & (mean < _IMPOSSIBLE_G * one_g)
        return (mean > _LOWEST_G * one_g) & ((mean < _HIGHEST_G * one_g) | vigorous)

    unit = max(UNITS, key=lambda unit: fits(UNITS[unit]).sum())
    wrong = block[first][~fits(UNITS[unit])]
    # A fault begins and ends inside a block, so its neighbours go too.
    return unit, np.repeat(np.isin(block[first], np.r_[wrong - 1, wrong, wrong + 1]), counts)
