"""Synthetic cows with an accelerometer on the flank, for tests and benchmarks.

Nothing here is fitted to real cattle. The classes are the flank paper's, and they overlap on
purpose: animals, bouts and mountings differ, and activity comes in bursts.
"""

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.spatial.transform import Rotation

POSTURES = ("standing", "lying_left", "lying_right")
BEHAVIOURS = ("feeding", "moving", "resting", "ruminating", "standing_still")
_ROLL_DEGREES = np.array([0.0, 24.0, -45.0])  # by posture; the left side is close to standing
# By behaviour, in the order above. Accelerations are in g.
_BOUT_SECONDS = np.array([240, 35, 420, 480, 70])
_CHOICE = np.array([[0.22, 0.37, 0, 0.03, 0.38], [0, 0, 0.55, 0.45, 0]])  # up, down
_RHYTHM_HZ = np.array([1.3, 0.8, 0.5, 1.05, 0.5])
_RHYTHM_SIZE = np.array([0.014, 0.04, 0.0, 0.009, 0.0])
_RHYTHM_SHARE = np.array([0.7, 0.65, 0.0, 0.88, 0.0])
_SWAY = np.array([0.022, 0.032, 0.005, 0.006, 0.015])


def simulate_accelerations(
    animals: int = 12, hours: float = 2.3, rate: float = 5.0, seed: int = 0, lying: float = 1.0
) -> pd.DataFrame:
    """Labelled recordings in g from midnight on. `lying` stretches the spells spent lying."""
    samples = round(hours * 3600 * rate)
    time = pd.Timestamp("2025-05-01") + pd.to_timedelta(
        np.round(np.arange(samples) * 1e6 / rate).astype(np.int64), unit="us"
    )
    herd = []
    for animal in range(animals):
        rng = np.random.default_rng([seed, animal])
        bouts = _bouts(rng, samples / rate, lying)
        bout = np.searchsorted(bouts[:, 2].cumsum(), np.arange(samples) / rate)
        posture, behaviour = bouts[:, :2].astype(int).T
        x, y, z = _signal(rng, posture, behaviour, bout, rate).round(3).T
        columns = {"animal_id": f"cow{animal + 1:03}", "time": time, "x": x, "y": y, "z": z}
        columns["behaviour"] = pd.Categorical.from_codes(behaviour[bout], BEHAVIOURS)
        columns["posture"] = pd.Categorical.from_codes(posture[bout], POSTURES)
        herd.append(pd.DataFrame(columns))
    return pd.concat(herd, ignore_index=True)


def _bouts(rng: np.random.Generator, seconds: float, lying: float) -> np.ndarray:
    """Rows of posture, behaviour and seconds: spells up and down in turn, filled with bouts."""
    rows, down = [], int(rng.integers(2))
    while seconds >= 0:
        posture = down * rng.integers(1, 3)
        spell = rng.gamma(4, 400) * (0.8 * lying if down else 1)
        while spell > 0:
            behaviour = rng.choice(len(BEHAVIOURS), p=_CHOICE[down])
            length = 4 + rng.gamma(1.5, _BOUT_SECONDS[behaviour] / 1.5)
            rows.append((posture, behaviour, length))
            spell, seconds = spell - length, seconds - length
        down = 1 - down
    return np.array(rows)


def _signal(
    rng: np.random.Generator,
    posture: np.ndarray,
    behaviour: np.ndarray,
    bout: np.ndarray,
    rate: float,
) -> np.ndarray:
    """Gravity, a rhythm, sway, breathing and twitches, seen by a sensor that is not straight."""

    def drift(seconds: float, columns: int = 1) -> np.ndarray:
        keep = np.exp(-1 / (seconds * rate))
        shocks = rng.standard_normal((columns, len(bout)))
        shocks[:, 1:] *= np.sqrt(1 - keep**2)
        return lfilter([1], [1, -keep], shocks).T

    def varied(usual: np.ndarray, by_animal: float, by_bout: float) -> np.ndarray:
        own = usual * rng.lognormal(0, by_animal, len(usual))
        return (own[behaviour] * rng.lognormal(0, by_bout, len(behaviour)))[bout, None]

    roll = np.radians(_ROLL_DEGREES[posture] + rng.normal(0, 2 + 3 * (posture > 0)))[bout, None]
    roll = roll + 0.02 * drift(60)
    pitch = 0.03 * drift(30) + 0.04 * (behaviour[bout, None] == BEHAVIOURS.index("feeding"))
    gravity = np.hstack([np.cos(roll) * np.cos(pitch), np.sin(pitch), np.sin(roll) * np.cos(pitch)])

    phase = 2 * np.pi / rate * np.cumsum(varied(_RHYTHM_HZ, 0.08, 0.05) * (1 + 0.08 * drift(2)))
    wave = np.column_stack([0.6 * np.sin(2 * phase), np.sin(phase), 0.7 * np.cos(phase)])
    share = _RHYTHM_SHARE[behaviour][bout, None]
    active = 1 / (1 + np.exp(-1.7 * drift(5))) < share
    rhythm = varied(_RHYTHM_SIZE, 0.2, 0.25) * active * wave
    sway = varied(_SWAY, 0.15, 0.25) * np.exp(0.4 * drift(6)) * drift(0.4, 3)
    breath = np.sin(2 * np.pi / rate * np.cumsum(rng.uniform(0.4, 0.6) * (1 + 0.1 * drift(20))))
    twitch = 0.05 * (drift(2) > 2.2) * drift(0.15, 3)
    body = rhythm + sway + twitch + np.outer(breath, [0.002, 0.001, 0.006])

    mounting = Rotation.from_rotvec(rng.normal(0, 7, 3), degrees=True).as_matrix()
    sensed = (gravity + rng.lognormal(0, 0.15) * body) @ mounting
    return sensed + rng.normal(0, 0.015, 3) + rng.normal(0, 0.005, sensed.shape)
