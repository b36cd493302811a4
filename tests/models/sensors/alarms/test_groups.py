import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from models.sensors.alarms.groups import Groups


@given(st.integers(1, 30), st.sampled_from([0, 0.4, 1]))
def test_sums_and_medians_agree_with_pandas(animals, missing):
    rng = np.random.default_rng(animals)
    group, values = rng.integers(5, size=animals), rng.normal(size=(animals, 3)).round(1)
    values[rng.random(values.shape) < missing] = np.nan
    ours, theirs = Groups(group, (6, 3)), pd.DataFrame(values).groupby(group)
    np.testing.assert_array_equal(ours.medians(values), theirs.median().reindex(range(6)))
    sums = theirs.sum().reindex(range(6), fill_value=0)
    np.testing.assert_allclose(ours.sums(np.nan_to_num(values)), sums, atol=1e-12)
