from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.planning.basis import EarlierPlan, extend_ledger, make_basis
from models.planning.capacity import share_capacity
from models.planning.summary import outcomes_by_ground, picked_again, summarise_plan
from models.planning.visits import candidates, plan_visits
from models.settings import PlanSettings
from registries.errors import UserError

START, RECORDS = date(2024, 1, 1), date(2018, 1, 1)
DEFAULTS = PlanSettings()


def visits(*rows):
    columns = ["holding_id", "species", "inspected_on", "kind", "violation"]
    frame = pd.DataFrame(rows, columns=columns).assign(announced=False)
    return frame.astype({"holding_id": "str", "inspected_on": "datetime64[us]", "violation": bool})


def world(seed, n=120):
    rng = np.random.default_rng(seed)
    ids = pd.Index([f"h{k:03}" for k in range(n)], name="holding_id")
    holdings = pd.DataFrame({"canton": rng.choice(["BE", "LU", "UR"], n, p=[0.6, 0.35, 0.05])}, ids)
    holdings = holdings.assign(holding_type="all_year", livestock_units=20.0, opened_on=pd.NaT)
    scores = pd.concat([holdings.assign(species="cattle"), holdings[::4].assign(species="pigs")])
    scores = scores.reset_index().assign(score=rng.random(len(scores)))
    scores["risk"] = scores["score"] / 5
    scores["canton_rank"] = scores.groupby(["canton", "species"])["score"].rank(ascending=False)
    days = pd.Timestamp(START) - pd.to_timedelta(rng.integers(1, 1460, n), "D")
    past = visits(
        *((h, "cattle", d, "routine", rng.random() < 0.1) for h, d in zip(ids, days, strict=True))
    )
    return holdings, scores, past


def plan(holdings, scores, past, settings=DEFAULTS, overrides=(), start=START, earlier=None):
    overrides = pd.DataFrame(overrides, columns=["holding_id", "action"])
    basis = make_basis(holdings, past, start, RECORDS, overrides, settings, earlier)
    return plan_visits(candidates(scores), basis, settings, seed=0), basis


def test_owed_visits():
    holdings, scores, _ = world(0, 8)
    holdings.loc["h004", "holding_type"] = "summering"
    holdings.loc["h005", "opened_on"] = pd.Timestamp("2021-01-01")
    past = visits(
        ("h000", "cattle", "2023-05-01", "routine", True),
        ("h001", "cattle", "2023-05-01", "routine", True),
        ("h001", "cattle", "2023-06-01", "follow_up", False),
        ("h002", "cattle", "2021-12-31", "routine", True),
        ("h003", "cattle", "2020-12-31", "routine", False),
        ("h003", "cattle", "2023-01-01", "suspicion", False),
        ("h007", "cattle", "2021-01-01", "routine", False),
    )
    owed = plan(holdings, scores, past)[1].owed
    assert {h: (row.ground, str(row.due_on.date())) for h, row in owed.iterrows()} == {
        "h000": ("follow_up", "2024-05-01"),
        "h003": ("due", "2024-12-31"),
        "h006": ("due", "2022-01-01"),
    }


@given(st.integers(0, 1000), st.none() | st.integers(0, 150), st.sampled_from([0, 0.2, 1]))
def test_plan_keeps_its_rules(seed, capacity, random_share):
    holdings, scores, past = world(seed)
    made, basis = plan(holdings, scores, past, PlanSettings(capacity, random_share=random_share))
    assert made["holding_id"].is_unique
    assert len(made) == (basis.capacity.sum() if capacity is None else min(capacity, len(holdings)))
    missed = basis.owed.drop(made["holding_id"], errors="ignore")
    assert len(missed) == max(len(basis.owed) - len(made), 0)
    assert sum(row["shortfall"] for row in summarise_plan(made, candidates(scores), basis)) == len(
        missed
    )
    risk = scores.groupby("holding_id")["risk"].max()
    for canton, own in made.groupby("canton"):
        assert (~own["announced"]).mean() >= 0.4
        basic = own.query("ground == 'due'")
        assert 5 * (~basic["announced"]).sum() >= len(basic)
        members = holdings.index[holdings["canton"] == canton]
        left_out = missed.loc[missed.index.intersection(members), "due_on"]
        owed = own[own["ground"].isin(["due", "follow_up"])]
        assert all(planned <= later for planned in owed["due_on"] for later in left_out)
        chosen, drawn = own.query("ground == 'risk'"), own.query("ground == 'random'")
        passed_over = risk[members.difference(own["holding_id"])]
        assert all((passed_over <= picked).all() for picked in risk[chosen["holding_id"]])
        assert abs(len(drawn) - random_share * (len(drawn) + len(chosen))) <= 0.5
        free = len(members.difference(basis.owed.index))
        assert drawn["selection_probability"].tolist() == [len(drawn) / max(free, 1)] * len(drawn)


