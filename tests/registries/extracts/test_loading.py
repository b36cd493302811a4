import csv
import random
import re
from collections import Counter
from dataclasses import asdict
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pytest

from features.inspections.known import gather_visits
from pipelines.settings import load_settings
from registries import tables
from registries.checks.coverage import Span, ThinMonth, covered_span, thin_months
from registries.errors import UserError
from registries.extracts.loading import load_extracts
from registries.extracts.quality import assess_quality
from registries.extracts.rejects import rejected_rows, write_rejects
from registries.histories.events import NOTIFICATION
from registries.reference import reference_page
from tests.tables import cattle_events

DOCS = Path(__file__).parents[3] / "docs/reference"
VISITS = "holding_id,species,inspected_on,violation\n"
EVENTS = "animal_id,holding_id,event,event_date,notified_on\n"


def rows(extracts, query):
    return extracts.db.execute(f"{query} ORDER BY ALL").fetchall()


def days(first, last):
    return [first + timedelta(n) for n in range((last - first).days + 1)]


def test_holdings_get_coordinates_and_species(load):
    found = load(
        holdings="holding_id;Kanton;Betriebsform;east;north;species\n"
        "1;be;01;600000;200000;Rinder, Schweine\n1;BE;1;600000;200000;Sheep\n2;FL;12;0;0;\n"
    )
    assert rows(
        found, "SELECT canton, holding_type, east, round(lat, 3), round(lon, 3) FROM holdings"
    ) == [
        ("BE", "all_year", 2_600_000, 46.951, 7.439),
        ("LI", "abattoir", None, None, None),
    ]
    assert rows(found, "FROM holding_species") == [(0, "cattle"), (0, "pigs"), (0, "sheep")]


def test_findings_decide_welfare_visits(load):
    found = load(
        inspections="holding_id,species,inspected_on,inspection_id,topic\nH1,cattle,2020-01-01,K1,\n"
        "H1,pigs,2020-01-01,K1,Tierschutz\nH2,pigs,2020-01-01,K2,\nH3,pigs,2020-01-01,K3,Hygiene\n",
        findings="inspection_id,category,species,severity\nK1,Water,pigs,wesentlich\nK2,light,,NK\n",
    )
    gather_visits(found.db, found, date.max)
    assert rows(found, "SELECT holding, species, violation, kind, announced FROM visits") == [
        (0, "cattle", False, "routine", True),
        (0, "pigs", True, "routine", True),
        (1, "pigs", False, "routine", True),
    ]


def test_links_split_counts_and_share_visits_once(load):
    links = [
        f"{t},{pair}\n"
        for t in ("livestock", "inspections", "programmes")
        for pair in ("A,H1", "A,H2", "B,H2")
    ]
    found = load(
        id_links="table,source_id,holding_id\n" + "".join(links * 2),
        livestock="holding_id,year,species,head_count\nA,2020,cattle,10\nB,2020,cattle,1\n",
        inspections=VISITS + "A,cattle,2020-01-01,Ja\nB,cattle,2020-01-01,oui\n",
        programmes="holding_id,year,programme\nA,2020,Weidebeitrag\nB,2020,5417\n",
    )
    assert rows(found, "SELECT holding, head_count FROM livestock") == [(0, 5), (1, 1), (1, 5)]
    assert rows(found, "SELECT holding, violation FROM inspections") == [(0, True), (1, True)]
    assert rows(found, "FROM programmes") == [
        (h, 2020, "RAUS", None, date(2020, 12, 31)) for h in (0, 1)
    ]


@pytest.mark.parametrize("none", ["", "NA"])
def test_two_counts_without_a_category_disagree_however_that_is_written(load, none):
    header = "holding_id,year,species,category,head_count\n"
    with pytest.raises(UserError, match="rows with the same key disagree"):
        load(livestock=f"{header}H1,2020,cattle,,10\nH1,2020,cattle,{none},4\n")


def test_stays_become_events_of_the_same_animal(load):
    found = load(
        animals="animal_id,breed,name\nCH 120.1234.5678.9,HOLSTEIN,Bella\nB,Yak,4711\nC,,\n",
        cattle_stays="animal_id,holding_id,arrived_on,left_on\nch120123456789,Z,2020-01-01,2020-02-01\n",
    )
    events = cattle_events(found)[["kind", "holding", "breed_type", "real_name"]]
    dairy = 0
    assert events.to_numpy().tolist() == [["arrival", 3, dairy, 1], ["departure", 3, dairy, 1]]
    assert found.has("cattle_events") and not found.has("cattle_events", "notified_on")


def test_a_number_or_an_empty_cell_is_no_real_name(load):
    found = load(
        animals="animal_id,name\nA,Bella\nB,4711\nC,\n",
        cattle_stays="animal_id,holding_id,arrived_on\nA,Z,2020-01-01\nB,Z,2020-01-02\nC,Z,2020-01-03\n",
    )
    assert cattle_events(found).sort_values("day")["real_name"].tolist() == [1, 0, 0]


def test_all_reasons_to_stop_come_in_one_go(load):
    with pytest.raises(UserError) as stop:
        load(
            holdings="holding_id,canton\n012,BE\nH1,BE\n",
            inspections=VISITS + "X,cattle,2020-01-01,no\n",
            livestock="holding_id,year\nH1,2020\n",
            farm_structure="holding_id,year\n12,2020\n",
            animals_2020="animal_id\nA\n",
        )
    for cause in (
        "0% of its rows match holdings",
        "`head_count` is missing",
        "leading zeros, which",
        "animals_2020.csv",
    ):
        assert cause in str(stop.value)


