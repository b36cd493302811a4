"""From the office's tables to each inspector's pack, with real numbers and under pseudonyms."""

import json
import re
from datetime import date, timedelta

import icalendar
import pandas as pd
import pytest

from pipelines.commands.finished import explain, reveal
from pipelines.commands.pseudonymise import pseudonymise
from registries.errors import UserError
from tests.pipelines.job.test_run import text_of
from tests.registries.test_input_commands import call
from tests.running import run_job
from tests.tables import write

AS_OF = date(2025, 1, 6)
FARMS = [f"0{7100 + number}" for number in range(30)]
TABLES = {
    "holdings": [
        ("holding_id", "canton", "species", "lat", "lon"),
        *(
            (name, "BE", "cattle", 46.9 + k / 300, 7.4 + k % 5 / 100)
            for k, name in enumerate(FARMS)
        ),
    ],
    "inspections": [
        ("Hof", "species", "Tag", "violation", "Art"),
        *((name, "cattle", f"2021-01-{k + 1:02}", "no", "G") for k, name in enumerate(FARMS[:20])),
        *((name, "cattle", "2024-12-01", "no", "G") for name in FARMS[20:]),
    ],
    "inspectors": f"""
        inspector_id,canton,lat,lon,days_per_month,species,barred
        Anna,be,46.9,7.4,6,"Rind, pigs","{FARMS[0].lstrip("0")}; {FARMS[1]}"
        Anna,be,46.9,7.4,6,,{FARMS[2]}
        Beat,BE,47.0,7.4,6,,""",
    "absences": "inspector_id,first_day,last_day\nAnna,06.01.2025,2025-01-12",
    "contacts": [
        ("holding_id", "Name", "Telefon"),
        *((name, f"=Bauer{name[1:]}", "031555") for name in FARMS),
        (FARMS[0], "Bauerin", "031555"),
    ],
}
MAPPING = {"columns": {"holding_id": "Hof", "inspected_on": "Tag", "kind": "Art"}}
MAPPING |= {"codes": {"kind": {"G": "routine", "Z": "other"}}, "accept_gaps": True}
SETTINGS = {"input": {"tables": {"inspections": MAPPING}}, "plan": {"capacity": 26}}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tours")
    settings = SETTINGS | {"lists": {"own_codes": True}}
    return run_job(write(folder / "in", **TABLES), folder / "run", settings, as_of=AS_OF)


def test_a_pack_holds_its_inspectors_coming_weeks_alone(run):
    plan = pd.read_parquet(run / "plan.parquet")
    assert plan["scheduled_on"].notna().all()
    assert set(plan.loc[plan["holding_id"].isin(FARMS[:3]), "inspector_id"]) == {"Beat"}
    assert plan.query("inspector_id == 'Anna'")["scheduled_on"].min() > date(2025, 1, 12)
    for name, own in plan[plan["scheduled_on"] < AS_OF + timedelta(28)].groupby("inspector_id"):
        pack = run / "sheets" / "BE" / name
        for file in ("visits.html", "visits.xlsx", "visits.ics"):
            assert set(re.findall(r"\bV(?!CALENDAR)[A-Z2-7]{8}\b", text_of(pack / file))) == set(
                own["visit_id"]
            )
        events = icalendar.Calendar.from_ical((pack / "visits.ics").read_bytes()).events
        assert sorted(event.start.date() for event in events) == sorted(own["scheduled_on"])
        assert all(event.duration == timedelta(minutes=90) for event in events)


def test_contacts_reach_lists_and_sheets_alone(run):
    for path in run.rglob("*.*"):
        binary = path.suffix in (".parquet", ".npz")
        named = b"Bauer" in path.read_bytes() if binary else "Bauer" in text_of(path)
        public = path.relative_to(run).parts[0] in ("cantons", "sheets")
        assert named <= public, path
    assert "031555" in text_of(run / "sheets" / "BE" / "visits.html")
    assert json.loads(text_of(run / "manifest.json"))["settings"]["tours"]["day_hours"] == 8.5


def test_the_visits_come_in_the_offices_own_headers_and_hide_the_ground(run):
    visits = pd.read_csv(run / "cantons" / "BE" / "visits.csv", dtype=str)
    assert set(zip(visits["ground"], visits["Art"], strict=True)) == {
        ("due", "G"),
        ("additional", "Z"),
    }
    assert visits["Tag"].is_monotonic_increasing and len(visits) == 26
    first = visits.set_index("Hof").loc[FARMS[0], ["Name", "Telefon"]]
    assert first.tolist() == ["'=Bauer7100 / Bauerin", "031555"]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (
            {"absences": "inspector_id,first_day,last_day\nAna,2025-02-01,2025-02-02"},
            "not in `insp",
        ),
        ({"absences": "inspector_id,first_day,last_day\nAnna,2025-02-03,2025-02-02"}, "rejected"),
        ({"inspectors": "inspector_id,canton,barred\nAnna,BE,her brother"}, "no known holding"),
        ({"inspectors": "inspector_id,canton\nAnna,BE\nAnna,LU"}, "disagree"),
    ],
)
def test_a_row_that_would_be_passed_over_stops_the_run(tmp_path, table, cause):
    with pytest.raises(UserError, match=cause):
        run_job(write(tmp_path / "in", **TABLES | table), tmp_path / "run", SETTINGS, as_of=AS_OF)


def test_a_year_under_pseudonyms_with_one_codebook(tmp_path):
    visits = [
        ("holding_id", "species", "inspected_on", "violation"),
        *(r[:4] for r in TABLES["inspections"][1:]),
    ]
    real, book = write(tmp_path / "in", **TABLES | {"inspections": visits}), tmp_path / "book.csv"
    write(tmp_path / "older", holdings="holding_id,canton\ngone,BE")
    call(pseudonymise, tmp_path / "older", "--out", tmp_path / "first", "--codebook", book)
    call(pseudonymise, real, "--out", tmp_path / "safe", "--codebook", book)
    assert "gone" in text_of(book)
    with pytest.raises(UserError, match="another key"):
        call(pseudonymise, real, "--out", tmp_path / "x", "--codebook", book, key="x" * 20)
    copy = "".join(map(text_of, (tmp_path / "safe").iterdir()))
    assert not re.search(r"Bauer|031555|Anna|\b0?71\d\d\b", copy)

    write(tmp_path, overrides=f"holding_id,action,reason\n{FARMS[25]},add,tip")
    choices = {"as_of": AS_OF, "overrides": tmp_path / "overrides.csv", "capacity": 26}
    settings = {"input": {"tables": {"inspections": {"accept_gaps": True}}}}
    with pytest.raises(UserError, match="--codebook"):
        run_job(tmp_path / "safe", tmp_path / "run", settings, **choices)
    run = run_job(tmp_path / "safe", tmp_path / "run", settings, codebook=book, **choices)
    with pytest.raises(UserError, match="--codebook"):
        call(explain, run, FARMS[3])
    assert call(explain, run, FARMS[3], "--codebook", book).startswith(FARMS[3])

    out = tmp_path / "real"
    call(reveal, run, "--codebook", book, "--contacts", real / "contacts.csv", "--out", out)
    visits = pd.read_csv(out / "cantons" / "BE" / "visits.csv", dtype=str).set_index("holding_id")
    assert set(visits.loc[FARMS[:3], "inspector_id"]) == {"Beat"}
    assert visits.loc[FARMS[25], "ground"] == "added"
    assert "Bauer7100" in text_of(out / "sheets" / "BE" / "Beat" / "visits.html")
