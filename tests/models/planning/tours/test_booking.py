"""Each run of `TouringOffice` also checks days, hours, absences, bars and deadlines."""

import random
from collections import Counter
from datetime import date, timedelta
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.planning.settings import Season
from models.planning.tours import districts, remarks
from models.planning.tours.settings import Duration, TourSettings
from models.planning.tours.team import working_days
from tests.models.planning.tours.office import TouringOffice

START = "2025-01-06"


def staffed(farms=240, days=1, **settings):
    return TouringOffice(**settings).countryside(farms).inspector("A", days).inspector("B", days)


def remarks_of(office):
    return Counter(booking.remark for booking in office.ledger.bookings.values())


def test_the_days_set_the_capacity_and_results_repeat():
    office = staffed().run(START)
    days = set(office.calendar().values())
    assert 21 <= len(days) <= 26 and len(office.visits()) >= 4 * len(days)
    assert len(office.calendar()) == len(office.visits()) == office.ledger.capacity.by_canton["BE"]
    assert all(entry.is_open for entry in office.ledger.entries)
    assert staffed().run(START).ledger == office.ledger
    assert len(staffed(days=1.5).run(START).visits()) > 1.35 * len(office.visits())


def test_with_days_enough_every_deadline_is_kept():
    office = staffed(days=4, capacity=90).run(START)
    assert len(office.calendar()) == 90
    assert set(remarks_of(office)) == {None, remarks.OVERDUE}


def test_without_inspectors_the_months_are_even_and_the_next_ones_stay():
    office = TouringOffice(capacity=180).countryside(480).run("2025-01-01")
    months = Counter(booking.month for booking in office.ledger.bookings.values())
    assert len(months) == 12 and max(months.values()) - min(months.values()) <= 4
    on_time = [v for v in office.visits() if v.due_on and v.due_on >= date(2025, 1, 1)]
    assert all(office.ledger.bookings[v.visit_id].month <= v.due_on for v in on_time)
    soon = {k: b for k, b in office.ledger.bookings.items() if b.month < date(2025, 3, 1)}
    assert office.run("2025-01-20").ledger.bookings.keys() >= soon.keys()
    assert all(office.ledger.bookings[key].month == b.month for key, b in soon.items())


@pytest.mark.parametrize("inspectors", [0, 1])
@pytest.mark.parametrize(
    ("due", "months", "remark"),
    [("05-10", {6}, remarks.BEFORE_SEASON), ("07-15", {6, 7}, None), ("12-20", {8, 9}, None)],
)
def test_an_alp_is_visited_in_summer(inspectors, due, months, remark):
    office = TouringOffice(capacity=1).farm("alp", f"2017-{due}", holding_type="summering")
    for _ in range(inspectors):
        office.inspector("A")
    booking = office.run(START).booking("alp")
    assert (booking.month.month in months, booking.remark) == (True, remark)
    assert office.run("2025-10-01").booking("alp").remark == remarks.SEASON


def test_a_complaint_waits_for_no_season_and_takes_no_basic_visit_out_of_it():
    office = TouringOffice(seasons=(Season(11, 2, species="cattle"),), capacity=2)
    office.farm("A", "2021-07-01").inspector("I").complain("A", "2025-05-01").run("2025-05-05")
    months = {v.ground: office.ledger.bookings[v.visit_id].month.month for v in office.visits()}
    assert months["complaint"] == 5 and months["due"] in (11, 12, 1, 2)


def test_a_basic_visit_joins_a_follow_up_only_if_that_is_not_too_early():
    office = TouringOffice(capacity=4).farm("near", "2021-05-01").farm("far", "2021-11-01")
    for name in ("near", "far"):
        office.record(name, "2024-03-01", "suspicion", "minor")
    office.farm("more").farm("farms").run(START)
    assert [len(office.visits(name)) for name in ("near", "far")] == [1, 2]