def test_findings_that_match_no_visit_stop(load):
    with pytest.raises(UserError, match="would seem to have passed"):
        load(
            inspections="holding_id,species,inspected_on,inspection_id\nH1,pigs,2020-01-01,001\n",
            findings="inspection_id,category\n1,water\n",
        )


def test_as_of_follows_the_movements_and_refuses_stale_ones(load):
    found = load(
        cattle_events=EVENTS + "A,H1,birth,2020-01-05,\nA,H1,death,2020-03-01,2020-03-09\n",
        inspections=VISITS + "H1,cattle,2020-06-01,no\n",
    )
    assert found.resolve_as_of(None) == date(2020, 3, 2)
    assert found.coverage("cattle_events", date(2020, 3, 9)) == Span(
        date(2020, 1, 5), date(2020, 1, 5)
    )
    assert found.resolve_as_of(date(2020, 4, 1)) == date(2020, 4, 1)
    with pytest.raises(UserError, match="cattle_events ends on 2020-03-01"):
        found.resolve_as_of(date(2020, 4, 2))


def test_quality_and_rejects_name_nobody(load, tmp_path):
    found = load(
        holdings="holding_id,canton\nSECRET,BE\nSECRET,BE\n",
        cattle_events=EVENTS + "A,SECRET,birth,2020-01-05,\n",
    )
    found.db.execute("UPDATE rejects SET file = ' =1+1.csv'")
    quality = assess_quality(found, date(2020, 2, 1))
    write_rejects(rejected_rows(found), tmp_path / "rejects.csv")
    assert "SECRET" not in repr(quality)
    assert asdict(quality.tables[0]) == {
        "table": "holdings",
        "files": 1,
        "rows_read": 2,
        "rows_used": 1,
        "rows_rejected": 1,
    }
    assert list(csv.reader((tmp_path / "rejects.csv").read_text().splitlines()))[1][:3] == [
        "holdings",
        "' =1+1.csv",
        "3",
    ]


def test_coverage_ignores_old_births_and_stray_dates():
    span = Span(date(2019, 1, 1), date(2021, 12, 31))
    counts = dict.fromkeys(days(date(2005, 1, 1), span.start), 10) | dict.fromkeys(
        days(span.start, span.end), 100
    )
    found = covered_span(counts | {date(2023, 5, 1): 2, date(2091, 1, 1): 1})
    assert found.end == span.end and abs(found.start - span.start).days <= 5


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("winter", "summer"), [(0.1, 0.1), (0.9, 0.05), (0.9, 0)])
def test_coverage_spans_sparse_and_seasonal_records(seed, winter, summer):
    chance = random.Random(seed)
    counts = {
        day: 1
        for day in days(date(2019, 1, 1), date(2023, 8, 31))
        if chance.random() < (winter if day.month < 4 else summer)
    }
    found = covered_span(counts)
    assert sum(found.start <= day <= found.end for day in counts) >= 0.97 * len(counts)


def test_a_thin_month_is_found_and_a_quiet_season_is_not():
    counts = Counter(
        {day: 2 if day.month == 7 else 20 for day in days(date(2019, 1, 1), date(2022, 12, 31))}
    )
    counts -= Counter(dict.fromkeys(days(date(2020, 3, 1), date(2020, 3, 31)), 19))
    assert thin_months(counts, covered_span(counts)) == [ThinMonth("2020-03", 31, 620)]


def test_french_stays_load_by_the_documented_mapping(db, folder, reference_data):
    source = reference_data / "french_dairy_herds"
    herds = db.execute(
        "SELECT DISTINCT herd_id FROM read_parquet(?)", [str(source / "mvt.parquet")]
    ).fetchall()
    extracts = folder(holdings="holding_id,canton\n" + "".join(f"{herd},FR\n" for (herd,) in herds))
    (extracts / "mvt.parquet").write_bytes((source / "mvt.parquet").read_bytes())
    blocks = re.findall(r"```toml\n(.*?)```", (DOCS / "reading.md").read_text("utf-8"), re.DOTALL)
    (extracts / "farmrisk.toml").write_text(next(block for block in blocks if "mvt" in block))
    found = load_extracts(db, extracts, load_settings(None, extracts).input, ("holdings",))
    assert found.reports["cattle_stays"].rows_used == 18_082
    [(notifications, _)] = found.histories["cattle"].parts
    assert Counter(
        tables.EVENTS[kind] for kind in np.fromfile(notifications, NOTIFICATION)["kind"]
    ) == {
        "birth": 12_842,
        "arrival": 3_048 + 2_192,
        "departure": 3_356 + 2_096 + 1,
        "death": 1_694,
        "slaughter": 10_393 + 101,
    }
    span = found.coverage("cattle_events")
    assert span.start <= date(2006, 1, 1) and date(2010, 12, 31) <= span.end < date(2015, 1, 1)


def test_the_reference_page_follows_the_declarations():
    """Rewrite it with `python -m registries.reference docs/reference/input-tables.md`."""
    assert (DOCS / "input-tables.md").read_text("utf-8") == reference_page()
