"""What is owed, by when, and what meets it."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

from models.planning.settings import FollowUpDays, Interval
from registries.errors import UserError
from tests.models.planning.office import Office

START = "2025-01-01"


def test_basic_visits_fall_due_by_type_size_and_opening():
    office = Office(small_farm_interval_years=6)
    office.farm("due", "2021-12-31").farm("not yet", "2022-01-01").farm("never", None)
    office.farm("alp", "2018-06-01", holding_type="summering").farm(
        "small", "2020-03-01", livestock_units=2
    )
    office.farm("new", None, opened_on=date(2021, 5, 1)).farm("suspect", "2021-03-01")
    office.record("suspect", "2024-01-01", "suspicion")
    assert office.run(START).duties() == [
        ("due", "due", "2025-12-31", "planned"),
        ("never", "due", "2022-01-01", "planned"),
        ("new", "due", "2025-05-01", "planned"),
        ("suspect", "due", "2025-03-01", "planned"),
    ]


def test_a_species_with_its_own_interval_has_its_own_clock():
    office = Office(
        canton_capacity={"BE": 9},
        intervals=(Interval(2, "pigs"), Interval(1, holding_type="dealer")),
    )
    office.farm("mixed", "2021-04-01", species=("cattle", "pigs")).record(
        "mixed", "2023-07-01", species="pigs"
    )
    office.farm("dealer", "2024-02-01", holding_type="dealer").farms(9).run(START)
    assert office.duties("dealer") == [("due", "2025-02-01", "planned")]
    assert office.duties("mixed") == [
        ("due", "2025-04-01", "planned"),
        ("due", "2025-07-01", "planned"),
    ]
    assert len(office.visits("mixed")) == 1
    office.record("mixed", "2025-02-01", species="pigs").run("2025-03-01")
    assert [state for *_, state in office.duties("mixed")] == ["planned", "met"]


@pytest.mark.parametrize(
    ("severity", "found_on", "due_on"),
    [
        ("severe", "2024-12-10", "2025-01-09"),
        ("severe", "2021-12-10", "2022-01-09"),
        ("substantial", "2022-03-01", "2023-03-01"),
        ("minor", "2023-03-01", "2024-03-01"),
        ("unknown", "2024-02-01", "2025-02-01"),
        ("minor", "2022-12-31", None),
        ("unknown", "2022-12-31", None),
    ],
)
def test_follow_ups_are_due_by_severity_and_only_light_ones_expire(severity, found_on, due_on):
    office = Office(interval_years=20).farm("A", "2020-01-01").record("A", found_on, found=severity)
    assert office.run(START).duties("A") == ([("follow_up", due_on, "planned")] if due_on else [])


def test_severe_cases_come_first_and_minor_ones_last_or_never():
    office = Office().farm("basic", "2021-01-05")
    for severity, found_on in (
        ("minor", "2023-07-01"),
        ("substantial", "2024-06-01"),
        ("severe", "2024-12-30"),
    ):
        office.farm(severity).record(severity, found_on, "suspicion", severity)
    order = []
    for capacity in range(1, 5):
        order += {v.holding_id for v in office.run(START, capacity=capacity).visits()} - set(order)
    assert order == ["severe", "basic", "substantial", "minor"]
    assert office.run(START, follow_up_minor=False).duties("minor")[0][-1] == "withdrawn"
    office.run(START, follow_up_days=FollowUpDays(severe=7))
    assert office.duties("severe") == [("follow_up", "2025-01-06", "planned")]


def test_the_visit_that_finds_a_violation_does_not_follow_it_up():
    office = Office(capacity=5).farms(20).farm("A").run(START)
    office.record("A", "2025-02-20", "suspicion", "severe").run("2025-04-01").run("2025-04-08")
    assert office.duties("A") == [("follow_up", "2025-03-22", "planned")]
    office.record("A", "2025-04-10", "follow_up", species="pigs").run("2025-04-15")
    assert office.duties("A")[0][-1] == "planned"
    office.record("A", "2025-04-20", "follow_up", "minor").run("2025-05-01")
    assert office.duties("A") == [
        ("follow_up", "2025-03-22", "met"),
        ("follow_up", "2026-04-20", "later"),
    ]
    assert office.run("2026-01-05").duties("A")[1] == ("follow_up", "2026-04-20", "planned")


@pytest.mark.parametrize(("kind", "basic"), [("follow_up", "planned"), ("routine", "met")])
def test_one_trip_meets_two_duties_only_if_it_was_a_basic_visit(kind, basic):
    office = (
        Office().farms(20).farm("A", "2021-02-01").record("A", "2024-06-01", "suspicion", "minor")
    )
    [visit] = office.run(START).visits("A")
    assert (visit.announced, str(visit.due_on)) == (False, "2025-02-01")
    office.record("A", "2025-02-21", kind, announced=False).run("2025-04-01")
    assert [state for *_, state in office.duties("A")] == [basic, "met"]
    assert sum(visit.is_open for visit in office.visits("A")) == (basic == "planned")


def test_a_complaint_is_visited_unannounced_beyond_capacity_and_after_another_visit():
    office = Office(capacity=1).farm("A", "2021-02-01").farm("B").run(START)
    office.record("A", "2025-01-20").complain("A", "2025-01-20", "urgent").complain(
        "B", "2025-01-25"
    )
    visits = office.run("2025-02-01").visits(None, "complaint")
    assert [(v.holding_id, str(v.due_on), v.announced) for v in visits] == [
        ("A", "2025-01-23", False),
        ("B", "2025-02-24", False),
    ]
    office.record("A", "2025-02-02", "suspicion").record("B", "2025-02-02").run("2025-02-08")
    assert [visit.is_open for visit in office.visits(None, "complaint")] == [False, True]


def test_a_complaint_on_an_unranked_or_unknown_holding_is_not_lost():
    office = Office().farm("A").farm("abattoir", None, species=())
    office.complain("abattoir", "2024-12-20").complain("typo", "2024-12-20").complain(
        "A", "2019-01-01"
    )
    states = {holding: state for holding, _, _, state in office.run(START).duties()}
    assert states == {"abattoir": "planned", "typo": "unplanned", "A": "withdrawn"}


def test_overrides_hold_without_the_file_and_count_once_with_it():
    office = Office(capacity=9, unannounced_share=0, unannounced_basic_share=0).farms(20)
    office.farm("due", "2021-12-01").farm("sold", "2021-06-01").farm("seen", "2021-01-10").run(
        START
    )
    office.record("seen", "2025-01-08")
    rows = [("due", "add", "tip"), ("seen", "add", "tip"), ("sold", "remove", "Herd sold")]
    office.run("2025-04-01", rows).run("2025-04-08")
    assert [(v.ground, v.announced) for v in office.visits("due")] == [
        ("due", True),
        ("added", False),
    ]
    assert office.duties("seen")[0] == ("added", "2025-05-01", "planned")
    assert office.visits("sold") == []
    assert "Herd sold" in office.ledger.duties[-1].reason

    office.record("seen", "2025-04-10", "other").run("2025-04-15", rows).run("2025-04-22", rows)
    assert [state for *_, state in office.duties("seen")] == ["met", "met"]
    office.run("2025-05-01", [("seen", "add", "another tip"), ("sold", "restore", "Bought back")])
    assert office.duties("seen")[1] == ("added", "2025-05-31", "planned")
    assert office.duties("sold") == [("due", "2025-06-01", "planned")]
    with pytest.raises(UserError, match="closed or unknown"):
        office.run("2025-05-08", [("nobody", "add", "tip")])


def test_a_removal_ends_with_its_plan_year_and_covers_no_later_complaint():
    office = Office().farms(20).farm("A", "2021-06-01").complain("A", "2024-12-01")
    office.run(START, [("A", "remove", "Herd sold")]).complain("A", "2025-03-01").run("2025-03-05")
    assert [state for *_, state in office.duties("A")] == ["withdrawn", "planned", "withdrawn"]
    office.run("2026-01-05")
    assert [state for *_, state in office.duties("A")] == ["withdrawn", "planned", "planned"]


def test_a_corrected_day_moves_the_visit_and_a_corrected_result_withdraws_the_follow_up():
    office = Office().farms(20).farm("A", "2021-06-01").run(START)
    office.record("A", "2025-02-03", found="severe").run("2025-02-10")
    office.records[-1] = replace(office.records[-1], inspected_on=date(2025, 2, 4))
    office.run("2025-02-17")
    assert [str(v.completed_on) for v in office.visits("A")] == ["2025-02-04", "None"]
    assert office.duties("A")[1] == ("follow_up", "2025-03-06", "planned")
    office.records[-1] = replace(office.records[-1], violation=False, severity=None)
    assert office.run("2025-02-24").duties("A")[1][-1] == "withdrawn"


@pytest.mark.parametrize("per_year", [[60, 60, 0, 0, 60, 60], [20, 20, 20, 20, 120, 120]])
def test_neither_a_gap_nor_a_rise_nor_a_stray_record_moves_the_clock(per_year):
    office = Office().farm("never", None).farm("busy", "2005-05-05")
    office.stated_start = None
    for year, visits in enumerate(per_year, 2019):
        for number in range(visits):
            office.record("busy", date(year, 1, 1) + timedelta(365 * number // visits))
    assert office.run(START).duties("never") == [("due", "2023-01-01", "planned")]
    assert not any("lower bound" in notice for notice in office.notices)
    office.run("2025-02-01", records=office.records[-60:])
    assert office.duties("never") == [("due", "2023-01-01", "planned")]


def test_a_short_history_makes_the_number_due_a_lower_bound():
    office = Office().farms(5)
    office.stated_start = None
    assert any("lower bound" in notice for notice in office.run(START).notices)
