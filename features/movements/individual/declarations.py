"""The features of this folder's queries, and of its census."""

from functools import partial

from features.declaration import MOVEMENTS, Feature

_moved = partial(Feature, table=MOVEMENTS)
_herd = partial(_moved, group="herd", zero_if_covered=True)
_by_sex = partial(_moved, needs=("animals.sex",))
_breeds = partial(_moved, group="breeds")
_reasons = partial(_moved, group="departure_reasons", needs=("reason",), zero_with="reason_given_share")
_trend = partial(_moved, group="trends", derives_from=("deaths",))
_shrunk = partial(_moved, group="shrunk_rates", derives_from=("deaths",))

HERD = (
    _herd("head_count", "count", "Animals on the holding"),
    _herd("animal_years", "number", "Animal-years", in_model=False, ages=True),
    _herd("mean_herd_size", "number", "Mean herd size"),
    _moved("mean_age", "years", "Mean age in years", "herd"),
    _by_sex("count_of_{herd_class}", "count", "Head count: {herd_class}", "herd"),
    _by_sex("share_of_{herd_class}", "share", "Share of the herd: {herd_class}", "herd"),
    _by_sex("mean_age_of_{herd_class}", "years", "Mean age in years: {herd_class}", "herd"),
    _breeds("breed_count", "count", "Number of breeds", needs=("animals.breed",)),
    _breeds("{breed_type}_share", "share", "Share of {breed_type} breeds", needs=("animals.breed_type",)),
    _breeds("real_name_share", "share", "Animals with a real name", needs=("animals.name",)),
    _moved("{event}_per_year", "number", "Notifications per year: {event}", "notifications", zero_if_covered=True),
    _by_sex("{event}_heifer_share", "share", "Share of heifers: {event}", "notifications"),
    _by_sex("{event}_cow_share", "share", "Share of cows: {event}", "notifications"),
    _moved("{event}_age_p{percentile}", "days", "Age in days: {event}, {percentile}", "notification_age"),
    _reasons("reason_given_share", "share", "Departures with a reason given"),
    _reasons("left_for_{reason}", "share", "Departures with the reason {reason}"),
    _moved("deaths_per_100_animal_years", "number", "Deaths per 100 animal-years", "deaths"),
    _moved("calf_deaths_per_100_births", "number", "Calf deaths up to day 160, per 100 births", "deaths"),
    _moved("stillbirth_share", "share", "Stillbirths among all births", "deaths"),
    _moved("lost_share", "share", "Departed animals never reported again", "lost"),
    _moved("lost_per_year", "number", "Departed animals never reported again, per year", "lost"),
)
TRENDS = (
    _trend("death_rate_change", "number", "Deaths per 100 animal-years, last year minus earlier years"),
    _trend("stillbirth_share_change", "share", "Stillbirths, last year minus earlier years"),
    _trend("herd_size_change", "share", "Change in herd size, last year against earlier years", derives_from=("herd",)),
    _shrunk("death_rate_shrunk", "number", "Deaths per 100 animal-years, adjusted for herd size"),
    _shrunk("stillbirth_share_shrunk", "share", "Stillbirths among all births, adjusted for herd size"),
    _shrunk("lost_share_shrunk", "share", "Departed animals never reported again, adjusted for herd size", derives_from=("lost",)),
)
IN_GENERAL_WORDS = (
    _by_sex("{event}_adult_female_share", "share", "Share of adult females: {event}", "notifications"),
    _moved("suckling_deaths_per_100_births", "number", "Deaths at suckling age, per 100 births", "deaths"),
)
