"""Which features an absent input column drops."""

import re

from registries.extracts.loading import Extracts

# (table, column) -> the features that cannot be had without it. An absent table is never queried.
_NEEDED_BY = {
    ("holdings", "zone"): "zone",
    ("holdings", "holding_type"): "holding_type|slaughter_share|(km|minutes)_to_abattoirs.*",
    ("farm_structure", "area_ha"): "area_ha|units_per_ha",
    ("farm_structure", "workforce"): "workforce|units_per_worker",
    ("farm_structure", "livestock_units"): "livestock_units|units_per_.*",
    ("farm_structure", "production_system"): "production_system",
    ("programmes", "category"): "(bts|raus)_category_count",
    ("findings", "severity"): "grave_findings_per_visit",
    ("inspections", "kind"): "suspicion_visits_per_year",
    ("animals", "sex"): r"(count|share|mean_age)_of_.*|\w+_(heifer|cow)_share"
    "|dynamics_(?!herd|pigs_).*",
    ("animals", "breed"): "breed_count",
    ("animals", "name"): "real_name_share",
    ("cattle_events", "reason"): "reason_given_share",
}


def unavailable(extracts: Extracts, species: str) -> re.Pattern[str]:
    """Matches the names of the features whose input is absent."""
    patterns = [names for column, names in _NEEDED_BY.items() if not extracts.has(*column)]
    if not extracts.has("animals", "breed") and not extracts.has("animals", "breed_type"):
        patterns.append("(dairy|beef|dual)_share")
    if not extracts.has("pig_transports" if species == "pigs" else "cattle_events", "notified_on"):
        patterns.append(r"\w+_delay_p\d+|_?late_share.*")
    return re.compile("(?!indicator_)(" + "|".join(patterns) + ")")
