"""The named features against a plain implementation that shares nothing with them."""

import math
import random
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from features.network.chains import network_features
from features.network.moves import MOVE
from tests.tables import extracts, features, fitted, holdings

FARMS = "ABCDE"
AS_OF, START = date(2024, 3, 1), date(2021, 3, 1)
HEADER = ("animal_id", "holding_id", "event", "event_date", "notified_on")


def lives(seed):
    """Each animal's events in their true order, with gaps, losses and late notifications."""
    rng = random.Random(seed)
    for animal in range(40):
        day = AS_OF - timedelta(rng.choice([rng.randrange(1500), rng.randrange(-20, 130)]))
        farm = rng.choice(FARMS)
        life = [(farm, "stillbirth" if rng.random() < 0.1 else "birth", day)]
        while life[-1][1] in ("birth", "arrival") and rng.random() < 0.8:
            day += timedelta(rng.choice([1, 5, 29, 30, 400]))
            life.append(
                (farm, rng.choice(["departure"] * 5 + ["death", "slaughter", "export"]), day)
            )
            if life[-1][1] == "departure" and rng.random() < 0.9:
                farm, day = (
                    rng.choice(FARMS.replace(farm, "")),
                    day + timedelta(rng.choice([0, 0, 2])),
                )
                life.append((farm, "arrival", day))
        # Notifications are late but in order, so that what is known is never contradictory.
        notified = date.min
        yield [
            (f"a{animal}", *e, notified := max(notified, e[2] + timedelta(rng.randrange(12))))
            for e in life
        ]


def reach(moves, root):
    earliest = {root: -math.inf}
    for _ in moves:
        for origin, destination, day in moves:
            if earliest.get(origin, math.inf) <= day < earliest.get(destination, math.inf):
                earliest[destination] = day
    return len(earliest) - 1


def plain_network(moves, farm):
    return {
        "suppliers": len({a for a, b, _ in moves if b == farm}),
        "buyers": len({b for a, b, _ in moves if a == farm}),
        "chain_in": reach([(b, a, -day) for a, b, day in moves], farm),
        "chain_out": reach(moves, farm),
    }


def plain_features(all_lives, farm):
    def share(above, below):
        return above / below if below else math.nan

    heads, days, kinds, delays, lost, moves = 0, 0, [], [], [], []
    for life in all_lives:
        known = [event for event in life if event[4] < AS_OF]
        for (_, at, kind, day, notified), after in zip(known, [*known[1:], None], strict=False):
            if after and after[2] == "arrival" and after[3] >= AS_OF - timedelta(91):
                moves.append((at, after[1], after[3].toordinal()))
            if at != farm:
                continue
            if kind in ("birth", "arrival"):
                heads += after is None
                days += max(((after[3] if after else AS_OF) - max(day, START)).days, 0)
            if day >= START:
                kinds.append(kind)
                if kind == "departure":
                    delays.append((notified - day).days)
                    if (AS_OF - day).days >= 30:
                        lost.append(after is None)
    stillbirths = kinds.count("stillbirth")
    return plain_network(moves, farm) | {
        "head_count": heads,
        "animal_years": days / 365.25,
        "deaths_per_100_animal_years": share(100 * kinds.count("death"), days / 365.25),
        "stillbirth_share": share(stillbirths, kinds.count("birth") + stillbirths),
        **{f"departure_delay_p{p}": np.percentile(delays or [math.nan], p) for p in (5, 50, 95)},
        "lost_share": share(sum(lost), len(lost)),
    }


@settings(max_examples=8)
@given(st.integers(0, 10**6))
def test_named_cattle_features_equal_the_plain_implementation(seed):
    all_lives = list(lives(seed))
    rows = [event for life in all_lives for event in life]
    random.Random(seed).shuffle(rows)
    table = features(AS_OF, holdings=holdings(FARMS), cattle_events=[HEADER, *rows])
    for farm in FARMS:
        expected = plain_features(all_lives, farm)
        assert table.loc[farm, list(expected)].to_dict() == pytest.approx(expected, nan_ok=True)


@settings(max_examples=100)
@given(st.sets(st.tuples(st.integers(0, 7), st.integers(0, 7), st.integers(-3, -1)), max_size=25))
def test_contact_chains_equal_a_plain_search(moves):
    moves = [move for move in moves if move[0] != move[1]]
    found = pd.DataFrame(network_features(np.array(moves * 2, MOVE), np.arange(8)))
    assert found.to_dict("records") == [plain_network(moves, farm) for farm in range(8)]


