"""What is normal for each animal: a Kalman filter on its level relative to its group.

    value = group's level today + animal's own level + noise of the animal's own size

The filter sees one day at a time, so no result can depend on a later day.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from features.sensors.alarms.animal_days import AnimalDays
from models.sensors.alarms.groups import Groups

LEARNING_DAYS = 5  # an animal is not judged on a measure before it has this many values
SMALLEST_GROUP = 4  # with fewer, one sick animal would pass for a change in the group
PATIENCE = 21  # abnormal days in a row after which the new state is learned as normal
LONGEST_GAP = 30  # days without a record after which the animal is learned afresh
PRIOR_DAYS = 15  # the group's noise counts as this many days of the animal's own
FADE = 1 - 1 / 60  # noise is estimated over about 60 days
JUMPS = 0.02  # share of days on which a measure may newly pass CLIP before it is discounted
CLIP = 3.0  # no value teaches more than one that lies this many standard deviations out

# From today's animals and their deviations (animals x measures) to their scores.
Judge = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Scores:
    """A method's answer for each row of the animal-days."""

    score: np.ndarray  # from 0 up, higher is more abnormal; missing where not judged
    threshold: float  # the method's own: a higher score is an alarm
    deviation: np.ndarray  # rows x measures, signed, in about standard deviations
    group_level: np.ndarray | None = None  # rows x measures, where the group was large enough


def follow(
    days: AnimalDays,
    judge: Judge,
    threshold: float,
    gain: float | None = None,
    patience: int = PATIENCE,
) -> Scores:
    """Judge each day against the baseline, then learn from the animals that raised no alarm.

    A constant `gain` makes the filter an exponential smoother.
    """
    baseline = _Baseline(days, gain, patience)
    score = np.full(len(days.day), np.nan)
    deviation, group_level = np.full((2, *days.values.shape), np.nan, np.float32)
    for today in days.each_day():
        animal, group, values = days.animal[today], days.group[today], days.values[today]
        baseline.advance(days.day[today.start], animal, group, values)
        residual, sd, z, group_level[today] = baseline.compare(animal, group, values)
        judged = ~np.isnan(z).all(axis=1)
        if judged.any():
            score[today][judged] = judge(animal[judged], z[judged])
        baseline.update(animal, group, residual, sd, score[today] > threshold)
        baseline.introduce(animal, group, values)
        deviation[today] = z
    return Scores(score, threshold, deviation, group_level)


