"""Tables from SQLite, and what holds for every database."""

import json
import sqlite3
import tomllib
from contextlib import closing
from datetime import date

import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import make_url

from pipelines.cli import farmrisk
from pipelines.job.delivery import read_delivery
from pipelines.job.recompute import recompute_scores
from pipelines.job.request import Request
from pipelines.loading import open_extracts
from pipelines.settings import Settings, load_settings
from registries.errors import PassingFault, UserError, for_a_log
from registries.sources.databases import fetching
from registries.sources.databases.address import without_secrets
from tests.running import run_job, simulated

OFFICE = """
CREATE TABLE betriebe (nr, kanton); INSERT INTO betriebe VALUES ('007', 'BE'), (12, 'ZH');
CREATE TABLE kontrollen (nr, art, tag, mangel);
INSERT INTO kontrollen VALUES ('007', 'R', '2024-03-01', 1), (12.0, 'R', '02.03.2024', 'nein');
"""
SETTINGS = """
[input]
database = "sqlite:///holdings.db"
[input.tables.holdings]
query = "SELECT nr AS holding_id, kanton FROM betriebe WHERE kanton NOT LIKE '%:x';"
[input.tables.inspections]
query = "SELECT * FROM kontrollen"
max_rejected_share = 0.5
columns = { holding_id = "nr", species = "art", inspected_on = "tag", violation = "mangel" }
codes.species = { R = "cattle" }
"""


def change(folder, script):
    with closing(sqlite3.connect(folder / "holdings.db")) as office:
        office.executescript(script)


@pytest.fixture
def office(tmp_path):
    change(tmp_path, OFFICE)
    (tmp_path / "farmrisk.toml").write_text(SETTINGS)
    return tmp_path


def reword(folder, old, new):
    (folder / "farmrisk.toml").write_text(SETTINGS.replace(old, new))


def opened(folder):
    return open_extracts(folder, load_settings(None, folder))


def failure(folder):
    with pytest.raises(UserError) as caught:
        request = Request(folder, folder / "out", unattended=True)
        read_delivery(request, request.read_settings())
    return caught.value


def test_mappings_and_row_accounts_apply_to_cells_of_mixed_types(office):
    change(office, "INSERT INTO kontrollen VALUES (12, 'R', 'soon', 0)")
    with opened(office) as found:
        visits = "FROM inspections NATURAL JOIN holdings SELECT holding_id, inspected_on, violation"
        assert sorted(found.db.execute(visits).fetchall()) == [
            ("007", date(2024, 3, 1), True),
            ("12", date(2024, 3, 2), False),
        ]
        [reject] = found.db.execute("FROM rejects").fetchall()
        assert reject[:4] == ("inspections", "inspections (query)", 3, "inspected_on")
        assert found.unread == []


def test_a_stored_number_is_not_read_by_the_decimal_mark_of_the_texts(office):
    table = "[input.tables.farm_structure]\ndecimal = ','\nquery = '''SELECT 12 AS holding_id,"
    table += "2023 AS year, 1.234 AS area_ha, '1,234' AS workforce'''"
    (office / "farmrisk.toml").write_text(SETTINGS + table)
    with opened(office) as found:
        read = found.db.execute("SELECT area_ha::DOUBLE, workforce::DOUBLE FROM farm_structure")
        assert read.fetchall() == [(1.234, 1.234)]


def test_the_hash_follows_the_content_and_not_the_order(office):
    def hashes():
        with opened(office) as found:
            return found.query_hashes["inspections (query)"]

    first = hashes()
    reword(office, "FROM kontrollen", "FROM kontrollen ORDER BY rowid DESC")
    assert hashes() == first
    change(office, "UPDATE kontrollen SET mangel = 0 WHERE mangel = 1")
    assert hashes() != first


def test_all_tables_come_from_one_snapshot(office, monkeypatch):
    def write_then_change(*arguments):
        copy = write(*arguments)
        change(office, "DELETE FROM kontrollen")
        return copy

    change(office, "PRAGMA journal_mode = WAL")
    write = fetching.write_copy
    monkeypatch.setattr(fetching, "write_copy", write_then_change)
    with opened(office) as found:
        assert found.reports["inspections"].rows_used == 2


