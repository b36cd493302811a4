"""Every feature, declared once. The model, the reasons and the dictionary all read this."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from features.declaration import Feature
from registries.tables import EVENTS

PERCENTILES = (5, 25, 50, 75, 95)
CATTLE_CLASSES = {
    "cows": "cows",
    "heifers": "heifers over 1 year",
    "young_females": "females of 161 to 365 days",
    "female_calves": "female calves",
    "bulls": "males over 1 year",
    "young_males": "males of 161 to 365 days",
    "male_calves": "male calves",
}
PIG_FLOWS = {"pigs_in": "pigs arriving", "pigs_out": "pigs leaving"}

# Slots with a closed list of values, and the words that a label uses for each.
SLOTS = {
    "event": {event: event.replace("_", " ") for event in EVENTS},
    "percentile": {str(p): "median" if p == 50 else f"{p}th percentile" for p in PERCENTILES},
    "herd_class": CATTLE_CLASSES,
    "series": {"herd": "whole herd", **CATTLE_CLASSES, **PIG_FLOWS},
    "target": {"abattoirs": "to abattoirs", "farms": "to farms"},
    "breed_type": {"dairy": "dairy", "beef": "beef", "dual": "dual-purpose"},
}

# fmt: off
# ruff: noqa: E501
F = Feature
GENERAL = (
    F("canton", "region", "category", "Canton"),
    F("zone", "region", "category", "Zone"),
    F("holding_type", "structure", "category", "Holding type"),
    F("production_system", "structure", "category", "Production system"),
    F("area_ha", "structure", "number", "Farmed area (ha)"),
    F("workforce", "structure", "number", "Workforce (standard labour units)"),
    F("livestock_units", "structure", "number", "Livestock units"),
    F("units_per_worker", "structure", "number", "Livestock units per labour unit"),
    F("units_per_ha", "structure", "number", "Livestock units per hectare"),
    F("declared_head_count", "livestock", "count", "Declared animals"),
    F("declared_count_{category}", "livestock", "count", "Declared animals in category {category}", "declared_head_count"),
    F("declared_share_{category}", "livestock", "share", "Share of declared animals in category {category}", "declared_head_count"),
    F("other_species_count", "other_species", "count", "Other species kept"),
    F("also_keeps_{species}", "other_species", "count", "Other animals kept: {species}", "other_species_count"),
    F("in_bts", "bts", "flag", "In the BTS housing programme", "_programme_year"),
    F("bts_category_count", "bts", "count", "Animal categories in BTS", "_programme_year"),
    F("bts_for_{category}", "bts", "flag", "In BTS for category {category}", "_programme_year"),
    F("in_raus", "raus", "flag", "In the RAUS outdoor programme", "_programme_year"),
    F("raus_category_count", "raus", "count", "Animal categories in RAUS", "_programme_year"),
    F("raus_for_{category}", "raus", "flag", "In RAUS for category {category}", "_programme_year"),
    F("other_programme_count", "other_programmes", "count", "Other programmes joined", "_programme_year"),
    F("in_programme_{programme}", "other_programmes", "flag", "In programme {programme}", "_programme_year"),
    F("programmes_left", "trends", "count", "Programmes left since the year before", "_programme_year"),
    F("visits_per_year", "inspection_history", "number", "Past visits per year", "_inspected_years"),
    F("violations_per_year", "inspection_history", "number", "Past visits with a violation, per year", "_inspected_years"),
    F("suspicion_visits_per_year", "inspection_history", "number", "Past visits on suspicion, per year", "_inspected_years"),
    F("other_violations_per_year", "inspection_history", "number", "Past violations with other species, per year", "_inspected_years"),
    F("violation_share", "inspection_history", "share", "Past visits with a violation, recent ones weighing more"),
    F("last_visit_violation", "inspection_history", "flag", "Violation at the last visit"),
    F("days_since_visit", "inspection_history", "days", "Days since the last visit"),
    F("days_since_violation", "inspection_history", "days", "Days since the last violation"),
    F("findings_per_visit", "inspection_history", "number", "Findings per past visit"),
    F("grave_findings_per_visit", "inspection_history", "number", "Substantial or severe findings per past visit"),
    F("findings_on_{category}", "inspection_history", "number", "Findings per past visit: {category}", "findings_per_visit"),
    F("indicator_{indicator}", "indicators", "own", "Indicator {indicator}"),
)
MOVEMENTS = (
    F("suppliers", "network", "count", "Suppliers in the last 13 weeks"),
    F("buyers", "network", "count", "Buyers in the last 13 weeks"),
    F("chain_in", "network", "count", "Holdings in the incoming contact chain"),
    F("chain_out", "network", "count", "Holdings in the outgoing contact chain"),
    F("dynamics_{series}", "dynamics", "category", "Pattern over the year: {series}"),
    F("{event}_delay_p{percentile}", "notification_delay", "days", "Days to notify: {event}, {percentile}"),
    F("late_share", "notification_delay", "share", "Notifications made after the deadline"),
    F("late_share_shrunk", "shrunk_rates", "share", "Notifications made after the deadline, adjusted for herd size", retells="notification_delay"),
    F("late_share_change", "trends", "share", "Late notifications, last year minus earlier years", retells="notification_delay"),
)
CATTLE = (
    F("head_count", "herd", "count", "Cattle on the holding", "_moved_years"),
    F("animal_years", "herd", "number", "Animal-years", "_moved_years", in_model=False),
    F("mean_herd_size", "herd", "number", "Mean herd size", "_moved_years"),
    F("mean_age", "herd", "years", "Mean age in years"),
    F("count_of_{herd_class}", "herd", "count", "Head count: {herd_class}"),
    F("share_of_{herd_class}", "herd", "share", "Share of the herd: {herd_class}"),
    F("mean_age_of_{herd_class}", "herd", "years", "Mean age in years: {herd_class}"),
    F("breed_count", "breeds", "count", "Number of breeds"),
    F("{breed_type}_share", "breeds", "share", "Share of {breed_type} breeds"),
    F("real_name_share", "breeds", "share", "Animals with a real name"),
    F("{event}_per_year", "notifications", "number", "Notifications per year: {event}", "_moved_years"),
    F("{event}_heifer_share", "notifications", "share", "Share of heifers: {event}"),
    F("{event}_cow_share", "notifications", "share", "Share of cows: {event}"),
    F("{event}_age_p{percentile}", "notification_age", "days", "Age in days: {event}, {percentile}"),
    F("reason_given_share", "departure_reasons", "share", "Departures with a reason given"),
    F("left_for_{reason}", "departure_reasons", "share", "Departures with the reason {reason}", "reason_given_share"),
    F("deaths_per_100_animal_years", "deaths", "number", "Deaths per 100 animal-years"),
    F("calf_deaths_per_100_births", "deaths", "number", "Calf deaths up to day 160, per 100 births"),
    F("stillbirth_share", "deaths", "share", "Stillbirths among all births"),
    F("lost_share", "lost", "share", "Departed animals never reported again"),
    F("lost_per_year", "lost", "number", "Departed animals never reported again, per year"),
    F("abortion_tests_per_year", "abortion_tests", "number", "Abortion tests per year", "_tested_years"),
    F("abortion_tests_for_{disease}", "abortion_tests", "number", "Abortion tests per year: {disease}", "_tested_years"),
    F("abortion_positives_for_{disease}", "abortion_tests", "number", "Positive abortion tests per year: {disease}", "_tested_years"),
    F("death_rate_change", "trends", "number", "Deaths per 100 animal-years, last year minus earlier years", retells="deaths"),
    F("stillbirth_share_change", "trends", "share", "Stillbirths, last year minus earlier years", retells="deaths"),
    F("herd_size_change", "trends", "share", "Change in herd size, last year against earlier years"),
    F("death_rate_shrunk", "shrunk_rates", "number", "Deaths per 100 animal-years, adjusted for herd size", retells="deaths"),
    F("stillbirth_share_shrunk", "shrunk_rates", "share", "Stillbirths among all births, adjusted for herd size", retells="deaths"),
    F("lost_share_shrunk", "shrunk_rates", "share", "Departed animals never reported again, adjusted for herd size", retells="lost"),
)
PIGS = (
    F("pigs_in_per_year", "pig_flows", "count", "Pigs arriving per year", "_moved_years"),
    F("loads_in_per_year", "pig_flows", "number", "Loads arriving per year", "_moved_years"),
    F("pigs_out_per_year", "pig_flows", "count", "Pigs leaving per year"),
    F("loads_out_per_year", "pig_flows", "number", "Loads leaving per year"),
    F("pigs_per_load_in", "pig_flows", "number", "Pigs per arriving load"),
    F("pigs_per_load_out", "pig_flows", "number", "Pigs per leaving load"),
    F("pigs_out_per_pig_in", "pig_flows", "number", "Pigs leaving per pig arriving"),
    F("slaughter_share", "pig_flows", "share", "Leaving pigs that go to slaughter"),
    F("km_to_{target}_p{percentile}", "transport", "number", "Kilometres {target}, {percentile}"),
    F("minutes_to_{target}_p{percentile}", "transport", "number", "Minutes of transport {target}, {percentile}"),
    F("pigs_in_change", "trends", "share", "Change in pigs arriving, last year against earlier years"),
    F("pigs_out_change", "trends", "share", "Change in pigs leaving, last year against earlier years"),
)
# fmt: on
FEATURES = GENERAL + MOVEMENTS + CATTLE + PIGS

# What a visit sheet tells an inspector.
FARM_FACTS = ("area_ha", "in_bts", "in_raus")
HERD_FACTS = (
    "head_count",
    "count_of_cows",
    "count_of_heifers",
    "count_of_female_calves",
    "count_of_male_calves",
    "declared_head_count",
    "pigs_in_per_year",
    "pigs_out_per_year",
)


def _pattern(name: str) -> re.Pattern[str]:
    def slot(match: re.Match[str]) -> str:
        values = SLOTS.get(match[1])
        return f"(?P<{match[1]}>{'|'.join(values) if values else '.+'})"

    return re.compile(re.sub(r"\{(\w+)\}", slot, name), re.DOTALL)


_PATTERNS = [_pattern(feature.name) for feature in FEATURES]


@cache
def _locate(name: str) -> tuple[int, Feature]:
    for position, pattern in enumerate(_PATTERNS):
        if match := pattern.fullmatch(name):
            words = {k: SLOTS.get(k, {}).get(v, v) for k, v in match.groupdict().items()}
            return position, replace(FEATURES[position], name=name, slots=words)
    raise KeyError(f"no feature is declared as {name}")


def describe(name: str) -> Feature:
    """The declaration of one column, with its slots filled."""
    return _locate(name)[1]


def in_order(columns: Iterable[str]) -> list[str]:
    """The features among `columns`, as declared. Working columns start with an underscore."""
    names = (name for name in columns if not name.startswith("_"))
    return sorted(names, key=lambda name: (_locate(name)[0], name))
