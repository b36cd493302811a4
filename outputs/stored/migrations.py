"""Each function brings a description from one format version to the next, in place.

They spell out the old names, which must not follow later changes of the code.
"""

from typing import Any

Json = dict[str, Any]


def model_2(model: Json) -> None:
    """Models, 1 to 2: there was only the forest, and the rule of past violations was not shrunk."""
    features = {
        "previous_violation": "violation_share",
        "longest_unvisited": "days_since_visit",
        "no_programme": "in_raus",
    }
    _nest_evidence(model)
    for species in model["species"].values():
        species |= {"forest_weight": None, "teacher": None, "focus": {}}
        species["rule_feature"] = features.get(species["ranker"])


def _nest_evidence(model: Json) -> None:
    """A figure and its interval were three keys, and a missing one was null."""
    metrics = "auc", "average_precision", "lift_at_10", "lift_at_capacity"
    scopes = {"overall": "", "within_cantons": "_within_cantons"}

    def number(value: float | None) -> float | str:
        return "NaN" if value is None else value

    def estimate(row: Json, name: str) -> Json:
        ends = {"value": "", "low": "_low", "high": "_high"}
        return {key: number(row[name + end]) for key, end in ends.items()}

    def performance(row: Json) -> Json:
        skills = {key: {m: estimate(row, m + end) for m in metrics} for key, end in scopes.items()}
        return row | skills | {"mean_risk": number(row["mean_risk"])}

    def grouped(rows: list[Json], key: str) -> Json:
        groups = dict.fromkeys(row[key] for row in rows)
        return {group: [performance(r) for r in rows if r[key] == group] for group in groups}

    for species in model["species"].values():
        old = species["evidence"]
        margin = {
            key: estimate(old["margin"], "auc" + e) for key, e in scopes.items() if old["margin"]
        }
        species["evidence"] |= {
            "margin": margin or None,
            "yearly": grouped(old["yearly"], "as_of"),
            "pooled": [performance(row) for row in old["pooled"]],
            "by_canton": grouped(old["by_canton"], "canton"),
            "calibration": [b | {"found": estimate(b, "found")} for b in old["calibration"]],
        }


def add_ledger_facts(manifest: Json) -> None:
    """Runs, 1 to 2. `run_format_1.py` makes the ledger itself from the run's tables."""
    manifest |= {
        "capacity_asked": manifest["settings"]["plan"]["capacity"],
        "ledger_from": manifest["plan_from"],
        "records_from": {},
        "outside_visits": 0,
    }
