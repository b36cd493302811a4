from pathlib import Path

import pytest

from features.catalogue import FEATURES, describe, in_order
from features.declaration import GROUPS, MOVEMENTS
from features.dictionary import dictionary
from registries.tables import TABLES


def test_the_dictionary_page_matches_the_declarations():
    page = Path(__file__).parents[2] / "docs/reference/features.md"
    assert page.read_text(encoding="utf-8") == dictionary(), "run `make docs`"


@pytest.mark.parametrize("feature", FEATURES, ids=lambda feature: feature.name)
def test_a_declaration_names_real_groups_and_columns_and_is_found_by_its_name(feature):
    assert {feature.group, *feature.derives_from} <= GROUPS.keys()
    own = "cattle_events" if feature.table == MOVEMENTS else feature.table
    for table, _, column in (need.rpartition(".") for need in feature.needs):
        assert column in TABLES[table or own].column_names
    slots = {
        "event": "death",
        "percentile": 5,
        "herd_class": "cows",
        "series": "herd",
        "breed_type": "beef",
    }
    slots |= dict.fromkeys(
        ("category", "species", "programme", "disease", "reason", "indicator"), "x"
    )
    assert describe(feature.name.format(**slots)).label == feature.label
    assert [other.label for other in FEATURES].count(feature.label) == 1


def test_an_offices_own_name_is_never_taken_for_another_feature():
    assert describe("indicator_{x}_per_year").text == "Indicator {x}_per_year"
    assert in_order(["suppliers", "indicator_b", "indicator_a", "zone"]) == [
        "zone",
        "indicator_a",
        "indicator_b",
        "suppliers",
    ]
    with pytest.raises(KeyError):
        describe("head_counts")
