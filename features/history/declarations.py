"""The features of this folder."""

from functools import partial

from features.declaration import MOVEMENTS, Feature

HALF_LIVES = {"short": 0.5, "medium": 1.5, "long": 5.0}  # in years
NEIGHBOURS = 30
SHARED_SCORE = "other_species_score"

_record = partial(Feature, group="inspection_history", table="inspections", ages=True)
_around = partial(Feature, group="surroundings", table="inspections", ages=True)
_mean = partial(Feature, unit="own", group="indicators", table="indicators", ages=True)

FEATURES = (
    _record("violation_rate", "share", "Rate of violations, allowing for the number and age of visits", in_model=False),
    _record("record_short", "number", "Violations of the last months (1 is usual)"),
    _record("record_medium", "number", "Violations of the last years (1 is usual)"),
    _record("record_long", "number", "Violations over many years (1 is usual)"),
    _record("record_other_species", "number", "Violations with other species (1 is usual)"),
    _record("recent_findings", "number", "Findings per visit, recent ones weighing more", table="findings"),
    _around("neighbours_record", "number", "Violations at the 30 nearest farms (1 is usual)"),
    _around("partners_record", "number", "Violations at trading partners (1 is usual)", table=MOVEMENTS, derives_from=("network",)),
    _mean("mean_short_{indicator}", label="Indicator {indicator}, mean of the last months"),
    _mean("mean_medium_{indicator}", label="Indicator {indicator}, mean of the last years"),
    _mean("mean_long_{indicator}", label="Indicator {indicator}, mean over many years"),
    # Not measured: the index of the species with most violations gives it to the others.
    Feature(SHARED_SCORE, "number", "Score of the keeper's other species (50 is usual)", "shared_score", "inspections", ages=True),
)
