from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.cli import farmrisk
from registries.errors import UserError
from registries.simulation import World, simulate
from registries.tables import TABLES

SMALL = World(holdings=300, years=3, seed=1, only_cattle_and_pigs=True)
# Many visits and few animals.
THIN = World(holdings=6000, herd_scale=0.02, seed=2, only_cattle_and_pigs=True)
STARTS, ENDS = ("birth", "import", "arrival"), ("departure", "death", "export")


def read(folder):
    tables = {path.stem: pd.read_csv(path) for path in folder.glob("*.csv")}
    return tables | {"truth": pd.read_csv(folder / "truth" / "holdings.csv")}


@pytest.fixture(scope="module")
def extracts(tmp_path_factory):
    made = {}

    def of(world):
        if world not in made:
            folder = tmp_path_factory.mktemp("world")
            simulate(folder, world)
            made[world] = read(folder)
        return made[world]

    return of


def routine(tables):
    return tables["inspections"].query("kind in ('routine', 'random')")


@settings(max_examples=6)
@given(
    seed=st.integers(0, 999),
    shape=st.sampled_from(["swiss", "dealers"]),
    herd_scale=st.sampled_from([0.01, 1]),
    cantons=st.sampled_from([1, 26]),
)
def test_the_smallest_worlds_keep_to_the_declarations(
    tmp_path_factory, seed, shape, herd_scale, cantons
):
    folder = tmp_path_factory.mktemp("tiny")
    simulate(folder, World(50, seed, cantons, years=1, shape=shape, herd_scale=herd_scale))
    tables = read(folder)
    assert TABLES.keys() - tables.keys() == {"cattle_stays", "id_links", "car_times"}
    for name in TABLES.keys() & tables.keys():
        table, rows = TABLES[name], tables[name]
        assert {c.name for c in table.columns if c.required} <= set(rows)
        assert not table.key or not rows.duplicated(list(table.key)).any()
        for column in (c for c in table.columns if c.name in rows):
            values = rows[column.name].dropna()
            if column.kind == "code":
                assert values.isin(column.codes).all()
            if column.kind == "date" and name != "absences":
                assert all(day < "2020-01-01" for day in values)
            if column.name in ("holding_id", "origin_id", "destination_id"):
                assert values.isin(tables["holdings"].holding_id).all()


@pytest.mark.parametrize("shape", ["swiss", "dealers"])
def test_every_life_is_coherent(extracts, shape):
    tables = extracts(replace(SMALL, shape=shape))
    # Late in the history, an event may be missing because it is not notified yet.
    events = tables["cattle_events"]
    events = events[~(events.event_date >= "2021-09-01").groupby(events.animal_id).cummax()]
    place, over = {}, set()
    for animal, holding, event in events[["animal_id", "holding_id", "event"]].to_numpy():
        assert animal not in over
        assert (animal not in place) == (event in ("birth", "stillbirth", "import"))
        assert place.get(animal) == (holding if event in ENDS else None)
        place[animal] = holding if event in STARTS else None
        if event in ("death", "stillbirth", "slaughter", "export"):
            over.add(animal)
    assert set(tables["cattle_events"].animal_id) == set(tables["animals"].animal_id)
    assert (events.notified_on >= events.event_date).all()

    at = events.merge(tables["holdings"], on="holding_id")
    assert set(at.query("event == 'slaughter'").holding_type) == {"abattoir"}
    assert set(at.query("event == 'day_stay'").holding_type) == {"market"}
    assert {"summering", "dealer"} <= set(at.query("event == 'arrival'").holding_type)
    assert (at.event_date.between(at.opened_on, at.closed_on.fillna("9999"))).all()


def test_dams_are_females_old_enough(extracts):
    animals = extracts(SMALL)["animals"]
    pairs = animals.merge(animals, left_on="dam_id", right_on="animal_id", suffixes=("", "_dam"))
    assert len(pairs) == animals.dam_id.count() > 0
    assert set(pairs.sex_dam) == {"female"}
    assert (pd.to_datetime(pairs.born_on) - pd.to_datetime(pairs.born_on_dam)).min().days > 700


def test_declared_cattle_match_the_movements(extracts):
    tables = extracts(SMALL)
    events = tables["cattle_events"]
    change = events.event.isin(STARTS).astype(int) - events.event.isin(ENDS)
    months = pd.date_range("2020-02-01", periods=12, freq="MS").strftime("%Y-%m-%d")
    counted = sum(
        (change * (events.event_date < m)).groupby(events.holding_id).sum() for m in months
    )
    rows = tables["livestock"].query("species == 'cattle' and year == 2020")
    declared = rows.groupby("holding_id").head_count.sum()
    assert np.allclose(declared, counted[declared.index] / 12, atol=0.6, rtol=0.02)


