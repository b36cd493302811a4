"""Tiny tables and their expected features."""

import math
from datetime import date

import pandas as pd
import pytest

from features.inspections.labels import label_holdings
from features.settings import FeatureSettings
from tests.tables import extracts, features, holdings

PIG_FARMS = """
    holding_id,canton,holding_type,lat,lon,closed_on
    A,BE,all_year,47.0,7.0,
    B,BE,all_year,47.0,7.0,2024-01-01
    C,BE,all_year,47.0,7.0,2023-12-31
    S,BE,abattoir,47.1,7.0,
"""
LOADS = """
    origin_id,destination_id,event_date,head_count,notified_on,cancelled_on
    A,S,2023-01-01,30,2023-01-02,
    A,B,2023-11-01,5,2023-11-03,
    A,B,2023-11-01,5,2023-11-09,2024-01-01
    A,B,2023-11-01,99,2023-11-02,2023-12-31
    A,A,2023-11-02,99,2023-11-02,
    C,B,2023-12-30,99,2024-01-01,
"""


def test_pig_flows_count_known_uncancelled_loads_of_open_farms():
    routes = "origin_id,destination_id,km,minutes\nA,B,12,20"
    table = features(
        "2024-01-01", "pigs", holdings=PIG_FARMS, pig_transports=LOADS, travel_times=routes
    )
    assert table.index.tolist() == ["A", "B"]
    assert table.loc["A", "slaughter_share"] == 0.75
    assert table.loc["B", ["pigs_per_load_in", "arrival_delay_p50", "late_share"]].tolist() == [
        5,
        5,
        0.5,
    ]
    assert table.loc["A", "minutes_to_farms_p50"] == 20
    assert table.loc["A", "km_to_abattoirs_p50"] == pytest.approx(1.35 * 11.12, abs=0.01)


def test_one_cantons_pig_extract_has_no_outflow():
    loads = [("origin_id", "destination_id", "event_date", "head_count")]
    loads += [(f"far{n}", "A", f"2023-12-{n + 1:02}", 10) for n in range(25)]
    table = features("2024-01-01", "pigs", holdings=holdings("A", "pigs"), pig_transports=loads)
    assert table.loc["A", "suppliers"] == 25
    assert table.loc["A", ["pigs_out_per_year", "buyers"]].isna().all()


def test_a_yearly_row_is_known_from_the_next_january():
    tables = {
        "holdings": holdings("AB"),
        "programmes": "holding_id,year,programme\nA,2022,BTS\nB,2022,BTS\nB,2023,BTS\nB,2023,OLN",
        "farm_structure": "holding_id,year,area_ha\nA,2022,10\nA,2023,20",
    }
    before, after = features("2023-12-31", **tables), features("2024-01-01", **tables)
    assert before["in_bts"].tolist() == [1, 1]
    assert "in_programme_OLN" not in before
    assert after[["in_bts", "programmes_left"]].to_numpy().tolist() == [[0, 1], [1, 0]]
    assert (before.loc["A", "area_ha"], after.loc["A", "area_ha"]) == (10, 20)
    assert math.isnan(after.loc["B", "area_ha"])
    assert "workforce" not in after


def test_the_latest_indicators_of_twelve_months_count_and_a_group_can_be_off():
    tables = {
        "holdings": holdings("AB"),
        "indicators": """
            holding_id,observed_on,doses,barn
            A,2023-02-01,1,old
            A,2023-06-01,2,new
            A,2024-01-01,3,later
            B,2022-12-31,4,stale
        """,
    }
    table = features("2024-01-01", **tables)
    assert table.loc["A", ["indicator_doses", "indicator_barn"]].tolist() == [2, "new"]
    assert table.loc["B", ["indicator_doses", "indicator_barn"]].isna().all()
    off = features("2024-01-01", settings=FeatureSettings(groups_off=("indicators",)), **tables)
    assert off.columns.tolist() == ["canton"]


def test_one_source_of_indicators_does_not_hide_another():
    rows = """
        holding_id,observed_on,doses,note,lying
        A,2023-01-05,1,x,
        A,2023-02-01,2,,
        A,2023-02-01,,,10
        A,2023-06-01,,,11
    """
    table = features("2024-01-01", holdings=holdings("A"), indicators=rows).loc["A"]
    assert table[["indicator_doses", "indicator_lying"]].tolist() == [2, 11]
    assert pd.isna(table["indicator_note"])


def test_herd_classes_cows_and_breeds():
    table = features(
        "2024-01-01",
        holdings=holdings("A"),
        animals="""
            animal_id,sex,born_on,breed,breed_type,name,dam_id
            cow,female,2021-06-01,Holstein,dairy,Bella,
            heifer,female,2021-06-01,Angus,beef,4711,
            calf,male,2023-12-01,Holstein,dairy,,cow
        """,
        cattle_events="""
            animal_id,holding_id,event,event_date
            cow,A,arrival,2022-01-01
            heifer,A,arrival,2022-01-01
            calf,A,birth,2023-12-01
        """,
    ).loc["A"]
    assert table[["count_of_cows", "count_of_heifers", "count_of_male_calves"]].tolist() == [
        1,
        1,
        1,
    ]
    assert table[["breed_count", "dairy_share", "real_name_share"]].tolist() == pytest.approx(
        [2, 2 / 3, 1 / 3]
    )
    assert table["arrival_age_p50"] == 214


def test_label_weighs_announcement_and_age_and_skips_targeted_visits():
    visits = """
        holding_id,species,inspected_on,violation,kind,announced
        A,cattle,2023-06-01,yes,routine,yes
        A,cattle,2023-06-02,no,random,no
        B,cattle,2019-06-01,no,routine,yes
        B,cattle,2023-06-01,yes,routine,yes
        B,cattle,2023-07-01,no,follow_up,no
        C,cattle,2023-06-01,yes,suspicion,no
    """
    with extracts(holdings=holdings("ABC"), inspections=visits) as loaded:
        span = date(2019, 1, 1), date(2024, 1, 1)
        labels = label_holdings(loaded, "cattle", span, span[1], FeatureSettings())
    assert labels["violation_share"].to_dict() == pytest.approx(
        {"A": 0.8 / 1.8, "B": 0.8}, abs=1e-3
    )
    assert labels["at_risk"].tolist() == [False, True]
