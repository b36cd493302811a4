"""What a plan asks for, what it should find, and what earlier plans did find."""

import numpy as np
import pandas as pd

from models.evaluation.metrics import difference_of, proportion
from models.planning.visits import PlanBasis
from models.settings import GROUNDS

_LEAST_VISITS = 10


def summarise_plan(plan: pd.DataFrame, farms: pd.DataFrame, basis: PlanBasis) -> list[dict]:
    """One row per canton. `farms` is from `candidates`.

    Without the index, the same owed visits are made and the others fall on average holdings.
    Holdings ranked by a rule have no risk, and count in neither expectation.
    """
    owed = farms.index.isin(basis.owed.index)
    missed = farms[owed & ~farms.index.isin(plan["holding_id"])]
    average = farms[~owed].groupby("canton")["risk"].mean()
    rows = []
    for canton, holdings in farms["canton"].value_counts().sort_index().items():
        visits = plan[plan["canton"] == canton]
        risk = farms["risk"].reindex(visits["holding_id"]).to_numpy()
        chosen = visits["ground"].isin(["risk", "random"]).to_numpy() & ~np.isnan(risk)
        rows.append(
            {
                "canton": canton,
                "holdings": int(holdings),
                "capacity": int(basis.capacity[canton]),
                "visits": len(visits),
                **{ground: int((visits["ground"] == ground).sum()) for ground in GROUNDS},
                "completed": int(visits["completed_on"].notna().sum()),
                "unannounced": int((~visits["announced"]).sum()),
                "shortfall": int((missed["canton"] == canton).sum()),
                "with_risk": int((~np.isnan(risk)).sum()),
                "expected": float(np.nansum(risk)),
                "expected_without": float(
                    np.nansum(np.where(chosen, average.get(canton, 0), risk))
                ),
            }
        )
    return rows


def outcomes_by_ground(ledger: pd.DataFrame) -> dict:
    """Violations found on each ground, pooled over plan years, and `risk` against `random`."""
    made = ledger.dropna(subset="completed_on")
    ledger = ledger[ledger["plan_from"].isin(made["plan_from"])]  # plans that have begun
    rows: dict[str, dict] = {
        ground: {
            "ground": ground,
            "planned": int((ledger["ground"] == ground).sum()),
            "made": len(visits),
            "violations": int(visits["violation"].sum()),
            "found": proportion(visits["violation"]),
        }
        for ground in GROUNDS
        if len(visits := made[made["ground"] == ground])
    }
    difference = None
    if all(rows.get(ground, {}).get("made", 0) >= _LEAST_VISITS for ground in ("risk", "random")):
        difference = difference_of(rows["risk"]["found"], rows["random"]["found"])
    years = sorted(str(day.date()) for day in made["plan_from"].unique())
    return {"grounds": list(rows.values()), "difference": difference, "years": years}


def picked_again(ledger: pd.DataFrame) -> list[dict]:
    """Holdings with a `risk` visit in this plan and in an earlier one."""
    picks = ledger[ledger["ground"] == "risk"]
    current = picks.loc[picks["plan_from"] == ledger["plan_from"].max(), "holding_id"]
    counts = picks[picks["holding_id"].isin(current)].groupby(
        ["holding_id", "canton"], as_index=False
    )
    table = counts.agg(
        plans=("ground", "size"), made=("completed_on", "count"), violations=("violation", "sum")
    )
    return (
        table[table["plans"] > 1]
        .sort_values("plans", ascending=False, kind="stable")
        .to_dict("records")
    )