@settings(max_examples=6)
@given(st.integers(0, 10**6))
def test_later_records_and_row_order_change_nothing_in_contradictory_histories(seed):
    rng = random.Random(seed)
    kinds = ["birth", "stillbirth", "import", "export", "death", "slaughter", "day_stay"]
    kinds += ["arrival", "departure"] * 8
    days = [AS_OF + timedelta(rng.randrange(-60, 10, 3)) for _ in range(300)]
    rows = [
        (
            f"a{rng.randrange(30)}",
            rng.choice(FARMS),
            rng.choice(kinds),
            day,
            day + timedelta(rng.randrange(25)),
        )
        for day in days
    ]
    known = [row for row in reversed(rows) if row[4] < AS_OF]
    whole, cut = (
        features(AS_OF, holdings=holdings(FARMS), cattle_events=[HEADER, *r]) for r in (rows, known)
    )
    pd.testing.assert_frame_equal(whole, cut, check_exact=True)


def test_network_equals_epicontacttrace(reference_data):
    folder = reference_data / "epicontacttrace"
    moves = pd.read_parquet(folder / "transfers.parquet")
    expected = pd.read_parquet(folder / "expected_network_summary.parquet")
    moves = list(zip(moves["source"], moves["destination"], moves["t"].astype(str), strict=True))
    farms = [str(root) for root in expected["root"]]
    transports = [
        ("origin_id", "destination_id", "event_date", "head_count"),
        *((*m, 1) for m in moves),
    ]
    events = [HEADER[:4]]
    for n, (origin, destination, day) in enumerate(moves):
        events += [(n, origin, "departure", day), (n, destination, "arrival", day)]
    listed = [("holding_id", "canton", "species"), *((farm, "SE", "cattle;pigs") for farm in farms)]
    with extracts(holdings=listed, pig_transports=transports, cattle_events=events) as loaded:
        for species in ("cattle", "pigs"):
            table = fitted(loaded, "2005-11-01", species).loc[farms]
            ours = table[["suppliers", "buyers", "chain_in", "chain_out"]]
            theirs = expected[
                ["inDegree", "outDegree", "ingoingContactChain", "outgoingContactChain"]
            ]
            assert ours.to_numpy().tolist() == theirs.to_numpy().tolist()


def test_french_herds_animal_years(reference_data):
    folder = reference_data / "french_dairy_herds"
    stays = pd.read_parquet(folder / "mvt.parquet")
    arrivals = {"N": "birth", "A": "arrival", "P": "arrival"}
    leavings = {
        "B": "slaughter",
        "C": "slaughter",
        "M": "death",
        "E": "departure",
        "H": "departure",
    }
    stays = stays.assign(
        cause_in=stays["cause_in"].map(arrivals), caus_out=stays["caus_out"].map(leavings)
    )
    stays = stays[["anim_id", "herd_id", "date_in", "cause_in", "date_out", "caus_out"]]
    header = ("animal_id", "holding_id", "arrived_on", "arrival_event", "left_on", "leaving_event")
    rows = [header, *stays.astype(str).fillna("").itertuples(index=False)]
    table = features("2011-01-01", holdings=holdings(stays["herd_id"].unique()), cattle_stays=rows)
    reference = pd.read_csv(folder / "reference_herd_year.csv").query("year >= 2008")
    years = reference.groupby("herd_id")["animal_days"].sum() / 365.25
    assert ((table.loc[years.index, "animal_years"] / years - 1).abs() <= 0.02).sum() >= 95


def test_work_cut_into_many_parts_gives_the_same_features(monkeypatch):
    rows = [HEADER, *(event for life in lives(1) for event in life)]
    whole = features(AS_OF, holdings=holdings(FARMS), cattle_events=rows)
    monkeypatch.setattr("registries.histories.building.part_count", lambda *_, **__: 23)
    monkeypatch.setattr("features.movements.individual.measures.part_count", lambda *_, **__: 3)
    monkeypatch.setattr("registries.histories.history._ANIMALS_AT_ONCE", 2)
    cut = features(AS_OF, holdings=holdings(FARMS), cattle_events=rows)
    pd.testing.assert_frame_equal(whole, cut, check_exact=True)
