"""A synthetic table of the size of the paper's cattle data, for timing `study`."""

import numpy as np

from models.study.protocol import Arrays

HOLDINGS, COLUMNS, AT_RISK = 36_904, 297, 1_437


def paper_sized(holdings: int = HOLDINGS, seed: int = 0) -> Arrays:
    """Correlated flags, counts and measures, some missing as 0, with a noisy label."""
    rng = np.random.default_rng(seed)
    traits = rng.standard_normal((holdings, 12))
    loadings = rng.standard_normal((12, COLUMNS)) * (rng.random((12, COLUMNS)) < 0.2)
    values = traits @ loadings + 1.5 * rng.standard_normal((holdings, COLUMNS))
    values[:, :110] = values[:, :110] > rng.uniform(0, 3.5, 110)
    values[:, 110:170] = np.floor(np.exp(1 + 0.5 * values[:, 110:170]))
    values[:, 170:] *= rng.random((holdings, COLUMNS - 170)) > rng.uniform(0, 0.5, COLUMNS - 170)
    neglect = traits[:, 0] + 0.5 * np.abs(traits[:, 1]) + 1.2 * rng.standard_normal(holdings)
    at_risk = neglect > np.quantile(neglect, 1 - AT_RISK / HOLDINGS)
    return {
        "values": values.astype(np.float32),
        "at_risk": at_risk,
        "violation_share": 1.0 * at_risk,
    }
