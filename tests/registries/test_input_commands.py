import hmac
import subprocess
import sys

import pytest
from click.testing import CliRunner

from pipelines.commands.check import check
from pipelines.commands.init import init
from pipelines.commands.pseudonymise import pseudonymise
from pipelines.commands.routes import routes
from registries.errors import UserError
from registries.extracts.loading import load_extracts
from registries.pseudonyms.codebook import read_codebook
from registries.routes.lorries import new_pairs
from registries.routes.saving import save_rows
from registries.settings import InputSettings
from registries.tables import TRAVEL_TIMES
from tests.tables import cattle_events

KEY = "a key that nobody will guess"
VISITS = "holding_id,species,inspected_on,violation,kind\nH1,cattle,2020-01-01,no,routine\n"
LOCATED = (
    "holding_id,canton,lat,lon\nA,LI,47.0667,9.5\nB,LI,47.2333,9.5417\nC,BE,46.9,7.4\nD,BE,,\n"
)
LOADS = "origin_id,destination_id,event_date,head_count\n" + "".join(
    f"A,{to},2020-01-01,5\n" for to in "ABBCD"
)


def call(command, *arguments, key=KEY):
    runner = CliRunner(env={"FARMRISK_KEY": key})
    return runner.invoke(command, list(map(str, arguments)), catch_exceptions=False).output


def test_check_answers_without_the_heavy_libraries(folder):
    script = (
        "import sys; from pipelines.cli import farmrisk; farmrisk(standalone_mode=False); "
        "assert not {'prefect', 'sklearn', 'matplotlib'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", script, "check", folder(inspections=VISITS)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "ready for a run as of 2020-01-02" in done.stdout


def test_check_writes_rejects_even_when_it_stops(folder, tmp_path):
    extracts = folder(inspections=VISITS + "H2,cattle,2020-01-01,no,GK\n")
    with pytest.raises(UserError, match=r"(?s)row 3 \('GK'\).*inspections ends on"):
        call(check, extracts, "--rejects", tmp_path / "r.csv", "--as-of", "2023-01-01")
    assert "inspections,inspections.csv,3,kind,unknown code" in (tmp_path / "r.csv").read_text()


def test_init_drafts_files_and_codes(folder):
    header = "TVD;Tierart;Kontrolldatum;Mangel;Kontrollgrund\n"
    extracts = folder(Kontrollen_2020=header + "H1;Rind;31.01.2020;Nein;GK\n", other="a,b\n1,2\n")
    call(init, extracts)
    draft = (extracts / "farmrisk.toml").read_text("utf-8")
    assert 'files = ["Kontrollen_[0-9]*.csv"]' in draft and '# Its headers: ["a", "b"]' in draft
    with pytest.raises(UserError, match="exists"):
        call(init, extracts)
    (extracts / "farmrisk.toml").write_text(
        draft.replace('# "GK" = "?"', '"GK" = "routine"'), "utf-8"
    )
    assert "ready for a run" in call(check, extracts)


def test_pseudonyms_agree_across_tables_and_hide_the_rest(db, folder, tmp_path):
    extracts = folder(
        holdings="holding_id,canton,east,north,owner\n0012,BE,600123,200987,Muster\n",
        animals="animal_id,name\nCH 120.1234.5678.9,Bella\nCH120000000001,4711\n",
        cattle_events="animal_id,holding_id,event,event_date,reason\n"
        "CH120123456789,0012,birth,2020-01-01,to Muster\n",
        livestock="holding_id,year,category,head_count\n0012,2020,1128,4\n0012,2020,1123,6\n",
        indicators="holding_id,observed_on,dose,phone,vet\n0012,2020-01-01,1,791234567,Muster\n0012,2021-01-01,2,791234567,Muster\n",
    )
    out, codebook = tmp_path / "out", tmp_path / "codebook.csv"
    call(pseudonymise, extracts, "--out", out, "--codebook", codebook)
    expected = "H" + hmac.new(KEY.encode(), b"H0012", "sha256").hexdigest()[:16].upper()
    assert read_codebook(codebook) == {expected: "0012"}
    handed_over = "".join(path.read_text() for path in out.iterdir()).lower()
    assert not [w for w in ("muster", "bella", "ch120", "600123", "791234567") if w in handed_over]
    loaded = load_extracts(db, out, InputSettings(), ())
    assert loaded.has("indicators", "dose")
    [(holding, real_name)] = cattle_events(loaded)[["holding", "real_name"]].to_numpy().tolist()
    assert real_name == 1
    query = (
        "SELECT holding_id, east, north, head_count FROM holdings JOIN livestock USING (holding)"
    )
    found = db.execute(f"{query} WHERE holding = ?", [holding]).fetchall()
    assert found == [(expected, 2_600_500, 1_200_500, 10)]


@pytest.mark.parametrize(
    ("key", "codebook", "message"),
    [
        ("", "c.csv", "Give a secret key"),
        ("1234", "c.csv", "at least"),
        (KEY, "out/c.csv", "outside"),
    ],
)
def test_pseudonymise_refuses_what_would_leak(folder, tmp_path, key, codebook, message):
    with pytest.raises(UserError, match=message):
        call(
            pseudonymise,
            folder(),
            "--out",
            tmp_path / "out",
            "--codebook",
            tmp_path / codebook,
            key=key,
        )
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "known",
    ["origin_id,destination_id,km,minutes\nA,C,1,2", "minutes;origin_id;destination_id\n2;A;C\n"],
)
def test_new_routes_join_the_known_ones(db, folder, known):
    extracts = folder(holdings=LOCATED, pig_transports=LOADS, travel_times=known)
    save_rows(extracts, TRAVEL_TIMES, [("B", "A", 3.0, 4.125)])
    found = load_extracts(db, extracts, InputSettings(), ())
    assert db.execute("SELECT minutes FROM travel_times ORDER BY 1").fetchall() == [(2,), (4.125,)]
    assert [pair[:2] for pair in new_pairs(found)] == [("A", "B")]


@pytest.mark.slow
def test_routes_through_liechtenstein(folder, reference_data):
    extracts = folder(holdings=LOCATED, pig_transports=LOADS)
    road_map = reference_data / "liechtenstein_roads" / "liechtenstein.osm.pbf"
    assert "1 pairs lie off the map" in call(routes, extracts, "--map", road_map)
    assert "Added" not in call(routes, extracts, "--map", road_map)
    [route] = (extracts / "travel_times.csv").read_text().splitlines()[1:]
    assert list(map(float, route.split(",")[2:])) == pytest.approx([23.6, 43], rel=0.05)