@pytest.mark.parametrize(
    ("old", "new", "message", "passing"),
    [
        ("SELECT * FROM kontrollen", "DELETE FROM kontrollen RETURNING *", "readonly", False),
        ("SELECT * FROM kontrollen", "COMMIT", "must be a SELECT", False),
        ("FROM ", "FROM no_", "(?s)no such table: no_betriebe.*no_kontrollen", False),
        ("holdings.db", "other.db", "there is no file", True),
        ("holdings.db", "farmrisk.toml", "not a database", False),
        ("sqlite:///holdings.db", "env:NO_SUCH_URL", "NO_SUCH_URL.* is not set", False),
        ("sqlite:///holdings.db", "me:hunter2@server", "no URL like", False),
        ("sqlite:///holdings.db", "postgresql://me:hunter2/office", "no URL like", False),
        ("sqlite:///holdings.db", "postgresql://me:x@hunter2@127.0.0.1/office", "%40", False),
        ("sqlite:///holdings.db", "oracle+absent://me:hunter2@127.0.0.1", "driver is not", False),
        ("sqlite:///holdings.db", "redis://me:hunter2@127.0.0.1", "must begin with", False),
        ('database = "sqlite:///holdings.db"', "", "needs a database", False),
        ("max_rejected_share = 0.5", 'files = ["*.csv"]', "not from both", False),
        ("[input]", "[input]\ntables.visits.query = 'x'", "no such table", False),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(office, old, new, message, passing):
    reword(office, old, new)
    before = {path: path.read_bytes() for path in office.iterdir()}
    error = failure(office)
    assert pytest.RaisesExc(UserError, match=message).matches(error), error
    assert isinstance(error, PassingFault) == passing
    assert "hunter2" not in str(error)
    assert {path: path.read_bytes() for path in office.iterdir()} == before


def test_a_record_in_a_drivers_message_stays_out_of_logs(office):
    change(office, "UPDATE kontrollen SET nr = CAST(x'4d65696572ff' AS TEXT)")
    error = str(failure(office))
    assert "Meier" in error
    assert "Meier" not in for_a_log(error)


@given(st.text(st.characters(codec="utf-8", exclude_characters="*"), min_size=6))
def test_no_form_of_a_password_is_left_in_a_message(password):
    url = make_url("oracle://me@server").set(password=password)
    assert password not in without_secrets(f"({password})", url)
    assert (
        without_secrets("PWD=hunter2", make_url("mssql://?odbc_connect=PWD%3Dhunter2")) == "PWD=***"
    )


def test_a_pseudonymised_copy_is_plain_files_and_names_no_database(office, tmp_path_factory):
    out = tmp_path_factory.mktemp("handover")
    arguments = ["pseudonymise", office, "--out", out / "copy", "--codebook", out / "book.csv"]
    result = CliRunner().invoke(farmrisk, list(map(str, arguments)), env={"FARMRISK_KEY": "k" * 16})
    assert result.exit_code == 0, result.output
    assert {path.name for path in (out / "copy").iterdir()} == {"holdings.csv", "inspections.csv"}
    with open_extracts(out / "copy", Settings()) as found:
        assert found.reports["inspections"].rows_used == 2


@pytest.mark.slow
def test_a_whole_run_is_that_of_the_files(tmp_path):
    files = simulated(tmp_path / "files", holdings=300, violation_rate=0.3, years=4)
    (folder := tmp_path / "office").mkdir()
    text = '[input]\ndatabase = "sqlite:///holdings.db"\n'
    with closing(sqlite3.connect(folder / "holdings.db")) as office:
        for path in files.glob("*.csv"):
            pd.read_csv(path).sample(frac=1, random_state=0).to_sql(path.stem, office, index=False)
            text += f'tables.{path.stem}.query = "SELECT * FROM {path.stem}"\n'
    (folder / "farmrisk.toml").write_text(text)
    runs = run_job(files, tmp_path / "a"), run_job(folder, tmp_path / "b", tomllib.loads(text))
    expected, found = (json.loads((run / "manifest.json").read_text()) for run in runs)
    tables = [name for name in expected["files"] if name.endswith(".parquet")]
    assert [name for name in tables if found["files"][name] != expected["files"][name]] == []
    assert found["row_counts"] == expected["row_counts"]
    assert len(found["input_hashes"]) == len(expected["input_hashes"])
    assert "holdings.db" not in json.dumps(found)
    assert recompute_scores(runs[1], folder).endswith("follow from these extracts.")
