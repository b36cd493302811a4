import numpy as np
import pandas as pd

from models.evaluation.drift import drifted


def farms(days, years):
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "death_per_year": rng.poisson(1, 1000) / (days / 365.25),
            "visits_per_year": rng.poisson(1, 1000) / years,
            "days_since_visit": rng.integers(1400, size=1000) + 365.0 * years,
            "late_share": rng.random(1000),
        }
    )


def test_a_leap_day_and_passing_time_are_no_drift():
    assert drifted(farms(1096, 6)[::-1], farms(1095, 5)) == []


def test_nor_is_it_when_holdings_swap_their_values():
    assert drifted(farms(1096, 6)[::-1].reset_index(drop=True), farms(1095, 5)) == []


def test_a_changed_unit_and_lost_values_are_drift():
    before = farms(1095, 5)
    now = before.assign(death_per_year=before["death_per_year"] * 3)
    now.loc[:300, "late_share"] = np.nan
    assert {row.label for row in drifted(now, before)} == {
        "Notifications per year: death",
        "Notifications made after the deadline",
    }
