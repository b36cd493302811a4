"""The paper's encoding of one species: one-hot categories, and missing values as 0."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from features.declaration import GROUPS
from features.farm.kinds import has_dairy_cows, programme_membership
from features.paper import PaperDataset
from models.study.protocol import Arrays
from registries.errors import UserError

MOST_COLUMNS = 3000


@dataclass(frozen=True)
class Dataset:
    """Holdings are row numbers here: no identifier goes any further."""

    arrays: Arrays  # what a repeat needs
    columns: pd.DataFrame  # `label` and `group` of each column
    kinds: pd.DataFrame  # ways to sort the holdings into kinds, one text column each


def encode(paper: PaperDataset) -> Dataset:
    columns, values = [], []
    for feature in paper.features:
        column, group = paper.frame[feature.name], GROUPS[feature.group].label
        if feature.unit != "category":
            columns.append((feature.text, group))
            values.append(column.to_numpy(np.float32, na_value=0))
            continue
        codes, categories = pd.factorize(column, sort=True)
        if len(columns) + len(categories) > MOST_COLUMNS:
            raise UserError(
                f"{feature.name} has {len(categories):,} values, and study takes at most "
                f"{MOST_COLUMNS:,} columns. Merge them, or add {feature.group!r} to groups_off."
            )
        columns += [(f"{feature.text}: {category}", group) for category in categories]
        values += [codes == code for code in range(len(categories))]
    table = np.array(values, np.float32).reshape(len(values), len(paper.frame)).T
    arrays = {
        "values": np.ascontiguousarray(np.nan_to_num(table, posinf=0, neginf=0)),
        "at_risk": paper.at_risk.to_numpy(bool),
        "violation_share": paper.violation_share.to_numpy(float),
    }
    return Dataset(arrays, pd.DataFrame(columns, columns=["label", "group"]), _kinds(paper.frame))


def _kinds(frame: pd.DataFrame) -> pd.DataFrame:
    frame, kinds = frame.reset_index(drop=True), {}
    joined, dairy = programme_membership(frame), has_dairy_cows(frame)
    if dairy.notna().any():
        joined = dairy.fillna(False).map({True: "dairy, ", False: "not dairy, "}) + joined.astype(
            "str"
        )
    if joined.notna().any():
        kinds["Programmes"] = joined
    if "holding_type" in frame:
        kinds["Holding type"] = frame["holding_type"]
    if size := next((name for name in ("declared_head_count", "head_count") if name in frame), ""):
        third = np.ceil(3 * frame[size].rank(pct=True))
        kinds["Herd size"] = third.map({1: "smallest third", 2: "middle third", 3: "largest third"})
    if "canton" in frame:
        kinds["Canton"] = frame["canton"]
    return pd.DataFrame(kinds, frame.index).astype("str").fillna("unknown")
