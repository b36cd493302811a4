"""The right values of the inspection, findings, abortion and trend features."""

import math

import pytest

from tests.tables import features, holdings

VISITS = """
    holding_id,species,inspected_on,inspection_id,kind,announced
    A,cattle,2020-01-01,1,routine,yes
    A,cattle,2022-01-01,2,suspicion,no
    A,cattle,2023-12-02,3,follow_up,no
    A,pigs,2022-01-01,2,suspicion,no
    B,cattle,2023-12-22,4,routine,yes
    A,cattle,2024-01-01,5,routine,yes
"""
FINDINGS = """
    inspection_id,category,species,severity
    2,water,cattle,severe
    2,light,,minor
    2,enrichment,pigs,substantial
    4,water,cattle,minor
    5,floors,cattle,severe
"""


@pytest.fixture(scope="module")
def inspected():
    return features("2024-01-01", holdings=holdings("ABC"), inspections=VISITS, findings=FINDINGS)


def test_inspection_history_counts_known_visits_per_covered_year(inspected):
    suspicion, routine = 0.5 ** (730 / 365.25 / 2), 0.8 * 0.5**2
    expected = {
        "visits_per_year": 3 / 4,
        "violations_per_year": 1 / 4,
        "suspicion_visits_per_year": 1 / 4,
        "other_violations_per_year": 1 / 4,
        "violation_share": suspicion / (suspicion + routine),  # a follow-up has no weight
        "last_visit_violation": 0,
        "days_since_visit": 30,
        "days_since_violation": 730,
    }
    assert inspected.loc["A", list(expected)].to_dict() == pytest.approx(expected)
    assert inspected.loc["B", ["last_visit_violation", "days_since_visit"]].tolist() == [1, 10]


def test_an_unvisited_farm_has_no_visits_and_no_record(inspected):
    assert inspected.loc["C", "visits_per_year"] == 0
    assert inspected.loc["C", ["violation_share", "findings_per_visit"]].isna().all()


def test_findings_count_per_visit_for_their_own_species(inspected):
    findings = inspected.filter(regex="findings_")
    assert findings.loc["A"].to_dict() == pytest.approx(
        {
            "findings_per_visit": 2 / 3,
            "grave_findings_per_visit": 1 / 3,
            "findings_on_light": 1 / 3,
            "findings_on_water": 1 / 3,
        }
    )
    assert findings.loc["B"].tolist() == [1, 0, 0, 1]


def test_abortion_tests_count_four_diseases_per_covered_year():
    tests = """
        holding_id,sampled_on,disease,result,reason
        B,2020-06-01,bvd,positive,abortion
        A,2021-06-01,bvd,positive,abortion
        A,2022-06-01,bvd,negative,
        A,2023-06-01,ibr,inconclusive,abortion
        A,2023-07-01,bvd,positive,surveillance
        A,2023-12-20,bluetongue,positive,abortion
    """
    table = features("2024-01-01", holdings=holdings("AB"), lab_results=tests)
    per_year = table.filter(like="abortion") * 1095 / 365.25
    assert per_year.loc["A"].to_dict() == pytest.approx(
        {
            "abortion_tests_per_year": 3,
            "abortion_tests_for_bvd": 2,
            "abortion_tests_for_ibr": 1,
            "abortion_positives_for_bvd": 1,
            "abortion_positives_for_ibr": 0,
        }
    )
    assert (per_year.loc["B"] == 0).all()


def test_cattle_trends_set_the_last_year_against_the_years_before():
    events = """
        animal_id,holding_id,event,event_date,notified_on
        a,A,birth,2021-01-01,2021-01-31
        b,A,birth,2021-01-01,2021-01-01
        c,A,birth,2023-01-01,2023-02-01
        d,A,stillbirth,2023-06-01,2023-06-01
        b,A,death,2023-12-22,2023-12-28
    """
    farm = features("2024-01-01", holdings=holdings("A"), cattle_events=events).loc["A"]
    last_year, before, years = (2 * 365 + 355) / 365.25, 2 * 730 / 365.25, 1095 / 365.25
    assert farm.filter(like="_change").to_dict() == pytest.approx(
        {
            "late_share_change": 2 / 3,
            "death_rate_change": 100 / last_year,
            "stillbirth_share_change": 1 / 2,
            "herd_size_change": last_year / (before / (years - 1)) - 1,
        }
    )


def test_pig_trends_set_the_last_year_against_the_years_before():
    loads = """
        origin_id,destination_id,event_date,head_count,notified_on
        A,B,2021-01-01,40,2021-01-06
        A,B,2023-12-20,30,2023-12-26
    """
    table = features("2024-01-01", "pigs", holdings=holdings("AB", "pigs"), pig_transports=loads)
    growth = pytest.approx(30 / (40 / (1095 / 365.25 - 1)) - 1)
    assert table.loc["B", ["pigs_in_change", "late_share_change"]].tolist() == [growth, 1]
    assert table.loc["A", "pigs_out_change"] == growth
    assert math.isnan(table.loc["A", "pigs_in_change"])