def test_species_bars_distance_and_missing_coordinates():
    office = TouringOffice(capacity=6).inspector("cows", species=["cattle"], barred=["kin"])
    office.inspector("any", barred=["enemy"]).farm("kin", "2021-05-01")
    office.farm("pigs", "2021-05-01", species=["pigs"]).farm(
        "enemy", "2021-05-01", species=["pigs"]
    )
    office.farm("far", "2021-05-01", at=(200, 0)).farm("lost", "2021-05-01", at=(None, None))
    office.run(START)
    assert [office.booking(name).inspector_id for name in ("kin", "pigs")] == ["any", "any"]
    assert office.booking("enemy").remark == remarks.NOBODY_MAY
    assert office.booking("far").remark == remarks.TOO_FAR
    assert office.booking("lost").scheduled_on


def test_car_times_replace_the_estimate_and_large_herds_take_longer():
    office = TouringOffice({"durations": (Duration(200, "cattle", 100),)}, capacity=1)
    office.inspector("I").farm("A", "2021-05-01", at=(10, 20), heads=150)
    assert (office.run(START).booking("A").drive_minutes, office.booking("A").visit_minutes) == (
        17,
        200,
    )
    office.car_times = {(True, "I"): {(False, "A"): 55}, (False, "A"): {(True, "I"): 55}}
    assert (office.run(START).booking("A").drive_minutes, office.booking("A").home_minutes) == (
        55,
        55,
    )


def test_another_inspector_than_last_time_goes_unless_that_is_far():
    office = TouringOffice(capacity=12).inspector("A", at=(0, 0)).inspector("B", at=(8, 0))
    for number in range(12):
        office.farm(f"F{number}", "2021-08-01", at=(4, number / 4), last_inspector="AB"[number % 2])
    assert [office.run(START).booking(f"F{n}").inspector_id for n in range(2)] == ["B", "A"]
    office.inspector("B", at=(60, 0)).ledger = None
    assert office.run(START).booking("F0").inspector_id == "A"


def test_among_overdue_visits_the_graver_and_riskier_come_first():
    office = TouringOffice(capacity=63).inspector("I", 2).farms(60, last_basic="2020-01-01")
    for severity in ("minor", "substantial", "severe"):
        office.farm(severity).record(severity, "2023-09-01", "suspicion", severity)
    office.run(START)
    basic = [name for name in office.farms_by_risk.index if name.startswith("F")]
    order = [["severe"], ["substantial"], basic[10:30], basic[40:], ["minor"]]
    days = [mean(office.booking(n).scheduled_on.toordinal() for n in own) for own in order]
    assert days == sorted(days)


def test_risk_and_random_visits_are_placed_alike():
    office = staffed(400, 3, random_share=0.5).run(START)
    risk, drawn = (
        [office.ledger.bookings[visit.visit_id] for visit in office.visits(None, ground)]
        for ground in ("risk", "random")
    )
    assert len(risk) > 70 and len(drawn) == pytest.approx(len(risk), abs=8)
    for figure, error in (
        (lambda booking: booking.scheduled_on.toordinal(), 35),
        (lambda booking: booking.inspector_id == "A", 0.2),
        (lambda booking: booking.stop, 0.6),
    ):
        assert mean(map(figure, risk)) == pytest.approx(mean(map(figure, drawn)), abs=error)
    chance = office.visits(None, "random")[0].selection_probability
    free = 400 - len({v.holding_id for v in office.visits(None, "due", "follow_up")})
    assert chance == pytest.approx(len(drawn) / free)


