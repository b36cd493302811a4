"""One tiny history for each rule on contradictions."""

import math

import pytest

from tests.tables import extracts, features, holdings


def events(*rows):
    header = ("animal_id", "holding_id", "event", "event_date", "notified_on")
    return [header, *((*row.split(), "")[:5] for row in rows)]


def herd(*rows):
    return features("2024-01-01", holdings=holdings("ABC"), cattle_events=events(*rows))


def days(table):
    return [round(years * 365.25) for years in table["animal_years"]]


def test_a_stay_counts_its_first_day_and_not_its_last():
    table = herd("x A birth 2023-01-01", "x A departure 2023-01-11", "x B arrival 2023-01-13")
    assert days(table) == [10, 353, 0]
    assert table["head_count"].tolist() == [0, 1, 0]
    assert table.loc["A", "lost_share"] == 0
    assert math.isnan(table.loc["B", "lost_share"])


def test_a_departure_dated_after_the_arrival_neither_ends_the_new_stay_nor_loses_the_animal():
    table = herd("x A birth 2023-01-01", "x B arrival 2023-01-11", "x A departure 2023-01-13")
    assert days(table) == [10, 355, 0]
    assert table.loc["A", "lost_share"] == 0


@pytest.mark.parametrize(("dealer", "buyer"), ["BC", "CB"])
def test_several_moves_in_a_day_join_up(dealer, buyer):
    table = herd(
        "x A birth 2023-01-01",
        f"x {buyer} arrival 2023-12-01",
        f"x {dealer} departure 2023-12-01",
        f"x {dealer} arrival 2023-12-01",
        "x A departure 2023-12-01",
    ).loc[["A", dealer, buyer]]
    assert table["head_count"].tolist() == [0, 0, 1]
    assert table["buyers"].tolist() == [1, 1, 0]
    assert table["chain_out"].tolist() == [2, 1, 0]


@pytest.mark.parametrize(("dealer", "buyer"), ["BC", "CB"])
def test_a_dealer_who_dates_the_departure_late_still_passes_the_animal_on(dealer, buyer):
    def rows(arrival, departure):
        arrivals = [f"x {holding} arrival {arrival}" for holding in (dealer, buyer)]
        return [
            "x A birth 2023-01-01",
            f"x A departure {arrival}",
            *arrivals,
            f"x {dealer} departure {departure}",
        ]

    table = herd(*rows("2023-06-01", "2023-06-03"))
    assert (table.loc[buyer, "head_count"], table.loc[dealer, "lost_share"]) == (1, 0)
    undecided = rows("2023-12-30", "2024-01-02")
    assert herd(*undecided).equals(herd(*undecided[:-1]))


def test_leaving_and_returning_on_one_day_keeps_the_animal():
    table = herd("x A birth 2023-01-01", "x A arrival 2023-06-01", "x A departure 2023-06-01")
    assert days(table) == [365, 0, 0]


def test_events_after_death_and_repeats_are_ignored():
    rows = ("x A birth 2023-01-01", "x A death 2023-01-11", "x A death 2023-01-11 2023-01-20")
    rows += ("x B arrival 2023-02-01",)
    table = herd(*rows)
    assert days(table) == [10, 0, 0]
    assert table.loc["A", "deaths_per_100_animal_years"] == pytest.approx(100 / (10 / 365.25))
    with extracts(holdings=holdings("ABC"), cattle_events=events(*rows)) as loaded:
        assert list(loaded.contradictions.values()) == [1, 1]


def test_a_departure_not_yet_notified_leaves_the_animal_where_it_was():
    table = herd("x A birth 2023-01-01", "x A departure 2023-12-01 2024-01-01")
    assert table.loc["A", "head_count"] == 1


def test_an_animal_is_lost_only_30_days_after_leaving():
    born = [f"{animal} A birth 2023-01-01" for animal in "xy"]
    table = herd(*born, "x A departure 2023-12-02", "y A departure 2023-12-03")
    assert table.loc["A", "lost_share"] == 1
    assert math.isnan(herd(*born, "y A departure 2023-12-03").loc["A", "lost_share"])


def test_an_extract_without_onward_movements_has_no_lost_animals():
    rows = [
        f"a{n} A {event}"
        for n in range(60)
        for event in ("birth 2023-01-01", "departure 2023-06-01")
    ]
    table = herd(*rows)
    assert table[["lost_share", "buyers", "chain_out"]].isna().all(axis=None)
    assert table.loc["A", "suppliers"] == 0
