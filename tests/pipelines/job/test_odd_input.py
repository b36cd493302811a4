"""Tiny and awkward extracts, and mistakes that the user can fix."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from outputs.stored.names import file_name
from pipelines.settings import load_settings
from registries.errors import UserError
from tests.running import farmrisk, run_job
from tests.tables import write

NAMES = ["=1+1", "<script>alert(1)</script>", "@SUM(A1)", "007"]


def awkward(folder):
    holdings = [("holding_id", "canton", "species"), *((name, "../x", "sheep") for name in NAMES)]
    visits = [("holding_id", "species", "inspected_on", "violation")]
    visits += [(name, "sheep", f"2023-0{k + 1}-01", k == 0) for k, name in enumerate(NAMES)]
    return write(folder, holdings=holdings, inspections=visits)


def test_users_text_stays_text_and_inside_the_folder(tmp_path):
    out = run_job(
        awkward(tmp_path / "in"), tmp_path / "deep" / "run", {"lists": {"language": "fr"}}
    )
    assert [path.name for path in out.parent.iterdir()] == ["run"]
    [canton] = (out / "cantons").iterdir()
    listed = pd.read_csv(canton / "priority.csv", dtype=str)["holding_id"]
    assert set(listed) == {"'=1+1", NAMES[1], "'@SUM(A1)", "007"}
    rows = (
        CalamineWorkbook.from_path(canton / "priority.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert {row[0] for row in rows} == {"Exploitation", *NAMES}
    for page in out.rglob("*.html"):
        assert NAMES[1] not in page.read_text(encoding="utf-8")
    assert pd.read_parquet(out / "scores.parquet")["holding_id"][0] == "=1+1"


@given(st.text(min_size=1))
def test_file_names_are_safe_and_codes_that_look_alike_get_their_own(code):
    alike = {code, f"{code} ", f"{code}.", f"{code}/", f"{code}_", f"../{code}"}
    alike |= {f"{code:x<70}1", f"{code:x<70}2"}
    names = set(map(file_name, alike))
    assert len(names) == len(alike)
    assert not set("".join(names)) & set('/\\:*?"<>|.\0')


def test_a_plain_code_is_its_own_file_name_unless_windows_reserves_it():
    assert file_name("BE") == "BE"
    assert file_name("CON").startswith("CON~")


@pytest.mark.parametrize("capacity", [0, 100])
def test_a_first_year_with_no_violation_and_any_capacity(tmp_path, capacity):
    write(
        tmp_path,
        holdings="holding_id,canton\nA,BE\nB,LU",
        inspections="holding_id,species,inspected_on,violation\nA,cattle,2023-01-01,no",
        cattle_events="animal_id,holding_id,event,event_date\nx,B,birth,2023-01-01",
    )
    out = run_job(tmp_path, tmp_path / "run", {"plan": {"capacity": capacity}})
    assert len(pd.read_parquet(out / "plan.parquet")) == min(capacity, 2)
    assert pd.read_parquet(out / "backtest.parquet").empty
    again = run_job(tmp_path, tmp_path / "again", previous=out, model=out)
    assert pd.read_parquet(again / "scores.parquet").equals(pd.read_parquet(out / "scores.parquet"))


def test_a_missing_file_and_column_give_one_plain_message(tmp_path):
    write(tmp_path / "in", holdings="holding_id,zone\nA,hill")
    result = farmrisk("run", tmp_path / "in", "--out", tmp_path / "run")
    assert result.returncode == 2
    assert "canton" in result.stderr
    assert "inspections" in result.stderr
    assert "Traceback" not in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_an_out_folder_with_files_is_left_alone(tmp_path):
    result = farmrisk("run", awkward(tmp_path), "--out", tmp_path)
    assert (result.returncode, len(list(tmp_path.iterdir()))) == (2, 2)


def test_wrong_settings_are_all_named(tmp_path):
    (tmp_path / "farmrisk.toml").write_text("sede = 1\n[plan]\nrandom_share = 2\n[model]\ntree = 5")
    with pytest.raises(UserError) as error:
        load_settings(None, tmp_path)
    assert str(error.value).splitlines()[1:] == [
        "  model.tree: there is no such setting",
        "  plan.random_share: must be less than or equal to 1",
        "  sede: there is no such setting",
    ]


def test_reveal_puts_real_numbers_on_one_cantons_lists(tmp_path):
    extracts, key = awkward(tmp_path / "in"), {"FARMRISK_KEY": "a long enough secret for this test"}
    book = tmp_path / "codebook.csv"
    made = farmrisk(
        "pseudonymise", extracts, "--out", tmp_path / "safe", "--codebook", book, env=key
    )
    assert made.returncode == 0, made.stderr
    run = run_job(tmp_path / "safe", tmp_path / "run")
    scores = pd.read_parquet(run / "scores.parquet")
    assert not set(scores["holding_id"]) & set(NAMES)
    farmrisk(
        "reveal",
        run,
        "--codebook",
        book,
        "--canton",
        scores["canton"][0],
        "--out",
        tmp_path / "real",
    )
    [listed] = (tmp_path / "real").rglob("priority.csv")
    assert pd.read_csv(listed, dtype=str)["holding_id"][0] == "'=1+1"
