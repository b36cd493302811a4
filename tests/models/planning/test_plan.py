"""Which visits a canton's capacity goes to, and how the plan follows on."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from models.planning.capacity import share_capacity
from models.planning.settings import PlanSettings
from models.planning.summary import outcomes_by_ground, picked_again
from models.planning.urgency import candidates
from models.planning.year import share_chosen
from registries.errors import UserError
from tests.models.planning.office import Office

START = "2025-01-01"


def office_of(capacity=60, **settings):
    return (
        Office(**settings)
        .farms(20, "D", last_basic="2021-06-01")
        .farms(200)
        .run(START, capacity=capacity)
    )


def grounds(visits):
    return Counter(visit.ground for visit in visits)


def test_what_duties_leave_goes_to_a_draw_and_to_the_top_of_the_list():
    office = office_of()
    assert grounds(office.visits()) == {"due": 20, "random": 8, "risk": 32}
    assert {visit.selection_probability for visit in office.visits(None, "random")} == {8 / 200}
    others = {visit.holding_id for visit in office.visits(None, "due", "random")}
    top = office.farms_by_risk.drop(others).index[:32]
    assert {visit.holding_id for visit in office.visits(None, "risk")} == set(top)


def test_the_draw_depends_on_the_plan_year_and_not_on_the_ranking():
    def drawn(as_of):
        office = Office(capacity=50, interval_years=20).farms(200).run(as_of)
        return {visit.holding_id for visit in office.visits(None, "random")}

    assert drawn(START) == drawn("2025-03-01") != drawn("2026-01-01")


def test_capacity_goes_to_owed_visits_first_and_then_by_holdings():
    holdings, owed = pd.Series({"BE": 300, "LU": 100}), pd.Series({"BE": 10, "LU": 30})
    assert share_capacity(holdings, owed, PlanSettings()).tolist() == [25, 35]
    assert share_capacity(holdings, owed, PlanSettings(80)).tolist() == [40, 40]
    assert share_capacity(holdings, owed, PlanSettings(20)).tolist() == [5, 15]
    assert share_capacity(holdings, owed, PlanSettings(80, {"LU": 5})).tolist() == [75, 5]
    with pytest.raises(UserError, match="ZZ"):
        share_capacity(holdings, owed, PlanSettings(80, {"ZZ": 5}))


def test_tied_holdings_of_a_rule_do_not_crowd_out_a_ranked_species():
    cattle = pd.DataFrame({"species": "cattle", "score": np.linspace(1, 0, 80)})
    pigs = pd.DataFrame({"species": "pigs", "score": [1] + [0] * 39})
    scores = pd.concat([cattle.assign(risk=cattle["score"] / 5), pigs]).reset_index(
        names="canton_rank"
    )
    scores = scores.assign(holding_id=scores.index, canton="BE")
    assert (candidates(scores.assign(standing="better")).head(15)["species"] == "pigs").sum() == 1


def test_a_rerun_keeps_the_capacity_and_every_visit_whatever_the_new_ranking():
    office = office_of()
    entries = office.ledger.entries
    assert office.run("2025-02-01").run("2025-03-01").ledger.entries == entries
    assert len(office.run("2025-04-01", capacity=70).run("2025-05-01").visits()) == 70


def test_visits_outside_the_plan_use_capacity_and_the_reserve_is_released_over_the_year():
    office = office_of(reserve_share=0.2)
    assert (len(office.visits()), office.summary[0].reserve) == (48, 12)
    unplanned = sorted(office.holdings.keys() - {visit.holding_id for visit in office.visits()})
    office.record(unplanned[0], "2025-01-03", "suspicion").complain(unplanned[1], "2025-01-03")
    [row] = office.run("2025-01-08").summary
    assert (row.visits, row.outside, row.reserve) == (48, 1, 11)
    assert office.run("2025-10-05").summary[0].reserve == 3


def test_additional_visits_come_and_go_in_their_usual_mix_even_one_at_a_time():
    office, seen = office_of(), Counter()
    for week, capacity in enumerate([*range(61, 101), *range(99, 59, -1)]):
        before = len(office.ledger.entries)
        office.run(pd.Timestamp(START).date() + pd.Timedelta(days=week + 1), capacity=capacity)
        [entry] = office.ledger.entries[before:]
        seen[entry.is_open, entry.ground] += 1
    assert 3 <= seen[True, "random"] <= 14
    assert 3 <= seen[False, "random"] <= 14


def test_a_visit_reported_after_it_was_dropped_is_matched_and_restarts_no_interval():
    office = office_of()
    visit = office.visits(None, "risk")[0]
    office.run("2025-03-01", capacity=20).record(visit.holding_id, "2025-02-20", found="minor")
    made = office.run("2025-03-08").ledger.visits[visit.visit_id]
    assert (made.ground, str(made.completed_on), made.violation) == ("risk", "2025-02-20", True)
    office.run("2027-01-04")
    assert ("due", "2027-06-01", "planned") in office.duties(visit.holding_id)


def test_the_number_tells_which_of_two_visits_was_made():
    office = office_of(unannounced_share=0, unannounced_basic_share=0)
    office.run("2025-01-08", [("D000", "add", "tip")])
    basic, added = office.visits("D000")
    office.record("D000", "2025-01-09", announced=False, visit_id=added.visit_id).run("2025-01-15")
    assert office.visits("D000") == [office.ledger.visits[added.visit_id]]
    assert office.ledger.visits[basic.visit_id].cause == "Another visit meets its duty"


def test_a_suspicion_visit_is_no_risk_visit():
    office = office_of()
    visit = office.visits(None, "risk")[0]
    office.record(visit.holding_id, "2025-01-09", "suspicion").run("2025-01-15")
    assert grounds(office.visits(visit.holding_id)) == {"outside": 1}


def test_a_delivery_without_a_canton_changes_nothing_and_a_new_canton_gets_its_draw():
    office = Office().farms(100).farms(100, "L", canton="LU").run(START, capacity=40)
    made = next(visit for visit in office.visits(None, "random") if visit.canton == "LU")
    before = office.record(made.holding_id, "2025-01-10", "other").run("2025-02-01").visits()
    assert office.run("2025-03-01", without=["LU"], capacity=40).visits() == before
    assert any("missing from this delivery: 19" in notice for notice in office.notices)
    assert office.run("2025-04-01").visits() == before
    office.farms(200, "Z", canton="ZH").run("2025-05-01")
    assert grounds(v for v in office.visits() if v.canton == "ZH") == {"random": 2, "risk": 8}


def test_a_cut_in_capacity_keeps_the_shares_and_a_closure_is_reported_not_flipped():
    office = office_of()
    for capacity in (15, 10, 5):
        assert office.run("2025-02-01", capacity=capacity).summary[0].lacking == 0
    for visit in office.run("2025-03-01", capacity=20).visits():
        if not visit.announced:
            office.close(visit.holding_id)
    office.run("2025-04-01", capacity=11)
    assert any("fall short of the legal shares in BE by 5" in notice for notice in office.notices)
    wishes = [(visit.holding_id, "unannounce", "the shares") for visit in office.visits()[:5]]
    assert office.run("2025-04-08", wishes).run("2025-04-15").summary[0].lacking == 0


def test_a_draft_assumes_open_visits_made_and_marks_what_carries_over():
    office = (
        Office().farm("open", "2021-11-01").farm("cut", "2021-12-01").farm("next", "2022-05-01")
    )
    office.farm("yearly", "2024-10-15", holding_type="dealer")
    office.settings = replace(office.settings, interval_years_by_type={"dealer": 1})
    office.run(START, capacity=2).run("2025-10-01", plan_from="2026-01-01")
    carried = {visit.holding_id: visit.carried_over for visit in office.visits()}
    assert carried == {"cut": True, "next": False, "yearly": False}
    office.record("yearly", "2025-10-15").run("2026-01-05")
    assert [visit.carried_over for visit in office.visits("open")] == [True]
    assert str(office.visits("open")[0].planned_on) == START
    assert len(office.visits("yearly")) == 1


def test_outcomes_are_pooled_over_years_even_when_extracts_drop_them():
    office = Office(interval_years=50, follow_up_months=0, capacity=100).farms(200).run(START)
    first = office.visits()
    for visit in first:
        office.record(
            visit.holding_id, "2025-03-01", "other", "minor" if visit.ground == "risk" else None
        )
    office.run("2026-01-05").run("2026-02-01", records=[])
    assert str(office.ledger.plan_from) == "2026-01-01"
    outcomes = outcomes_by_ground(office.ledger)
    assert {row.ground: (row.made, row.found.value) for row in outcomes.grounds} == {
        "random": (20, 0),
        "risk": (80, 1),
    }
    assert 0.8 < outcomes.difference.low < outcomes.difference.value == 1
    picks = [
        {v.holding_id for v in year if v.ground == "risk"} for year in (first, office.visits())
    ]
    assert {row.holding_id for row in picked_again(office.ledger)} == picks[0] & picks[1] != set()


def test_a_list_worse_than_chance_leaves_its_visits_to_the_others_and_then_to_the_lot():
    office = Office(capacity=30, reserve_share=0).farms(10, "C").farms(90, "P", species=["pigs"])
    office.worse_than_chance = ["pigs"]
    office.run("2025-01-01")
    assert {visit.species for visit in office.visits(None, "risk")} == {"cattle"}
    assert len(office.visits()) == 30 and len(office.visits(None, "random")) >= 20


def test_a_mixed_farm_expects_violations_of_all_species_and_is_chosen_by_a_sound_list():
    scores = pd.DataFrame(
        [("A", "cattle", 0.1, "better"), ("A", "pigs", 0.3, "worse"), ("B", "pigs", 0.5, "worse")],
        columns=["holding_id", "species", "risk", "standing"],
    ).assign(canton="BE", score=[1, 1, 2], canton_rank=[1, 2, 1])
    farms = candidates(scores)[["species", "chooses", "risk"]]
    assert farms.to_numpy().tolist() == [["cattle", True, 0.4], ["pigs", False, 0.5]]


def test_the_share_that_lists_choose_leaves_out_owed_and_random_visits():
    office = Office(capacity=30).farms(20, "D", last_basic="2021-06-01").farms(80)
    ledger = office.run(START).ledger
    owing = replace(ledger, duties=[replace(duty, state="unplanned") for duty in ledger.duties])
    assert share_chosen(owing, office.holdings, office.settings) == 0.8 * 10 / 80
