"""Away from a terminal, messages name the file, row and column, and no farm, animal or person."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipelines.cli import main
from registries.errors import for_a_log, in_full, private

HOLDINGS = "holding_id,canton\n7654321,BE\n"
VISITS = "holding_id,species,inspected_on,violation,kind\n7654321,cattle,2024-03-01,no,routine\n"


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    def run(terminal=False, **tables):
        for name, text in ({"holdings": HOLDINGS, "inspections": VISITS} | tables).items():
            (tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")
        monkeypatch.delenv("FARMRISK_DEBUG", raising=False)
        monkeypatch.setattr(sys, "argv", ["farmrisk", "check", str(tmp_path)])
        for stream in (sys.stdout, sys.stderr):
            monkeypatch.setattr(stream, "isatty", lambda: terminal)
        for setter in ("os.umask", "signal.signal", "gc.set_threshold"):
            monkeypatch.setattr(setter, lambda *_: None)
        with pytest.raises(SystemExit):
            main()
        return "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    ("tables", "secret", "place"),
    [
        ({"inspections": VISITS + "1,cattle,7654322,no,routine\n"}, "7654322", "row 3"),
        ({"inspections": VISITS + "1,cattle,12/345/6789,no,routine\n"}, "6789", "row 3"),
        ({"inspections": VISITS + "1,cattle,2024-03-02,no,CH7654\n"}, "CH7654", "`kind`"),
        ({"inspections": VISITS + "1,cattle,2024-03-02,Ruth Amrein,\n"}, "Amrein", "row 3"),
        ({"holdings": HOLDINGS + "7.65432E+11,BE\n"}, "65432E", "`holding_id`"),
        ({"holdings": "Amrein,BE\nZaugg,BE\n"}, "Amrein", "holdings.csv"),
        ({"holdings": "holding_id,canton\n07654321,BE\n"}, "7654321", "leading zeros"),
    ],
)
def test_a_cell_is_quoted_only_at_a_terminal(check, tables, secret, place):
    logged = check(**tables)
    assert secret not in logged
    assert place in logged
    assert secret in check(terminal=True, **tables)


def test_codes_dates_and_real_headers_are_quoted_everywhere(check):
    logged = check(
        inspections=VISITS + "1,cattle,31.02.2024,no,routine\n1,cattle,2024-03-02,no,XQ\n",
        holdings="holding_id,Gebietsname\n1,BE\n",
    )
    assert all(text in logged for text in ("'31.02.2024'", "'XQ'", "'Gebietsname'"))


@given(st.text(st.sampled_from("ab\n" + private(""))))
def test_no_cell_can_break_out_of_its_marks(cell):
    message = f"row 3 ({private(cell)})."
    assert for_a_log(message) == "row 3 (...)."
    assert in_full(message) == f"row 3 ({in_full(cell)})."
