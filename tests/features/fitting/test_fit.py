from datetime import date

import numpy as np
import pandas as pd

from features.fitting.patterns import assign_patterns, fit_patterns
from features.fitting.peers import fit_prior, peer_groups, shrink, size_bands
from features.movements.series import year_profile
from features.window import Window
from registries.species import CATTLE


def test_peer_groups_have_twenty_farms_or_do_not_exist():
    bands = size_bands(pd.Series([5] * 3 + [20] * 20 + [30] * 20 + [200] * 2 + [20] * 4), CATTLE)
    types = pd.Series(["all_year"] * 45 + ["dealer"] * 4)
    assert peer_groups(types, bands).tolist() == [0] * 23 + [1] * 22 + [-1] * 4


def test_small_herds_are_shrunk_more():
    rng = np.random.default_rng(0)
    exposure = np.r_[2, 200, np.full(200, 50)]
    cases = np.r_[1, 100, rng.poisson(50 * rng.gamma(4, 0.01, 200))]
    counts, peers = np.column_stack([cases, exposure]), pd.Series(["alike"] * 202)
    small, large = shrink(counts, peers, fit_prior(counts, peers))[:2]
    assert 0.04 < small < 0.15 < 0.4 < large < 0.5


def test_a_pattern_means_the_same_in_any_month():
    def profiles(as_of):
        month = (np.arange(-37, 0) + as_of.month - 1) % 12  # of each month's end, from 0
        summer = np.where((month >= 5) & (month <= 7), 10, 40)
        counts = np.array(
            [summer, np.full(37, 30), np.r_[np.zeros(24), np.arange(13)], np.zeros(37)]
        )
        return year_profile(counts, Window(as_of, date.min, date.min, 3))

    patterns = fit_patterns(profiles(date(2024, 1, 1)), 0)
    for as_of in (date(2024, 1, 1), date(2024, 8, 1)):
        names = assign_patterns(profiles(as_of), patterns).tolist()
        assert names == ["summer dip", "steady", "growing", "none"]