def test_only_an_urgent_complaint_or_an_absence_changes_the_next_four_weeks():
    office = staffed(400, 2).run(START)
    weeks = "2025-01-13", "2025-02-09"
    before = office.calendar(*weeks)
    quiet = [name for name in office.holdings if not office.visits(name)]
    office.complain(quiet[0], "2025-01-10").run("2025-01-13")
    assert len(before) > 10 and before.items() <= office.calendar(*weeks).items()

    office.complain(quiet[1], "2025-01-12", "urgent").run("2025-01-13")
    assert office.booking(quiet[1]).scheduled_on <= date(2025, 1, 15)
    assert len(before.items() - office.calendar(*weeks).items()) <= 5

    before = office.calendar(*weeks)
    office.away("A", *weeks).run("2025-01-13")
    theirs = {key: place for key, place in before.items() if place[0] == "B"}
    assert len(theirs.items() - office.calendar(*weeks).items()) <= 5 < len(theirs)
    assert office.booking(quiet[1]).scheduled_on <= date(2025, 1, 15)


def test_a_large_region_is_toured_in_districts(monkeypatch):
    monkeypatch.setattr(districts, "_MOST_AT_ONCE", 60)
    office = staffed(days=3, capacity=90).run(START)
    assert len(office.calendar()) == 90


def test_holidays_are_those_of_the_canton():
    def is_working(region, **settings):
        return bool(working_days(region, *[date(2025, 6, 19)] * 2, TourSettings(**settings)))

    assert [is_working(region) for region in ("BE", "LU", "LI", "Jutland")] == [1, 0, 0, 1]
    assert not is_working("Tirol", public_holidays="AT")
    assert not is_working("BE", days_off=(date(2025, 6, 19),))


@settings(max_examples=3)
@given(st.integers(1, 10_000))
def test_a_year_of_reruns_keeps_every_rule(seed):
    rng = random.Random(seed)
    office = TouringOffice(capacity=rng.choice([None, 40])).countryside(100, seed)
    office.inspector("A", 0.7).inspector("B", 1, (0, 20), barred=["F001", "F002"]).run(START)
    today = date.fromisoformat(START)
    for _ in range(12):
        before, today = office.calendar(), today + timedelta(rng.choice([7, 35, 49]))
        for key, (_, on) in before.items():
            visit = office.ledger.visits[key]
            if visit.is_open and on < today and rng.random() < 0.9:
                kind, found = (
                    "routine" if visit.basic else "other",
                    rng.choice([None] * 9 + ["severe"]),
                )
                office.record(visit.holding_id, on, kind, found, visit_id=key)
        office.complain(f"F{rng.randrange(100):03}", today - timedelta(1))
        office.run(today)
        for key, place in before.items():
            visit = office.ledger.visits[key]
            if visit.is_open and today <= place[1] < today + timedelta(28):
                assert office.calendar()[key] == place or visit.entered_on == today


def test_a_draft_books_next_year_and_january_keeps_nothing_stale():
    office = staffed(120).run(START)
    this_year = office.ledger
    office.run("2025-10-15", plan_from="2026-01-06")
    days = [office.ledger.bookings[visit.visit_id].scheduled_on for visit in office.visits()]
    assert len(days) > 50 and min(days) >= date(2026, 1, 6)
    office.ledger = this_year
    assert min(on for _, on in office.run("2026-01-12").calendar().values()) >= date(2026, 1, 12)


@pytest.mark.parametrize(
    "oddity",
    [
        lambda office: office.inspector("A", 0).inspector("B", 0).run(START),
        lambda office: (
            office.away("A", START, "2027-01-01").away("B", START, "2027-01-01").run(START)
        ),
        lambda office: office.run(START, plan_from="2023-01-01"),
        lambda office: office.run(START).run("2026-01-04"),
        lambda office: (
            office.farm("other", canton="LU").run(START).run("2025-02-03", without=["BE"])
        ),
    ],
)
def test_no_duty_is_lost_where_there_are_next_to_no_days(oddity):
    office = staffed(40).complain("F001", "2025-01-05", "urgent")
    duties = oddity(office).ledger.duties
    assert [duty.state for duty in duties if duty.ground == "complaint"] == ["planned"]
    assert {duty.state for duty in duties} <= {"planned", "unplanned"}