class _Baseline:
    def __init__(self, days: AnimalDays, gain: float | None, patience: int) -> None:
        measures = len(days.measures)
        by_animal, by_group = (days.animals, measures), (int(days.group.max()) + 1, measures)
        self.gain, self.patience = gain, patience
        # Per animal and measure. `doubt` is the level's variance as a multiple of the noise's.
        self.level, self.doubt, self.squares, self.weight, self.trend = np.zeros((5, *by_animal))
        self.seen, self.was_out = np.zeros((2, *by_animal), int)
        self.first_values = np.full((*by_animal, LEARNING_DAYS), np.nan)
        self.previous = np.full(by_animal, np.nan)
        self.last_day, self.last_group, self.abnormal_run = np.zeros((3, days.animals), int)
        # Per group and measure.
        self.group_level = np.full(by_group, np.nan)
        self.group_squares, self.group_weight = np.zeros((2, *by_group))
        # Per measure. `drift` is the variance of a level's daily step, in the units of `doubt`.
        self.drift = np.full(measures, 0.003)
        self.tail = np.ones((2, measures))  # above and below
        self.rises, self.steps = np.zeros((2, measures))

    def advance(self, day: int, animal: np.ndarray, group: np.ndarray, values: np.ndarray) -> None:
        """Let time pass: levels grow uncertain, groups appear, animals move."""
        self.groups = Groups(group, self.group_level.shape)
        gap = day - self.last_day[animal]
        afresh = animal[(gap > LONGEST_GAP) | (self.abnormal_run[animal] >= self.patience)]
        self.seen[afresh] = self.abnormal_run[afresh] = 0
        self.first_values[afresh] = np.nan
        self.doubt[animal] += self.drift * gap.clip(0, LONGEST_GAP)[:, None]

        if (np.isnan(self.group_level[group]) & ~np.isnan(values)).any():
            first = self.groups.medians(values)
            self.group_level = np.where(np.isnan(self.group_level), first, self.group_level)
        moved = group != self.last_group[animal]
        if moved.any():  # she may keep her own level, or take on the difference between the groups
            mover, old, new = animal[moved], self.last_group[animal[moved]], group[moved]
            step = np.nan_to_num(self.group_level[old] - self.group_level[new])
            self.level[mover] += step
            self.first_values[mover] += step[..., None]
            self.doubt[mover] += step**2 / self._noise(mover, old)
        self.last_day[animal], self.last_group[animal] = day, group

        step = values - self.previous[animal]
        self.rises += (step > 0).sum(axis=0)
        self.steps += (~np.isnan(step)).sum(axis=0)
        self.previous[animal] = values

    def compare(
        self, animal: np.ndarray, group: np.ndarray, values: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Residuals after the group's change, their usual size, deviations, the group's level."""
        seen = self.seen[animal]
        residual = np.where(seen > 0, values - self.level[animal] - self.group_level[group], np.nan)
        noise = self._noise(animal, group)
        sd = np.sqrt(noise * (1 + self.doubt[animal]))
        size = self.groups.sums(~np.isnan(residual))
        large = size >= SMALLEST_GROUP
        change = np.zeros(size.shape)
        if large.any():
            change[large] = self._change(group, residual, sd, size)[large]
        self.group_level += change
        residual = np.where(seen >= LEARNING_DAYS, residual - change[group], np.nan)

        # Each animal takes a large change her own way, so her level is less sure after it.
        own_way = (0.15 * (np.abs(change[group]) / np.sqrt(noise) - 2).clip(0)) ** 2
        self.doubt[animal] += own_way
        sd = np.sqrt(sd**2 + noise * own_way)
        # Noise is larger than it seems if known from few values, or around the mean of a few.
        seeming = (1 + 3 / self.group_weight.clip(1)) * np.sqrt(1 + large / (size - 1).clip(1))
        z = residual / sd / seeming[group]
        if large.any():
            z /= self._unrest(z)[group]
        z = self._allow_for_tails(animal, z)
        counter = self.rises > 0.98 * self.steps  # odometers and days in milk only ever rise
        z[:, counter] = np.nan
        return residual, sd, z, np.where(large & ~counter, self.group_level, np.nan)[group]

    def update(
        self,
        animal: np.ndarray,
        group: np.ndarray,
        residual: np.ndarray,
        sd: np.ndarray,
        abnormal: np.ndarray,
    ) -> None:
        """Learn levels, noise and drift from the normal days of known animals."""
        known = ~np.isnan(residual)
        self.abnormal_run[animal] = np.where(
            known.any(axis=1) & ~abnormal, 0, self.abnormal_run[animal] + abnormal
        )
        used = known & ~abnormal[:, None]
        clipped = np.where(used, residual.clip(-CLIP * sd, CLIP * sd), 0)
        doubt = self.doubt[animal]
        gain = doubt / (1 + doubt)
        self.level[animal] += clipped * (self.gain or gain)
        self.doubt[animal] = np.where(used, gain, doubt)

        square, fade = clipped**2 / (1 + doubt), np.where(used, FADE, 1)
        self.squares[animal] = self.squares[animal] * fade + square
        self.weight[animal] = self.weight[animal] * fade + used
        # A measure that has never varied has no scale to clip by: its first change supplies one.
        square = np.where(known & (self.group_squares[group] == 0), residual**2, square)
        count = self.groups.sums(used)
        fade = np.where(count > 0, FADE, 1)
        self.group_squares = self.group_squares * fade + self.groups.sums(square)
        self.group_weight = self.group_weight * fade + count

        # Residuals that keep their sign mean that levels move faster than the filter allows.
        z, trend = clipped / sd, self.trend[animal]
        lag = (z * trend).sum(axis=0) / (used.sum(axis=0) + 100)
        self.drift = (self.drift * np.exp(0.3 * (lag - 0.1))).clip(0.0003, 1)
        self.trend[animal] = 0.9 * trend + 0.44 * z

    def introduce(self, animal: np.ndarray, group: np.ndarray, values: np.ndarray) -> None:
        """Start level and noise from an animal's first values, of which one may be wild."""
        row, measure = np.nonzero((self.seen[animal] < LEARNING_DAYS) & ~np.isnan(values))
        if not len(row):
            return
        own, herd = (animal[row], measure), (group[row], measure)
        self.first_values[*own, self.seen[own]] = values[row, measure] - self.group_level[herd]
        self.seen[own] += 1
        self.level[own] = np.nanmedian(self.first_values[own], axis=1)
        self.doubt[own] = 1.4 / self.seen[own]
        ready = self.seen[own] == LEARNING_DAYS
        squares = np.sort((self.first_values[own] - self.level[own][:, None]) ** 2)
        total = np.where(ready, np.minimum(squares, CLIP**2 * squares[:, [-2]]).sum(axis=1), 0)
        np.add.at(self.group_squares, herd, total)
        np.add.at(self.group_weight, herd, ready * LEARNING_DAYS)

    def _change(
        self, group: np.ndarray, residual: np.ndarray, sd: np.ndarray, size: np.ndarray
    ) -> np.ndarray:
        """Steps of Tukey's biweight: nearly as precise as a mean, and deaf to the sick.

        They start from the median, unless many have not changed: an outbreak must not become the
        norm.
        """
        known = ~np.isnan(residual)
        change = np.where(size > 0, self.groups.medians(residual), 0)
        change[self.groups.sums(np.abs(residual) < 2 * sd) > size / 4] = 0
        for _ in range(3):
            off = np.where(known, residual - change[group], 0)
            weight = known * ((1 - (off / (4 * sd)) ** 2).clip(0) / sd) ** 2
            change += self.groups.sums(weight * off) / self.groups.sums(weight).clip(1e-300)
        return change

    def _unrest(self, z: np.ndarray) -> np.ndarray:
        """How much more than usual each group scatters today, if clearly more.

        Unrest scatters to both sides. An outbreak pulls to one, so the calmer side decides.
        """
        sides = []
        for side in (z, -z):
            count = self.groups.sums(side > 0)
            mean = self.groups.sums(np.fmax(side, 0).clip(0, 10)) / count.clip(1)
            sides.append(mean / np.sqrt(2 / np.pi) - 0.3 / np.sqrt(count.clip(1)))
            sides[-1][count < SMALLEST_GROUP / 2] = 1
        return np.minimum(*sides).clip(1)

    def _allow_for_tails(self, animal: np.ndarray, z: np.ndarray) -> np.ndarray:
        """Discount, by up to half, a side on which a measure jumps out all the time.

        Skewed measures and rare behaviours do; illnesses begin far less often.
        """
        z = z / np.where(z > 0, *self.tail)
        out = np.where(np.abs(z) > CLIP, np.sign(z), 0)
        fresh = np.where(out != self.was_out[animal], out, 0)
        self.was_out[animal] = out
        count = (~np.isnan(z)).sum(axis=0)
        jumps = np.array([(fresh == side).sum(axis=0) for side in (1, -1)])
        excess = (jumps - JUMPS * count) / (count + 20)
        self.tail = (self.tail * np.exp(excess.clip(max=0.05))).clip(1, 2)
        return z

    def _noise(self, animal: np.ndarray, group: np.ndarray) -> np.ndarray:
        """The animal's own variance, shrunk to its group's; never quite zero."""
        floor = 1e-12 * np.fmax(self.group_level**2, 0) + 1e-24
        usual = self.group_squares / self.group_weight.clip(1) + floor
        weight = self.weight[animal]
        return (self.squares[animal] + PRIOR_DAYS * usual[group]) / (weight + PRIOR_DAYS)
