"""A reason as a sentence, such as "Reports departures late: up to 47 days, against 7 on …"."""

import numpy as np
import pandas as pd

from features.catalogue import FEATURES, describe
from outputs.locale.translator import Translator

VALUE, PEERS = "\ue000", "\ue001"  # stand for the figures in a pattern, as braces could not
_FAMILIES = {feature.label: feature.name for feature in FEATURES}


def worded(reasons: pd.DataFrame, _: Translator) -> pd.DataFrame:
    """With `topic`, and a `pattern` that takes the texts `own` and `peers`."""
    names = reasons["feature"].unique()
    units = reasons["feature"].map({name: describe(name).unit for name in names})
    own, peers = (_figures(reasons[name], units, _) for name in ("value", "peer_value"))
    days = own[units == "days"]
    own.update(days.map({text: _in_days(text, _) for text in days.dropna().unique()}).astype("str"))
    peers = _.terms(reasons["peer_category"]).fillna(peers)
    above = reasons["value"] > reasons["peer_value"]
    above = above.where(peers.notna(), reasons["contribution"] > 0)
    cases = pd.DataFrame(
        {
            "name": reasons["feature"],
            "above": above.where(units != "flag", reasons["value"] > 0),
            "known": reasons["value"].notna() | reasons["category"].notna(),
            "compared": peers.notna(),
            "differs": reasons["value"] != reasons["peer_value"],
        }
    )
    distinct = cases.drop_duplicates()
    patterns = distinct.assign(pattern=[_pattern(_, *case) for case in distinct.to_numpy()])
    return reasons.assign(
        topic=reasons["feature"].map({n: _.group(describe(n).topic) for n in names}).astype("str"),
        pattern=cases.merge(patterns, how="left")["pattern"].astype("str").array,
        own=_.terms(reasons["category"]).fillna(own).fillna(""),
        peers=peers.fillna(""),
    )


def _figures(values: pd.Series, units: pd.Series, _: Translator) -> pd.Series:
    whole = (units == "days") & (values.abs() >= 10)
    return _.values(values.mask(whole, values.round()), units).where(values.notna())


def _in_days(figure: str, _: Translator) -> str:
    count = {"0": 0, "1": 1}.get(figure, 2)
    return _.plural("{days} day", "{days} days", count, days=figure)


def between_two(name: str, one: float | str, other: float | str, _: Translator) -> str | None:
    """One farm's fact against another's, or None if they look alike."""
    unit = describe(name).unit
    own, theirs = (_.term(v) if isinstance(v, str) else _.value(v, unit) for v in (one, other))
    if own == theirs:
        return None
    numbers = not isinstance(one, str) and not isinstance(other, str)
    above = bool(numbers and float(one) > (0 if unit == "flag" or pd.isna(other) else float(other)))
    fact = _pattern(_, name, above, pd.notna(one), compared=False, differs=True)
    fact = fact.replace(VALUE, _in_days(own, _) if unit == "days" else own)
    return fact if unit == "flag" else _("{one}, against {other}", one=fact, other=theirs)


def sentences(reasons: pd.DataFrame) -> pd.Series:
    """Of reasons that are `worded`."""
    parts = zip(*(reasons[name].tolist() for name in ("pattern", "own", "peers")), strict=True)
    texts = [pattern.replace(PEERS, peers).replace(VALUE, own) for pattern, own, peers in parts]
    return pd.Series(np.array(texts, object), reasons.index, "str")


def _pattern(
    _: Translator, name: str, above: bool, known: bool, compared: bool, differs: bool
) -> str:
    feature = describe(name)
    family, label = _FAMILIES[feature.label], _.feature(name)
    if not known:
        none = {
            "days_since_violation": _("No violation on record"),
            "days_since_visit": _("No past visit on record"),
        }
        return none.get(name, f"{label}: {_('not known')}")
    if feature.unit == "flag":
        fact = _yes_or_no(family, feature.slots, _).get(above, f"{label}: {VALUE}")
        return _("{fact}, unlike most similar farms", fact=fact) if compared and differs else fact
    fact = _in_plain_words(family, feature.slots, above, _) or f"{label}: {VALUE}"
    return (
        _("{fact}, against {peers} on similar farms", fact=fact, peers=PEERS) if compared else fact
    )


