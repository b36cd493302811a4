"""Nothing in the copy names a farm or a person, and the command says what it holds."""

import tomllib
from dataclasses import replace

import pandas as pd
import pytest
from click.testing import CliRunner

from pipelines.commands.pseudonymise import pseudonymise
from pipelines.settings import load_settings
from registries.countries import CH
from registries.parsing.rules import Rules
from registries.pseudonyms.disguises import disguise
from registries.schema import Column
from registries.settings import TableMapping
from registries.tables import LAB_RESULTS

FARMS = range(4101, 4107)
HOLDINGS = "holding_id,canton,zone\n" + "".join(f"{farm},BE,hill zone\n" for farm in FARMS)


@pytest.fixture
def hand_over(folder, tmp_path):
    def run(*options, settings="", **tables):
        extracts, out = folder(**{"holdings": HOLDINGS} | tables), tmp_path / "out"
        (extracts / "farmrisk.toml").write_text(settings, encoding="utf-8")
        arguments = [extracts, "--out", out, "--codebook", tmp_path / "codebook.csv", *options]
        runner = CliRunner(env={"FARMRISK_KEY": "a key that is long enough"})
        return out, runner.invoke(pseudonymise, map(str, arguments), catch_exceptions=False).output

    return run


INDICATORS = "holding_id,observed_on,dose,report,supplier,vet,gps\n" + "".join(
    f"{farm},202{year}-01-01,{year}.5,{farm}2{year},{4101 + year},Amrein,46.{farm % 10}000{year}\n"
    for farm in FARMS
    for year in (1, 2)
)


def test_of_the_indicators_only_small_changing_numbers_are_copied(hand_over):
    out, said = hand_over(indicators=INDICATORS)
    assert list(pd.read_csv(out / "indicators.csv")) == ["holding_id", "observed_on", "dose"]
    assert "Kept columns: 'observed_on', 'dose'" in said
    assert "Dropped columns: 'report', 'supplier', 'vet', 'gps'" in said


def test_keep_copies_a_column_but_undoes_no_pseudonym(hand_over):
    out, _ = hand_over("--keep=indicators.vet", "--keep=holding_id", indicators=INDICATORS)
    copy = pd.read_csv(out / "indicators.csv", dtype=str)
    assert set(copy["vet"]) == {"Amrein"}
    assert not set(copy["holding_id"]) & set(map(str, FARMS))


def test_text_that_may_name_someone_gets_a_pseudonym_however_common(hand_over):
    reasons = ("Verkauf", "sold to Amrein", "Amrein", "sale 4103")
    out, _ = hand_over(
        holdings=HOLDINGS + "4107,BE,behind Amrein's barn\n4108,4101,4101\n",
        animals="animal_id,breed\nA,Holstein\nB,from Amrein\n",
        cattle_events="animal_id,holding_id,event,event_date,reason\n"
        + "".join(f"A,{farm},departure,2020-01-01,{why}\n" for farm in FARMS for why in reasons),
    )
    cells = "".join(path.read_text() for path in out.iterdir()).lower()
    assert not [word for word in ("amrein", ",4101", " 4103") if word in cells]
    assert all(word in cells for word in ("verkauf", "holstein", "hill zone"))
    assert pd.read_csv(out / "cattle_events.csv")["reason"].value_counts().tolist() == [6] * 4


def test_a_newly_declared_column_of_text_is_left_out_unless_kept(db):
    table = replace(LAB_RESULTS, columns=(Column("note", "text", "Free text."),))
    rules = Rules(table, TableMapping(), CH)
    assert disguise(db, rules, "note", keep=False) is None
    assert disguise(db, rules, "note", keep=True).sql == '"note"'


def test_the_rules_go_along_and_the_owners_machine_and_files_do_not(hand_over):
    out, _ = hand_over(
        settings="""seed = 7
        plan = { interval_years = 3, canton_capacity = { "Zürich Süd" = 5 } }
        lists.language = "fr"
        machine.prefect_url = "http://127.0.0.1:1/api"
        input.date_format = "%d/%m/%Y"
        input.tables.holdings.files = ["holdings.csv"]
        input.tables.inspections.coverage_end = 2024-12-31"""
    )
    carried = tomllib.loads((out / "farmrisk.toml").read_text(encoding="utf-8"))
    assert set(carried) == {"seed", "plan", "lists", "input"}
    assert list(carried["input"]) == ["tables"] and list(carried["input"]["tables"]) == [
        "inspections"
    ]
    settings = load_settings(None, out)
    assert (settings.plan.canton_capacity, settings.lists.language) == ({"Zürich Süd": 5}, "fr")
