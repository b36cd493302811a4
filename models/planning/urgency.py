"""One order for the holdings of all species."""

import numpy as np
import pandas as pd


def candidates(scores: pd.DataFrame) -> pd.DataFrame:
    """One row per holding, most urgent first, with the species that makes it so.

    A species ranked by a rule has no risk. It borrows the risk at the same place in the canton's
    other lists, ties at their middle, so that its many tied holdings do not crowd out the rest.
    A list that did worse than chance `chooses` nobody. `risk` is added up over a holding's species.
    """
    lists = scores.groupby(["canton", "species"])["score"]
    size = lists.transform("size")
    urgency = (lists.rank() - 0.5) / size
    for _, risk in scores.groupby("canton")["risk"]:
        if risk.notna().any():
            borrowing = risk.index[risk.isna()]
            urgency[borrowing] = np.nanquantile(risk, urgency[borrowing])
    urgency = scores["risk"].fillna(urgency)
    chooses = scores["standing"] != "worse"
    order = np.lexsort((scores["species"], scores["canton_rank"] / size, -urgency, ~chooses))
    best = (
        scores[["holding_id", "canton", "species"]]
        .assign(chooses=chooses)
        .iloc[order]
        .drop_duplicates("holding_id")
        .set_index("holding_id")
    )
    risk = scores.groupby("holding_id")["risk"].sum(min_count=1)
    return best.assign(risk=risk)