def _yes_or_no(family: str, slots: dict[str, str], _: Translator) -> dict[bool, str]:
    words = {slot: _.term(word) for slot, word in slots.items()}
    programmes = {
        "in_bts": _("the BTS housing programme"),
        "in_raus": _("the RAUS outdoor programme"),
        "bts_for_{category}": _("BTS for category {category}"),
        "raus_for_{category}": _("RAUS for category {category}"),
        "in_programme_{programme}": _("the programme {programme}"),
    }
    if family in programmes:
        programme = programmes[family].format(**words)
        return {
            True: _("Takes part in {programme}", programme=programme),
            False: _("Does not take part in {programme}", programme=programme),
        }
    if family == "last_visit_violation":
        return {True: _("The last visit found a violation"), False: _("The last visit found none")}
    return {}


def _in_plain_words(family: str, slots: dict[str, str], above: bool, _: Translator) -> str | None:
    """For the features whose labels are a statistician's. The first wording is for a high value."""
    late = _("Often reports late: {value} of its notifications")
    prompt = _("Seldom reports late: {value} of its notifications")
    deaths = (
        _("Many animals die: {value} a year for every 100 kept"),
        _("Few animals die: {value} a year for every 100 kept"),
    )
    stillborn = _("Many stillbirths: {value} of births"), _("Few stillbirths: {value} of births")
    lost = (_("Animals that left and were never reported again: {value}"),) * 2
    wordings = {
        "{event}_delay_p{percentile}": (
            _("Reports {events} late: {extent}"),
            _("Reports {events} promptly: {extent}"),
        ),
        "{event}_age_p{percentile}": (
            _("Animals are old at {events}: {extent}"),
            _("Animals are young at {events}: {extent}"),
        ),
        "km_to_abattoirs_p{percentile}": (_("Transports to slaughter go {extent} km"),) * 2,
        "km_to_farms_p{percentile}": (_("Transports to other farms go {extent} km"),) * 2,
        "minutes_to_abattoirs_p{percentile}": (_("Transports to slaughter take {extent} minutes"),)
        * 2,
        "minutes_to_farms_p{percentile}": (_("Transports to other farms take {extent} minutes"),)
        * 2,
        "{event}_per_year": (
            _("Reports many {events}: {value} a year"),
            _("Reports few {events}: {value} a year"),
        ),
        "late_share": (late, prompt),
        "late_share_shrunk": (late, prompt),
        "deaths_per_100_animal_years": deaths,
        "death_rate_shrunk": deaths,
        "calf_deaths_per_100_births": (
            _("Many calves die: {value} for every 100 born"),
            _("Few calves die: {value} for every 100 born"),
        ),
        "suckling_deaths_per_100_births": (
            _("Many young animals die: {value} for every 100 born"),
            _("Few young animals die: {value} for every 100 born"),
        ),
        "stillbirth_share": stillborn,
        "stillbirth_share_shrunk": stillborn,
        "lost_share": lost,
        "lost_share_shrunk": lost,
        "real_name_share": (
            _("Names its animals: {value} have a name"),
            _("Seldom names its animals: {value} have a name"),
        ),
        "violation_share": (_("Past visits found a violation in {value} of cases"),) * 2,
        "violation_rate": (_("Its past visits suggest a violation at {value} of visits"),) * 2,
        "days_since_violation": (_("The last violation was {value} ago"),) * 2,
        "days_since_visit": (_("The last visit was {value} ago"),) * 2,
        "record_short": (_("Violations in the last months: {value} times the usual"),) * 2,
        "record_medium": (_("Violations in the last years: {value} times the usual"),) * 2,
        "record_long": (_("Violations over many years: {value} times the usual"),) * 2,
        "record_other_species": (_("Violations with its other animals: {value} times the usual"),)
        * 2,
        "neighbours_record": (_("Violations at farms nearby: {value} times the usual"),) * 2,
        "partners_record": (_("Violations at its trading partners: {value} times the usual"),) * 2,
        "other_species_score": (_("The records of its other animals score {value} points"),) * 2,
    }
    if family not in wordings:
        return None
    events = {
        "birth": _("births"),
        "stillbirth": _("stillbirths"),
        "arrival": _("arrivals"),
        "import": _("imports"),
        "departure": _("departures"),
        "export": _("exports"),
        "death": _("deaths"),
        "slaughter": _("slaughterings"),
        "day stay": _("day stays"),
    }
    extents = {
        "5th percentile": _("at least {value}", value=VALUE),
        "25th percentile": _("mostly at least {value}", value=VALUE),
        "median": _("typically {value}", value=VALUE),
        "75th percentile": _("mostly up to {value}", value=VALUE),
        "95th percentile": _("up to {value}", value=VALUE),
    }
    words = {
        "events": events.get(slots.get("event", "")),
        "extent": extents.get(slots.get("percentile", "")),
    }
    fact = wordings[family][not above].format(value=VALUE, **words)
    return _("{fact} (adjusted for herd size)", fact=fact) if family.endswith("_shrunk") else fact