def test_random_visits_depend_on_the_plan_year_and_not_on_scores_or_order():
    holdings, scores, past = world(1)
    settings = PlanSettings(90, interval_years=50, follow_up_months=0)

    def drawn(scores, start=START):
        made = plan(holdings, scores, past, settings, start=start)[0]
        return set(made.query("ground == 'random'")["holding_id"])

    assert drawn(scores) == drawn(scores.assign(risk=1 - scores["risk"])[::-1])
    assert drawn(scores) != drawn(scores, date(2025, 1, 1))


def test_capacity_goes_to_owed_visits_first_and_then_by_holdings():
    holdings, owed = pd.Series({"BE": 300, "LU": 100}), pd.Series({"BE": 10, "LU": 30})
    assert share_capacity(holdings, owed, PlanSettings()).tolist() == [25, 35]
    assert share_capacity(holdings, owed, PlanSettings(80)).tolist() == [40, 40]
    assert share_capacity(holdings, owed, PlanSettings(20)).tolist() == [5, 15]
    assert share_capacity(holdings, owed, PlanSettings(80, {"LU": 5})).tolist() == [75, 5]
    with pytest.raises(UserError, match="ZZ"):
        share_capacity(holdings, owed, PlanSettings(80, {"ZZ": 5}))


def test_tied_holdings_of_a_rule_do_not_crowd_out_a_ranked_species():
    _, scores, _ = world(2)
    pigs = scores["species"] == "pigs"
    scores.loc[pigs, ["score", "risk"]] = [0, np.nan]
    scores.loc[scores.index[pigs & (scores["canton"] == "BE")][0], "score"] = 1
    top = candidates(scores).query("canton == 'BE'").head(15)
    assert (top["species"] == "pigs").sum() == 1


def test_overrides():
    parts = world(3)
    before, basis = plan(*parts)
    out = before.query("ground == 'risk'")["holding_id"].iloc[0]
    extra = parts[0].index.difference(before["holding_id"])[0]
    after = plan(*parts, overrides=[(out, "remove"), (extra, "add")])[0].set_index("holding_id")
    assert (out in after.index, after.loc[extra, "ground"]) == (False, "added")
    assert len(after) == basis.capacity.sum()
    with pytest.raises(UserError, match="not ranked"):
        plan(*parts, overrides=[("nobody", "add")])


@given(st.integers(0, 1000))
def test_a_rerun_keeps_the_draw_marks_visits_made_and_fills_only_what_is_left(seed):
    holdings, scores, past = world(seed)
    settings = PlanSettings(70)
    first, basis = plan(holdings, scores, past, settings)
    done = first[::3]
    made = visits(
        *((v.holding_id, v.species, "2024-03-01", "routine", False) for v in done.itertuples())
    )
    earlier = EarlierPlan(START, first, basis.capacity.to_dict(), settings)
    reversed_scores = scores.assign(risk=1 - scores["risk"])
    second, _ = plan(holdings, reversed_scores, pd.concat([past, made]), settings, earlier=earlier)
    assert len(second) == 70
    assert second["holding_id"].is_unique
    assert set(second.dropna(subset="completed_on")["holding_id"]) == set(done["holding_id"])
    old, new = (p.query("ground == 'random'").set_index("holding_id") for p in (first, second))
    assert new["selection_probability"].to_dict() == old["selection_probability"].to_dict()


def test_the_ledger_pools_outcomes_over_years_even_when_extracts_drop_them():
    holdings, scores, past = world(4, 400)
    settings = PlanSettings(200, interval_years=50, follow_up_months=0)
    first, second = (
        plan(holdings, scores, past, settings, start=date(y, 1, 1))[0] for y in (2024, 2025)
    )
    made = visits(
        *(
            (v.holding_id, v.species, "2024-03-01", v.ground, v.ground == "risk")
            for v in first.itertuples()
        )
    )
    ledger = extend_ledger(None, first, START, past, settings)
    ledger = extend_ledger(ledger, second, date(2025, 1, 1), made, settings)
    ledger = extend_ledger(ledger, second, date(2025, 1, 1), visits(), settings)
    tips = made.assign(kind="suspicion")
    assert extend_ledger(None, first, START, tips, settings)["completed_on"].isna().all()
    outcome = outcomes_by_ground(ledger)
    assert all(row["planned"] == row["made"] for row in outcome["grounds"])
    assert {row["ground"]: row["found"].value for row in outcome["grounds"]} == {
        "random": 0,
        "risk": 1,
    }
    assert 0.8 < outcome["difference"].low < outcome["difference"].value == 1
    twice = set.intersection(
        *(set(p.query("ground == 'risk'")["holding_id"]) for p in (first, second))
    )
    assert {row["holding_id"] for row in picked_again(ledger)} == twice
