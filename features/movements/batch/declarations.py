"""The features of this folder's queries."""

from functools import partial

from features.declaration import MOVEMENTS, Feature

_flow = partial(Feature, group="pig_flows", table=MOVEMENTS)
_journey = partial(_flow, group="transport")
_slaughter = partial(_journey, needs=("holdings.holding_type",))
_trend = partial(_flow, group="trends", derives_from=("pig_flows",))

FEATURES = (
    _flow("pigs_in_per_year", "count", "Pigs arriving per year", zero_if_covered=True),
    _flow("loads_in_per_year", "number", "Loads arriving per year", zero_if_covered=True),
    _flow("pigs_out_per_year", "count", "Pigs leaving per year"),
    _flow("loads_out_per_year", "number", "Loads leaving per year"),
    _flow("pigs_per_load_in", "number", "Pigs per arriving load"),
    _flow("pigs_per_load_out", "number", "Pigs per leaving load"),
    _flow("pigs_out_per_pig_in", "number", "Pigs leaving per pig arriving"),
    _slaughter("slaughter_share", "share", "Leaving animals that go to slaughter", group="pig_flows"),
    _slaughter("km_to_abattoirs_p{percentile}", "number", "Kilometres to abattoirs, {percentile}"),
    _journey("km_to_farms_p{percentile}", "number", "Kilometres to farms, {percentile}"),
    _slaughter("minutes_to_abattoirs_p{percentile}", "number", "Minutes of transport to abattoirs, {percentile}"),
    _journey("minutes_to_farms_p{percentile}", "number", "Minutes of transport to farms, {percentile}"),
    _trend("pigs_in_change", "share", "Change in pigs arriving, last year against earlier years"),
    _trend("pigs_out_change", "share", "Change in pigs leaving, last year against earlier years"),
)
IN_GENERAL_WORDS = (
    _flow("animals_in_per_year", "count", "Animals arriving per year", zero_if_covered=True),
    _flow("animals_out_per_year", "count", "Animals leaving per year"),
    _flow("animals_per_load_in", "number", "Animals per arriving load"),
    _flow("animals_per_load_out", "number", "Animals per leaving load"),
    _flow("animals_out_per_animal_in", "number", "Animals leaving per animal arriving"),
    _trend("animals_in_change", "share", "Change in animals arriving, last year against earlier years"),
    _trend("animals_out_change", "share", "Change in animals leaving, last year against earlier years"),
)
