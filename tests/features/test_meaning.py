"""Values that depend on what a record means: whose it is, of what type, and what it gives away."""

from datetime import date

import pytest

from features.catalogue import FEATURES
from features.measuring import Day
from features.settings import FeatureSettings
from features.snapshot import stack
from models.rules import rivals
from registries.species import CATTLE
from tests.tables import extracts, features, holdings


def snapshot(loaded, year):
    return Day(loaded, date(year, 1, 1), FeatureSettings()).snapshot(CATTLE)


def test_similar_animal_numbers_keep_distinct_keys():
    with extracts(holdings=holdings("A")) as loaded:
        query = """SELECT count(DISTINCT animal_key(format('{}100000{}200000{}300{}', a, b, c, d)))
            FROM range(20) w(a), range(20) x(b), range(20) y(c), range(20) z(d)"""
        assert loaded.db.execute(query).fetchall() == [(20**4,)]
    events = [("animal_id", "holding_id", "event", "event_date")]
    events += [
        (f"4444444{a}5555555{b}", "A", "birth", "2023-03-01") for a in range(10) for b in range(10)
    ]
    table = features("2023-03-02", holdings=holdings("A"), cattle_events=events)
    assert table.loc["A", "head_count"] == 100


def test_a_category_beyond_the_commonest_keeps_its_value():
    rows = [("holding_id", "year", "programme"), ("A", 2022, "RARE"), ("A", 2023, "RARE")]
    rows += [(farm, 2023, f"P{n}") for n in range(45) for farm in "AB"]
    with extracts(holdings=holdings("AB"), programmes=rows) as loaded:
        earlier, later = snapshot(loaded, 2023), snapshot(loaded, 2024)
    assert "in_programme_RARE" not in later.features
    assert later.feature("in_programme_RARE").tolist() == [1, 0]
    assert stack([earlier, later]).features["in_programme_RARE"].tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize("early, late, value", [("1.5", "high", 1.5), ("low", "7", "low")])
def test_later_rows_do_not_decide_an_indicators_type(early, late, value):
    rows = [("holding_id", "observed_on", "use"), ("A", "2022-06-01", early)]
    rows += [(farm, "2023-06-01", late) for farm in "ABC"]
    with extracts(holdings=holdings("ABC"), indicators=rows) as loaded:
        years = [snapshot(loaded, 2023), snapshot(loaded, 2024)]
    assert years[0].features.loc["A", "indicator_use"] == value
    assert stack(years).features["indicator_use"].isna().tolist() == [True] * 3 + [False] * 3


@pytest.mark.parametrize(
    "category, cattle, pigs", [("A1", 1, 0), ("E2", 0, 1), ("", 1, 1), ("Schweine", 0, 1)]
)
def test_a_programme_counts_for_the_species_of_its_category(category, cattle, pigs):
    rows = f"holding_id,year,programme,category\nA,2023,RAUS,{category}"
    for species, expected in (("cattle", cattle), ("pigs", pigs)):
        table = features(
            "2024-01-01", species, holdings=holdings("A", "cattle,pigs"), programmes=rows
        )
        assert table.loc["A", "in_raus"] == expected


def test_a_group_that_is_off_takes_what_derives_from_it_along():
    derived = [f for f in FEATURES if f.group in ("trends", "shrunk_rates")]
    assert all(feature.derives_from for feature in derived)
    off = FeatureSettings(groups_off=("programmes",))
    tables = {"holdings": holdings("A"), "programmes": "holding_id,year,programme\nA,2023,OLN"}
    assert features("2024-01-01", settings=off, **tables).columns.tolist() == ["canton"]
    with extracts(**tables) as loaded:
        farms = snapshot(loaded, 2024)
    assert list(rivals(farms, FeatureSettings())) == ["no_programme"] and not rivals(farms, off)


def test_farm_numbers_reach_no_value_and_no_name():
    farms = ["1204711", "1309822", "1417733"]
    table = features(
        "2024-01-01",
        holdings=holdings(farms),
        indicators="""
            holding_id,observed_on,supplier,partner,doses
            1204711,2023-06-01,from CH 130.98.22,1309822,1200
            1309822,2023-06-01,own breeding,1417733,3
        """,
        programmes="holding_id,year,programme\n1204711,2023,ring of 1417733",
    )
    assert table["indicator_supplier"].dropna().tolist() == ["own breeding"]
    assert table["indicator_doses"].dropna().tolist() == [1200, 3]
    assert table["indicator_partner"].isna().all()
    assert not any("1417733" in name for name in table)
