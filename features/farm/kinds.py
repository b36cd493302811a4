"""The kinds of farm that the audit and the study compare."""

import pandas as pd

IN_PROGRAMME, IN_NEITHER = "in BTS or RAUS", "in neither"


def programme_membership(features: pd.DataFrame) -> pd.Series:
    """Missing where the programmes are not known."""
    joined = features.filter(items=["in_bts", "in_raus"]).max(axis=1)
    return joined.map({1: IN_PROGRAMME, 0: IN_NEITHER})


def has_dairy_cows(features: pd.DataFrame) -> pd.Series:
    """By the declared dairy cows, else by the herd's breeds. Missing if neither is given."""
    dairy = pd.Series(pd.NA, features.index, "boolean")
    if "dairy_share" in features and "count_of_cows" in features:
        dairy[:] = (features["dairy_share"] >= 0.5) & (features["count_of_cows"] > 0)
    if "declared_count_A1" in features:
        declared = features["declared_count_A1"]
        dairy = dairy.mask(declared.notna(), declared > 0)
    return dairy
