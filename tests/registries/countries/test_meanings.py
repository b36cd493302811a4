"""Swiss meanings apply to Swiss extracts, and every holding and strange code is accounted for."""

from datetime import date

import pytest
from click.testing import CliRunner

from pipelines.commands.check import check
from pipelines.commands.init import init
from pipelines.loading import open_extracts
from pipelines.settings import Settings
from registries.errors import UserError
from registries.extracts.strange_codes import strange_codes
from tests.running import run_job

DUTCH = (
    "holding_id,canton,holding_type,east,north\nH1,FL,12,160000,500000\nH2,GR,13,230000,580000\n"
)
VISITS = "holding_id,species,inspected_on,violation\nH1,cattle,2020-01-01,no\n"
MIXED = """holding_id,canton,holding_type,species,opened_on,closed_on
H1,BE,1,"cattle,pigs",,
H2,Bern,Hobbyhof,cattle,,
H3,BE,Macello,cattle,,
H4,BE,9,cattle,,
H5,BE,1,cattle,,2019-01-01
H6,BE,1,cattle,2021-01-01,
H7,BE,1,,,
"""


def holdings(folder, columns="canton, holding_type", **settings):
    with open_extracts(folder, Settings.model_validate(settings), ("holdings",)) as found:
        return found.db.execute(f"SELECT {columns} FROM holdings ORDER BY holding").fetchall()


@pytest.mark.parametrize(
    "text",
    [
        DUTCH,
        "holding_id,canton,holding_type\nH1,Tirol,12\n",
        "holding_id,canton,holding_type,lat,lon\nH1,ZH,12,52.0,4.5\n",
        "holding_id,canton\nH1,FL\nH2,GR\n",
    ],
)
def test_elsewhere_a_swiss_meaning_is_asked_about(folder, text):
    with pytest.raises(UserError, match='country = "none"'):
        holdings(folder(holdings=text))


def test_the_setting_decides_whose_codes_they_are(folder):
    extracts = folder(holdings=DUTCH)
    plain = holdings(extracts, "canton, holding_type, east, lat", country="none")
    assert plain == [("FL", "12", 160_000, None), ("GR", "13", 230_000, None)]
    assert holdings(extracts, country="CH") == [("LI", "abattoir"), ("GR", "market")]


def test_a_mapping_wins_over_the_swiss_meaning(folder):
    codes = {"canton": {"FL": "FL"}, "holding_type": {"12": "dealer", "13": "13"}}
    mapping = {"tables": {"holdings": {"codes": codes}}}
    found = holdings(folder(holdings=DUTCH), country="CH", input=mapping)
    assert found == [("FL", "dealer"), ("GR", "13")]


def test_without_a_country_the_plan_has_no_swiss_duties_but_those_stated():
    plan = Settings.model_validate({"country": "none", "plan": {"unannounced_share": 0.4}}).plan
    assert (plan.unannounced_basic_share, plan.unannounced_share) == (0, 0.4)
    assert not plan.interval_years_by_type


def test_init_asks_for_the_country_only_abroad(folder, tmp_path):
    for name, text in {"abroad": DUTCH, "home": MIXED}.items():
        CliRunner().invoke(init, [str(folder(holdings=text)), "--out", str(tmp_path / name)])
        assert ("# country =" in (tmp_path / name).read_text()) == (name == "abroad")


@pytest.mark.parametrize(
    ("written", "regions"), [(["1", "01", "1.0"], {"01"}), (["NA", "AR", "NA"], {"NA", "AR"})]
)
def test_regions_survive_a_spreadsheet(folder, written, regions):
    text = "holding_id,canton\n" + "".join(f"H{n},{code}\n" for n, code in enumerate(written))
    assert {canton for (canton,) in holdings(folder(holdings=text), "canton")} == regions


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("SOEMMERUNGSBETRIEB", "summering"),
        ("Exploitation d'estivage", "summering"),
        ("azienda d'estivazione", "summering"),
        ("VIEHMAERKTE_UND_VERANSTALTUNGEN", "market"),
        ("Macello", "abattoir"),
        ("11", "clinic"),
    ],
)
def test_official_types(folder, written, meant):
    text = f"holding_id,canton,holding_type\nH1,BE,{written}\n"
    assert holdings(folder(holdings=text)) == [("BE", meant)]


def test_an_animal_code_gives_the_species(load):
    found = load(livestock="holding_id,year,category,head_count\nH1,2020,1353,200\n")
    assert found.db.execute("SELECT species, head_count FROM livestock").fetchall() == [
        ("sheep", 200)
    ]


def test_strange_codes_are_found_and_series_are_not(load):
    found = load(
        holdings="holding_id,canton,species\nH1,Nordjylland,rabbit\nH2,Midtjylland,rabbits\n"
        "H3,Region 1,sheep\nH4,Region 2,cattle\nH5,Zürich,pigs\nH6,Zuerich,pigs\n"
    )
    assert [(row.column, row.twins, set(row.holdings)) for row in strange_codes(found)] == [
        ("canton", True, {"Zürich", "Zuerich"}),
        ("species", False, {"rabbit", "rabbits"}),
        ("species", True, {"rabbit", "rabbits"}),
    ]


def test_check_and_the_report_account_for_every_holding(folder, tmp_path):
    extracts = folder(holdings=MIXED, inspections=VISITS, inspections_old=VISITS)
    (extracts / "farmrisk.toml").write_text('[input]\nunranked_types = ["Viehhandel"]\n')
    said = CliRunner().invoke(check, [str(extracts)]).output
    settings = {"input": {"unranked_types": ["dealer"]}}
    run = run_job(extracts, tmp_path / "run", settings, as_of=date(2020, 1, 2))
    page = (run / "report.html").read_text(encoding="utf-8")
    assert "Ranked: 2" in said
    for cause in ("closed", "not yet open", "of the type abattoir", "of the type dealer"):
        assert f"Not ranked: {cause}: 1" in said
        assert f"Not ranked: {cause}" in page
    assert "keeps a ranked species: 1" in said
    assert "'BE' (6 holdings) and 'Bern' (1 holding) look like twins" in said
    for text in ("hobbyhof", "inspections_old.csv"):
        assert text in said
        assert text in page
