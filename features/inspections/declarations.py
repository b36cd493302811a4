"""The features of this folder's queries."""

from functools import partial

from features.declaration import Feature

_history = partial(Feature, group="inspection_history", table="inspections")
_per_year = partial(_history, zero_if_covered=True)
_findings = partial(_history, table="findings", zero_with="findings_per_visit")

FEATURES = (
    _per_year("visits_per_year", "number", "Past visits per year"),
    _per_year("violations_per_year", "number", "Past visits with a violation, per year"),
    _per_year("suspicion_visits_per_year", "number", "Past visits on suspicion, per year", needs=("kind",)),
    _per_year("other_violations_per_year", "number", "Past violations with other species, per year"),
    _history("violation_share", "share", "Past visits with a violation, recent ones weighing more"),
    _history("last_visit_violation", "flag", "Violation at the last visit"),
    _history("days_since_visit", "days", "Days since the last visit"),
    _history("days_since_violation", "days", "Days since the last violation"),
    _findings("findings_per_visit", "number", "Findings per past visit"),
    _findings("grave_findings_per_visit", "number", "Substantial or severe findings per past visit", needs=("severity",)),
    _findings("findings_on_{category}", "number", "Findings per past visit: {category}"),
)
