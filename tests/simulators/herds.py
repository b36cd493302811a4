"""Synthetic daily measures with known illnesses."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.signal import lfilter

# Each measure's usual level and day-to-day noise.
MEASURES = {"activity": (400, 35), "rumination": (480, 30), "lying": (660, 45), "milk": (30, 1.6)}
# Each kind's share of episodes, days of rise, days of fading, and peak effect on each measure.
KINDS = {
    "infection": (0.4, 3, 5, (-1.0, -1.0, 0.4, -0.8)),
    "lameness": (0.25, 6, 8, (-0.8, -0.2, 1.0, -0.3)),
    "isolation": (0.1, 1, 3, (-1.2, -0.3, 0.0, 0.0)),
    "heat": (0.25, 1, 1, (1.5, -0.5, -0.8, 0.0)),
}
FIRST_DAY = pd.Timestamp("2024-01-01")


@dataclass(frozen=True)
class Herds:
    """What to simulate. Effects are in units of a typical animal's daily noise."""

    animals: int = 120
    days: int = 180
    measures: int = 4
    group_size: int = 30
    groups_per_holding: int = 2
    episodes_per_year: float = 3.0
    effect: float = 3.0
    management: float = 2.5  # size of a group's changes of feed or grazing, about one in 45 days
    weather: float = 0.5
    drift: float = 0.06  # daily step of an animal's own level
    autocorrelation: float = 0.2
    correlation: float = 0.2
    tail_degrees: float = 10.0  # of Student's t; low means many wild values
    missing: float = 0.03
    unrecorded: float = 0.1  # share of episodes that nobody writes down
    random_signs: bool = False  # every episode pushes the measures its own way


@dataclass(frozen=True)
class Simulation:
    measures: pd.DataFrame
    events: pd.DataFrame  # as a farmer records them: late, and not all
    severity: pd.Series  # the truth for each row of `measures`; 1 is a typical episode's peak


def simulate_herds(herds: Herds, seed: int) -> Simulation:
    """Baseline, noise, management and illness add up to what the sensors report."""
    rng = np.random.default_rng(seed)
    names = list(MEASURES)[: herds.measures]
    usual, unit = np.array([MEASURES[name] for name in names]).T
    shape = (herds.days, herds.animals, len(names))
    group = np.arange(herds.animals) // herds.group_size

    noise = rng.standard_t(herds.tail_degrees, shape) * np.sqrt(1 - herds.correlation)
    noise += rng.normal(size=(*shape[:2], 1)) * np.sqrt(herds.correlation)
    rho = herds.autocorrelation
    values = lfilter([np.sqrt(1 - rho**2)], [1, -rho], noise, axis=0)
    values *= rng.lognormal(0, 0.25, shape[1:])
    values += rng.normal(0, 1.5, shape[1:]) + rng.normal(0, herds.drift, shape).cumsum(axis=0)

    by_group = (herds.days, group[-1] + 1, len(names))
    changes = (rng.random((*by_group[:2], 1)) < 1 / 45) * rng.normal(0, herds.management, by_group)
    shared = lfilter([1], [1, -0.99], changes, axis=0) + rng.normal(0, herds.weather, by_group)
    values += shared[:, group] * rng.normal(1, 0.15, shape[1:])

    severity, episodes = _add_illness(values, herds, rng)
    ids = np.array([f"cow{number:05d}" for number in range(herds.animals)], dtype=object)
    absent = rng.random(shape[:2]) < herds.missing / 2
    absent |= lfilter(np.ones(5), [1], rng.random(shape[:2]) < herds.missing / 10, axis=0) > 0
    values[rng.random(shape) < herds.missing / 3] = np.nan
    day, animal = np.nonzero(~absent)
    labels = pd.DataFrame(
        {
            "animal_id": ids,
            "holding_id": [f"farm{g // herds.groups_per_holding:03d}" for g in group],
            "group": [f"pen{g % herds.groups_per_holding + 1}" for g in group],
        }
    )
    measures = labels.iloc[animal].reset_index(drop=True)
    measures.insert(1, "time", FIRST_DAY + pd.to_timedelta(day, "D"))
    measures[names] = (usual + unit * values[day, animal]).round(2)

    events = pd.DataFrame(episodes, columns=["animal_id", "time", "kind", "severity"])
    events = events[(events.time < herds.days) & (rng.random(len(events)) >= herds.unrecorded)]
    events = events.assign(
        animal_id=ids[events.animal_id.to_numpy(int)],
        time=FIRST_DAY + pd.to_timedelta(events.time, "D"),
    )
    return Simulation(measures, events, pd.Series(severity[day, animal]))


def _add_illness(
    values: np.ndarray, herds: Herds, rng: np.random.Generator
) -> tuple[np.ndarray, list[tuple]]:
    """Episodes rise and fade; milk follows a day behind, and the record up to two."""
    severity = np.zeros(values.shape[:2])
    episodes = []
    count = rng.poisson(herds.episodes_per_year * severity.size / 365)
    for kind in rng.choice(list(KINDS), count, p=[kind[0] for kind in KINDS.values()]):
        _, rise, fade, signature = KINDS[kind]
        animal, start = rng.integers(herds.animals), rng.integers(herds.days)
        peak = rng.lognormal(0, 0.35)
        course = peak * np.r_[np.arange(1, rise + 1) / rise, np.arange(fade - 1, 0, -1) / fade]
        effects = herds.effect * np.array(signature) * rng.normal(1, 0.25, len(signature))
        if herds.random_signs:
            effects = rng.permutation(effects) * rng.choice([-1, 1], len(effects))
        for measure, name in enumerate(list(MEASURES)[: herds.measures]):
            span = values[start + (name == "milk") :, animal, measure][: len(course)]
            span += effects[measure] * course[: len(span)]
        span = severity[start:, animal][: len(course)]
        span += course[: len(span)]
        episodes.append((animal, start + rise - 1 + rng.integers(3), kind, round(peak, 2)))
    return severity, episodes
