"""Gaps by canton and year are found at any volume, and chance and seasons raise none."""

from datetime import date, timedelta

import numpy as np
import pytest

from features.inspections.labels import label_holdings
from features.inspections.measures import known_visits
from features.settings import FeatureSettings
from registries.checks.gaps import Gap, Rhythm, thin_cantons
from registries.errors import UserError
from tests.tables import extracts, fitted

TODAY = date(2025, 1, 1)
MONTHLY = Rhythm(12, 12, 0.45)
FARMS = [("holding_id", "canton", "species")] + [
    (f"{canton}{n}", canton, "cattle") for canton in ("BE", "LU") for n in range(24)
]


def visits(lost=lambda canton, year: False):
    """Each farm fails once a year."""
    rows = [("holding_id", "species", "inspected_on", "inspection_id", "violation")]
    for year in range(2019, 2025):
        for n, (farm, canton, _) in enumerate(FARMS[1:]):
            day = date(year, 1, 1) + timedelta(n % 24 * 15 + n // 24 * 8)
            rows += [(farm, "cattle", day, f"{farm}-{year}", "yes")] * (not lost(canton, year))
    return rows


def programmes(lost):
    return [("holding_id", "year", "programme", "reported_on")] + [
        (farm, year, "RAUS", date(year, 3 if canton == "BE" else 9, 1))
        for farm, canton, _ in FARMS[1:]
        for year in range(2021, 2025)
        if not lost(canton, year)
    ]


def test_chance_and_seasons_raise_no_gap():
    random = np.random.default_rng(0)
    season = np.tile([3, 3, 2, 1, 0.2, 0, 0, 0, 0.2, 1, 2, 3], 6)
    rates = np.geomspace(0.02, 30, 26)[:, None] * season
    for _ in range(20):
        assert thin_cantons(random.poisson(rates), np.ones(rates.shape), MONTHLY) == []


@pytest.mark.parametrize("rate", [2, 2000])
def test_a_missing_year_is_found_at_any_volume(rate):
    records = np.full((3, 72), rate)
    records[1, 24:36] = rate // 20
    assert thin_cantons(records, np.ones(records.shape), MONTHLY) == [(1, (24, 36))]


def test_a_campaign_that_comes_later_one_year_is_no_gap():
    records = np.tile([0, 0, 500, *[0] * 9], (1, 6))
    records[0, 38], records[0, 41] = 0, 500
    assert thin_cantons(records, np.ones(records.shape), MONTHLY) == []


def test_a_cantons_missing_year_is_no_programme_left():
    rows = programmes(lambda canton, year: (canton, year) == ("LU", 2024))
    with extracts(holdings=FARMS, programmes=rows) as loaded:
        gap = Gap("programmes", "LU", date(2024, 1, 1), date(2024, 12, 31))
        assert loaded.gaps("programmes", TODAY) == [gap]
        table = fitted(loaded, TODAY, "cattle")[["in_raus", "programmes_left"]]
        assert table.loc["BE0"].tolist() == [1, 0] and table.loc["LU0"].isna().all()
        # In June, LU has never reported the running year yet.
        assert loaded.gaps("programmes", date(2024, 6, 1)) == []
        assert fitted(loaded, "2024-06-01", "cattle")["in_raus"].eq(1).all()


def test_a_canton_that_is_absent_altogether_is_a_gap():
    with (
        extracts(holdings=FARMS, inspections=visits(lambda canton, _: canton == "LU")) as loaded,
        pytest.raises(UserError, match=r"gap in canton LU .* accept_gaps"),
    ):
        loaded.require_whole_inspections(TODAY)


def test_rates_divide_by_the_years_around_a_gap():
    rows = visits(lambda _, year: year in (2021, 2022))
    with extracts(holdings=FARMS, inspections=rows) as loaded:
        gap = Gap("inspections", None, date(2021, 1, 1), date(2022, 12, 31))
        assert loaded.gaps("inspections", TODAY) == [gap]
        rates = fitted(loaded, TODAY, "cattle")["visits_per_year"]
    assert rates.tolist() == pytest.approx([1] * 48, abs=0.01)


def test_visits_of_years_without_findings_did_not_pass():
    rows = [row[:-1] for row in visits()]
    found = [("inspection_id", "category")] + [(r[3], "water") for r in rows[-96::2]]
    with extracts(holdings=FARMS, inspections=rows, findings=found) as loaded:
        results = known_visits(loaded, TODAY).set_index("inspected_on")["violation"].sort_index()
        early = date(2019, 1, 1), date(2023, 1, 1)
        assert label_holdings(loaded, "cattle", early, TODAY, FeatureSettings()).empty
        rates = fitted(loaded, TODAY, "cattle")["violations_per_year"]
    assert results["2019":"2022"].isna().all() and results["2023":].mean() == 0.5
    assert rates[["BE0", "BE1"]].tolist() == pytest.approx([1, 0], abs=0.01)