@pytest.mark.parametrize("rate", [0.04, 0.15])
def test_a_quarter_is_visited_and_violations_run_at_the_chosen_rate(extracts, rate):
    tables = extracts(replace(THIN, violation_rate=rate))
    visits = routine(tables)
    assert 0.22 < visits.inspection_id.nunique() / 6 / THIN.holdings < 0.28
    assert visits.violation.mean() == pytest.approx(rate, rel=0.2)
    assert tables["truth"].violation_probability.mean() == pytest.approx(rate, rel=0.1)
    assert tables["inspections"].query("kind == 'suspicion'").violation.mean() > 2.5 * rate
    failed = tables["inspections"].query("violation")[["inspection_id", "species"]]
    found = tables["findings"][["inspection_id", "species"]]
    assert set(map(tuple, failed.to_numpy())) == set(map(tuple, found.to_numpy()))


def test_hidden_quality_shows_in_the_records_and_in_violations(extracts):
    tables = extracts(THIN)
    risk = (
        tables["truth"].query("species == 'cattle'").set_index("holding_id").violation_probability
    )
    joined = tables["programmes"].query("year == 2024").groupby("holding_id").programme.nunique()
    assert -0.8 < risk.corr(joined, method="spearman") < -0.4
    visits = routine(tables)
    risky = visits.holding_id.map(risk) > risk.quantile(0.9)
    assert visits.violation[risky].mean() > 3 * visits.violation.mean()


def test_chance_violations_do_not_repeat_but_cost_the_programmes_for_good(extracts):
    tables = extracts(replace(THIN, chance=True, violation_rate=0.15))
    visits = tables["inspections"]
    assert set(tables["truth"].violation_probability) == {0.15}
    assert np.allclose(visits.groupby("kind").violation.mean(), 0.15, atol=0.05)
    first = visits.query("violation").groupby("holding_id").inspected_on.min().str[:4].astype(int)
    last = tables["programmes"].groupby("holding_id").year.max()
    assert (first - last).min() == 1


def test_herd_scale_multiplies_events_on_the_same_holdings(extracts):
    one, three = extracts(SMALL), extracts(replace(SMALL, herd_scale=3))
    assert one["holdings"].equals(three["holdings"])
    assert three["animals"].animal_id.is_unique
    for name in ("cattle_events", "pig_transports"):
        assert len(three[name]) / len(one[name]) == pytest.approx(3, rel=0.07)


def test_sheep_and_poultry_come_on_top_of_the_same_cattle_and_pigs(extracts):
    fewer, more = extracts(SMALL), extracts(replace(SMALL, only_cattle_and_pigs=False))
    assert more.keys() - fewer.keys() == {"animal_events", "transports"}
    assert set(more["inspections"].species) == {"cattle", "pigs", "sheep", "poultry"}
    for name, rows in fewer.items():
        same = more[name]
        if name in ("animals", "inspections", "findings", "truth"):
            same = same.query("species in ('cattle', 'pigs')").reset_index(drop=True)
        assert same.equals(rows), name
    events = more["animal_events"].query("event_date < '2021-01-01'")
    counted = events.event.isin(STARTS).sum() - events.event.isin(ENDS).sum()
    declared = more["livestock"].query("species == 'sheep' and year == 2020").head_count.sum()
    assert counted == pytest.approx(declared, rel=0.3)


def test_a_few_dealers_dominate_their_world(extracts):
    tables = extracts(replace(SMALL, shape="dealers"))
    arrivals = tables["cattle_events"].query("event == 'arrival'").holding_id
    assert arrivals.value_counts(normalize=True).head(5).sum() > 0.3


def test_the_command_repeats_itself_and_keeps_what_exists(tmp_path):
    def events(name, seed):
        arguments = ["simulate", str(tmp_path / name), "--holdings=60", "--years=1", "--seed", seed]
        CliRunner().invoke(farmrisk, arguments, catch_exceptions=False)
        return (tmp_path / name / "cattle_events.csv").read_bytes()

    assert events("a", "1") == events("b", "1") != events("c", "2")
    with pytest.raises(UserError, match="not an empty folder"):
        events("a", "1")


@pytest.mark.parametrize(
    "choice",
    [
        {"holdings": 3},
        {"seed": -1},
        {"violation_rate": float("nan")},
        {"shape": "round"},
        {"first_day": date(2020, 3, 1)},
        {"holdings": 500_000, "herd_scale": 100},
    ],
)
def test_impossible_worlds_are_refused(choice):
    with pytest.raises(UserError, match="must be"):
        World(**choice)


def test_inspectors_differ_and_keep_to_their_canton_and_farms_repeat_their_defects(extracts):
    tables = extracts(replace(THIN, violation_rate=0.15))
    visits = routine(tables).merge(tables["holdings"])
    assert (visits.inspector_id.str.partition("-")[0] == visits.canton).all()
    usual = visits.groupby("canton").violation.transform("mean")
    assert (visits.violation / usual).groupby(visits.inspector_id).mean().std() > 0.15
    found = tables["findings"].merge(tables["inspections"]).query("species == 'cattle'")
    pairs = found.merge(found, on="holding_id").query("inspection_id_x < inspection_id_y")
    by_chance = (found.category.value_counts(normalize=True) ** 2).sum()
    assert (pairs.category_x == pairs.category_y).mean() > 1.5 * by_chance
