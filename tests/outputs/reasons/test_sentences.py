import numpy as np
import pandas as pd
import pytest

from features.catalogue import FEATURES, describe
from outputs.lists.settings import ListSettings
from outputs.locale.languages import LANGUAGES
from outputs.locale.translator import Translator
from outputs.reasons.sentences import sentences, worded


def said(feature, value, peers, translator=None):
    texts = isinstance(value, str)
    row = {"feature": feature, "contribution": 0.1}
    row |= {"value": np.nan if texts else value, "peer_value": np.nan if texts else peers}
    row |= {"category": value if texts else None, "peer_category": peers if texts else None}
    reasons = pd.DataFrame([row]).astype({"category": "str", "peer_category": "str"})
    return sentences(worded(reasons, translator or Translator()))[0]


@pytest.mark.parametrize(
    ("fact", "sentence"),
    [
        (
            ("departure_delay_p95", 47.3, 7),
            "Reports departures late: up to 47 days, against 7 on similar farms",
        ),
        (
            ("birth_delay_p50", 1, 4),
            "Reports births promptly: typically 1 day, against 4 on similar farms",
        ),
        (("stillbirth_share", 0.222, np.nan), "Many stillbirths: 22.2% of births"),
        (
            ("stillbirth_share_shrunk", 0.071, np.nan),
            "Many stillbirths: 7.1% of births (adjusted for herd size)",
        ),
        (("days_since_violation", np.nan, 400), "No violation on record"),
        (
            ("in_raus", 0, 1),
            "Does not take part in the RAUS outdoor programme, unlike most similar farms",
        ),
        (("area_ha", 12.04, np.nan), "Farmed area (ha): 12"),
        (("indicator_{x}", "{a}", "{b}"), "Indicator {x}: {a}, against {b} on similar farms"),
    ],
)
def test_a_reason_is_a_plain_sentence(fact, sentence):
    assert said(*fact) == sentence


def test_an_offices_own_codes_get_its_labels():
    labels = {"de": {"Carcass_Remarks": "Schlachtbefunde", "rare": "selten", "often": "oft"}}
    german = ListSettings("de", labels=labels).translator()
    assert said("indicator_carcass_remarks", "often", "rare", german) == (
        "Indikator Schlachtbefunde: oft, gegenüber selten auf ähnlichen Betrieben"
    )


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_feature_can_be_told_in_every_language(language):
    slots = {"event": "death", "percentile": "95", "herd_class": "cows", "series": "herd"}
    slots |= {"breed_type": "beef"}
    names = [family.name.format_map(_Slots(slots)) for family in FEATURES]
    values = [1.0 if describe(name).unit == "flag" else 0.37 for name in names]
    reasons = pd.DataFrame(
        {"feature": names, "contribution": 0.1, "value": values, "peer_value": 0.0}
    )
    reasons = reasons.assign(category=None, peer_category=None).astype(
        {"category": "str", "peer_category": "str"}
    )
    told = sentences(worded(reasons, Translator(language)))
    assert not told.str.contains("[{}\ue000\ue001]|None|ercentil|erzentil").any()


class _Slots(dict):
    def __missing__(self, slot):
        return "own"
