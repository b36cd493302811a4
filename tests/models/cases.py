"""Examples that come from no extracts."""

import numpy as np
import pandas as pd


def one_visit_each(found: np.ndarray) -> pd.DataFrame:
    """For a plain table of cases: routine visits of one year, all alike."""
    alike = {"weight": 1.0, "strictness": 0.0, "as_of": 0, "unbiased": True}
    return pd.DataFrame({"row": np.arange(len(found)), "violation": found, **alike})
