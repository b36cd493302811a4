"""The features of this folder's queries."""

from functools import partial

from features.declaration import Feature

ON_SUSPICION = "suspicion_visits_per_year"

_history = partial(Feature, group="inspection_history", table="inspections")
_ageing = partial(_history, ages=True)
_findings = partial(_history, table="findings", zero_with="findings_per_visit")

FEATURES = (
    _ageing("visits_per_year", "number", "Past visits per year"),
    _ageing("violations_per_year", "number", "Past visits with a violation, per year"),
    # No model may use it: through a farm's reasons and totals, it would expose a complainant.
    _ageing(ON_SUSPICION, "number", "Past visits on suspicion, per year", needs=("kind",), in_model=False),
    _ageing("other_violations_per_year", "number", "Past violations with other species, per year"),
    _history("violation_share", "share", "Past visits with a violation, recent ones weighing more"),
    _history("last_visit_violation", "flag", "Violation at the last visit"),
    _ageing("days_since_visit", "days", "Days since the last visit"),
    _ageing("days_since_violation", "days", "Days since the last violation"),
    _findings("findings_per_visit", "number", "Findings per past visit"),
    _findings("grave_findings_per_visit", "number", "Substantial or severe findings per past visit", needs=("severity",)),
    _findings("findings_on_{category}", "number", "Findings per past visit: {category}"),
)
