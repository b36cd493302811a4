from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from scipy.special import expit

from features.examples import pasts
from features.history.judged import excess_log_odds
from features.history.strictness import strictness_in_results
from features.measuring import Day
from features.settings import FeatureSettings
from registries.species import species_named
from tests.tables import extracts, features, holdings

TODAY, CATTLE = date(2025, 1, 1), species_named("cattle")
HEADER = ("holding_id", "species", "inspected_on", "violation", "kind")
CROWD = [f"F{number:02}" for number in range(60)]
USUAL = [
    (farm, "cattle", f"{year}-{1 + k % 12:02}-10", (k + year) % 10 == 0, "routine")
    for k, farm in enumerate(CROWD)
    for year in range(2020, 2025)
]


@given(st.integers(0, 1000))
def test_excess_log_odds_is_the_posterior_mode(seed):
    rng = np.random.default_rng(seed)
    found, weight, usual = rng.random(6) < 0.5, rng.random(6), rng.normal(-2, 1, 6)
    visits = pd.DataFrame({"violation": found, "usual": usual, "strictness": 0.0})

    def loss(x):
        return (weight * (np.logaddexp(0, usual + x) - found * (usual + x))).sum() + x**2 / 2.88

    excess = excess_log_odds(visits, np.zeros(6, int), weight, 1.2, groups=2)
    assert excess == pytest.approx([minimize_scalar(loss).x, 0], abs=1e-4)


def test_a_record_fades_counts_other_species_and_leaves_few_ties():
    own = [
        ("new", "cattle", "2024-10-01", True, "routine"),
        ("old", "cattle", "2020-10-01", True, "routine"),
        ("pigs", "pigs", "2024-10-01", True, "routine"),
        ("clean", "cattle", "2024-10-01", False, "routine"),
        ("once_clean", "cattle", "2020-10-01", False, "routine"),
    ]
    order = ["new", "old", "unseen", "once_clean", "clean"]
    farms = features(
        TODAY, holdings=holdings([*CROWD, *order, "pigs"]), inspections=[HEADER, *USUAL, *own]
    )
    for name in ("violation_rate", "record_short", "record_medium", "record_long"):
        assert (farms.loc[order, name].diff()[1:] < 0).all()
    assert farms.loc["old", "record_short"] < 1.01 < 1.5 < farms.loc["old", "record_long"]
    assert farms.loc["unseen", "violation_rate"] == pytest.approx(0.1, abs=0.02)
    assert farms.loc["pigs", "record_long"] == 1 < farms.loc["pigs", "record_other_species"]
    assert farms.loc["pigs", "violation_rate"] > farms.loc["unseen", "violation_rate"]


def test_neighbours_leave_out_the_farm_itself_and_visits_on_suspicion():
    places = [("holding_id", "canton", "species", "lat", "lon")]
    places += [(farm, "BE", "cattle", 47, 7.4 + k / 1000) for k, farm in enumerate(CROWD)]

    def record(*more):
        farms = features(TODAY, holdings=places, inspections=[HEADER, *USUAL, *more])
        return farms["neighbours_record"]

    before = record()
    assert record(("F00", "cattle", "2024-11-20", True, "suspicion")).equals(before)
    change = record(("F00", "cattle", "2024-11-20", True, "routine")) / before
    assert change["F01"] > 1.03
    assert change["F00"] == pytest.approx(change["F59"], abs=0.01) and change["F00"] < 1


def test_a_partners_record_needs_five_visited_partners():
    loads = [("origin_id", "destination_id", "event_date", "head_count")]
    for buyer, count in (("many", 5), ("few", 4)):
        loads += [(f, buyer, f"2024-{m:02}-05", 9) for f in CROWD[:count] for m in range(1, 13)]
    visits = [(farm, "pigs", day, farm < "F05", kind) for farm, _, day, _, kind in USUAL]
    farms = features(
        TODAY,
        "pigs",
        holdings=holdings([*CROWD, "many", "few"], "pigs"),
        inspections=[HEADER, *visits],
        pig_transports=loads,
    )
    assert farms.loc["many", "partners_record"] > 3
    assert np.isnan(farms.loc["few", "partners_record"])


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_strictness_is_told_from_bad_farms_where_inspectors_overlap(seed):
    """Inspector 0 is strict. Inspector 1 is not, but mostly gets the bad farms."""
    rng, farm = np.random.default_rng(seed), np.arange(600).repeat(15)
    who = np.where(rng.random(len(farm)) < 0.5, farm % 4, rng.integers(4, size=len(farm)))
    found = rng.random(len(farm)) < expit(-2 + 1.5 * (who == 0) + 1.5 * (farm % 4 == 1))
    visits = pd.DataFrame({"holding": farm, "inspector": who, "violation": found})
    visits = visits.assign(prompted=False, period=0, canton="BE")
    effects = pd.Series(strictness_in_results(visits)).groupby(who).first()
    assert (effects - effects[2:].mean())[:2].tolist() == pytest.approx([1.5, 0.1], abs=0.35)


def test_a_score_given_at_the_visit_loses_its_inspectors_part_and_no_other_does():
    who = [(int(farm[1:]) // 2 + (day < "2021")) % 2 for farm, _, day, *_ in USUAL]
    visits = [(*row, f"I{k}") for row, k in zip(USUAL, who, strict=True)]
    rows = [("holding_id", "observed_on", "points", "doses")]
    for (farm, _, day, *_), k in zip(USUAL, who, strict=True):
        rows += [
            (farm, date.fromisoformat(day) + timedelta(1), 90 - 10 * k + int(farm[1:]) % 2, "")
        ]
        rows += [(farm, date.fromisoformat(day) - timedelta(9), "", 3 + k)]
    tables = {"inspections": [(*HEADER, "inspector_id"), *visits], "indicators": rows}
    with extracts(holdings=holdings(CROWD), **tables) as loaded:
        snapshot = Day(loaded, TODAY, FeatureSettings()).snapshot(CATTLE)
    points, doses = (snapshot.features[f"mean_medium_{name}"] for name in ("points", "doses"))
    assert points["F02"] - points["F00"] == pytest.approx(0, abs=0.2)
    assert points["F01"] - points["F00"] == pytest.approx(1, abs=0.2)
    assert doses["F02"] - doses["F00"] > 0.7
    assert {"indicator_points", "violation_share"} <= snapshot.unfair
    assert "indicator_doses" not in snapshot.unfair


def test_training_has_a_row_per_visit_with_the_papers_weights():
    own = [
        ("A", "cattle", "2024-01-01", True, "routine", True),
        ("A", "cattle", "2024-12-31", False, "risk", False),
        ("A", "cattle", "2024-03-01", True, "suspicion", False),
        ("A", "cattle", "2024-05-01", True, "follow_up", False),
    ]
    visits = [(*HEADER, "announced"), *((*row, True) for row in USUAL), *own]
    with extracts(holdings=holdings([*CROWD, "A"]), inspections=visits) as loaded:
        rows = pasts(Day(loaded, TODAY, FeatureSettings()), [CATTLE], 2)["cattle"].before(TODAY, 2)
    assert rows.snapshot.holding_ids[rows.visits["row"]].tolist() == [*rows.visits["holding_id"]]
    visits = rows.visits.query("holding_id == 'A'")
    assert visits["unbiased"].tolist() == visits["violation"].tolist() == [True, False]
    assert visits["weight"].tolist() == pytest.approx([0.8 * 0.5**0.5, 1], abs=1e-3)
