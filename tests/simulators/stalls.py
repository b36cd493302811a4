"""A synthetic herd with a known lying pattern."""

import numpy as np
import pandas as pd

from tests.simulators.herds import FIRST_DAY


def simulate_crowded_stalls(animals: int = 60, days: int = 60, seed: int = 0) -> pd.DataFrame:
    """Mature cows graze when it is dry; in rain they take the stalls and the heifers stand."""
    rng = np.random.default_rng(seed)
    heifer, rain = rng.random(animals) < 0.4, rng.random(days) < 0.3
    animal, day = np.indices((animals, days)).reshape(2, -1)
    lying = np.where(heifer[animal] == rain[day], 0.35, 0.55) + rng.normal(0, 0.06, len(day))
    return pd.DataFrame(
        {
            "animal_id": [f"cow{number:05d}" for number in animal],
            "time": FIRST_DAY + pd.to_timedelta(day, "D"),
            "lying": lying.round(3),
            "parity": np.where(heifer[animal], "heifer", "mature"),
            "weather": np.where(rain[day], "rain", "dry"),
        }
    )
