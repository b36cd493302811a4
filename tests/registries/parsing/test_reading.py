import gzip
import io
from datetime import date, datetime
from itertools import product

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from registries.errors import UserError
from registries.parsing import parts
from registries.parsing.reading import read_table
from registries.schema import Column, Table
from registries.settings import TableMapping
from registries.sources import csv_file
from registries.tables import TABLES

EVENTS = "animal_id,holding_id,event,event_date\nX,0012,arrival,2019-12-31\n"
EVENT = [("X", "0012", "arrival", date(2019, 12, 31))]
FRENCH = "animal_id;holding_id;event;event_date\r\nX;0012;Entrée;31.12.2019\r\n"
AREAS = "holding_id;year;area_ha\n"
LOADS = "origin_id,destination_id,event_date,head_count,cancelled_on\n"


@pytest.fixture(params=["small", "large"])
def size(request, monkeypatch):
    """Large files take other paths: DuckDB parses them, and their first rows set the style."""
    if request.param == "large":
        monkeypatch.setattr(csv_file, "SMALL_FILE", 0)
        monkeypatch.setattr(parts, "SAMPLE_ROWS", 1)


def rejects(db):
    return db.execute('SELECT file, row, "column", problem FROM rejects ORDER BY ALL').fetchall()


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "dd.mm.yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


SAVED = {
    "windows": FRENCH.encode("cp1252"),
    "utf-8 with mark": FRENCH.encode("utf-8-sig"),
    "utf-16 big endian": ("\ufeff" + FRENCH.replace(";", "\t")).encode("utf-16-be"),
    "title and empty rows": "Export, 2020\n\n" + FRENCH + ";;;\n\n",
    "case and spaces": " ANIMAL ID ,Holding_Id,Event,event_date\n X ,0012\u00a0, ZUGANG ,43830\n",
    "swiss": "EarTagNumber,TVDNumberNotifier,NotificationType,EventDate\n"
    "X,0012,Arrival,2019-12-31T23:30:00+01:00\n",
    "line break in a cell": EVENTS.replace("date\n", "date,note\n").replace("31", '31,"a\nb"'),
    "joined files": EVENTS + EVENTS.splitlines()[0],
}


@pytest.mark.parametrize("way", SAVED)
def test_ways_of_saving_give_the_clean_result(read, size, way):
    assert read("cattle_events", SAVED[way]) == EVENT


def test_gzip_workbook_and_parquet_parts(read, db, tmp_path):
    header = EVENTS.splitlines()[0].split(",")
    book = workbook(Notes=[["Exported"]], Data=[[], header, ["Y", 12, "Geburt", date(2020, 1, 2)]])
    db.execute(
        "COPY (SELECT 'Z' animal_id, 7.0::DOUBLE holding_id, 'death' AS event, "
        f"TIMESTAMPTZ '2020-03-01 00:00:00+01' event_date) TO '{tmp_path}/made.parquet'"
    )
    files = {
        "a [1].csv.gz": gzip.compress(EVENTS.encode()),
        "b.xlsx": book,
        "c [1].parquet": (tmp_path / "made.parquet").read_bytes(),
    }
    assert read("cattle_events", files) == [
        *EVENT,
        ("Y", "12", "birth", date(2020, 1, 2)),
        ("Z", "7", "death", date(2020, 3, 1)),
    ]


def test_two_fitting_sheets_need_a_setting(read):
    header = ["holding_id", "canton"]
    book = {"h.xlsx": workbook(Old=[header, ["1", "BE"]], New=[header, ["2", "BE"]])}
    with pytest.raises(UserError, match="Set sheet"):
        read("holdings", book)
    assert read("holdings", book, sheet="New") == [("2", "BE")]
    assert len(read("holdings", book, sheet="*")) == 2


def test_numbers_as_offices_write_them(read, size):
    cells = ["7", "1.234", "12,5", "100'000", "1 234,5", "1.234,5", "NA"]
    text = AREAS + "".join(f"H{i};2'019;{cell}\n" for i, cell in enumerate(cells))
    areas = [7, 1234, 12.5, 100_000, 1234.5, 1234.5, None]
    assert read("farm_structure", text) == [(f"H{i}", 2019, area) for i, area in enumerate(areas)]


def test_an_ambiguous_number_stops_with_its_setting(read, size):
    text = AREAS + "H1;2019;3\nH2;2019;1,234\n"
    with pytest.raises(UserError, match=r"'1,234' in `area_ha` is ambiguous.*decimal"):
        read("farm_structure", text)
    assert read("farm_structure", text, decimal=",")[1][2] == 1.234


def test_slash_dates_need_evidence_or_a_setting(read, size):
    text = "holding_id,observed_on\nH1,03/04/2019\n"
    with pytest.raises(UserError, match=r"ambiguous.*date_format"):
        read("indicators", text)
    assert read("indicators", text, date_format="%m/%d/%Y")[0][1] == date(2019, 3, 4)
    assert read("indicators", text + "H2,25/04/2019\n")[0][1] == date(2019, 4, 3)
    assert read("indicators", text + "H2,04/25/2019\n")[0][1] == date(2019, 3, 4)


@given(st.lists(st.dates(date(1975, 1, 1), date(2025, 1, 1)), min_size=1, max_size=5), st.data())
def test_unambiguous_dates_survive_any_mix_of_formats(read, days, data):
    forms = st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d.%m.%y", "%Y%m%d", "%d.%m.%Y 13:05"])
    rows = [f"H{i},{day.strftime(data.draw(forms))}\n" for i, day in enumerate(days)]
    assert [
        row[1] for row in read("indicators", "holding_id,observed_on\n" + "".join(rows))
    ] == days


def test_times_with_an_offset_become_utc(read):
    table = Table("samples", "", (Column("at", "timestamp", "", required=True),), open_ended=True)
    text = (
        "at;x\n2020-01-01T12:00:00.25+02:00;1\n01.01.2020 11:00:00.5;2\n01.01.2020 11:00:00.5;2\n"
    )
    late = (datetime(2020, 1, 1, 11, 0, 0, 500_000), 2)
    assert read(table, text) == [(datetime(2020, 1, 1, 10, 0, 0, 250_000), 1), late, late]


def test_every_fault_is_reported_at_its_row(read, db, size):
    text = "Title\n" + LOADS + "A,B,2020-01-01,1,\n\nA,B,31.02.2020,1.5,\n,,2020-01-01,1,\n"
    text += "1.2E+11,B,2020-01-01,1,\n\n\nA,B,2020-01-01,-1,\nA,B,,1,9999-12-31\n"
    with pytest.raises(UserError) as stop:
        read("pig_transports", text)
    assert "5 of 6 rows are rejected" in str(stop.value)
    assert "`event_date`: not a date in 1 row: row 5 ('31.02.2020')" in str(stop.value)
    assert "row 5 ('1.5'), row 10 ('-1')" in str(stop.value)
    assert [row[1:] for row in rejects(db)] == [
        (5, "event_date", "not a date"),
        (6, "origin_id or destination_id", "required value is empty"),
        (7, "origin_id", "damaged identifier"),
        (10, "head_count", "not a whole number from 0 up"),
        (11, "event_date", "required value is empty"),
    ]


def test_few_rejects_pass_and_rows_add_up(db, tmp_path, size):
    path = tmp_path / "events.csv"
    path.write_text(EVENTS + "X,1,birth,2020-01-01\n" * 198 + "X,1,Flug,2020-01-01\nX,1,a,b,c\n")
    with pytest.raises(UserError, match="2 of 201"):
        read_table(db, TABLES["cattle_events"], [path], TableMapping(max_rejected_share=0))
    report = read_table(db, TABLES["cattle_events"], [path])
    assert (report.rows_read, report.rows_used) == (201, 199)
    assert [row[1] for row in rejects(db)] == [201, 202]


def test_an_unquoted_decimal_comma_does_not_shift_cells(read):
    text = "holding_id,year,area_ha,workforce\nH1,2019,3,1\nH2,2019,4,1\nH3,2019,12,5,\n"
    with pytest.raises(UserError, match=r"cells than the header in 1 row: row 4"):
        read("farm_structure", text)


def test_duplicates_are_dropped_and_conflicts_stop(read, db):
    assert read("holdings", "holding_id,canton\nH1,BE\nH1,be\n") == [("H1", "BE")]
    assert rejects(db) == [("holdings.csv", 3, "", "duplicate of another row")]
    with pytest.raises(UserError, match=r"`canton`: conflicting.*row 4 \(see row 2\)"):
        read("holdings", "holding_id,canton\nH1,BE\nH2,BE\nH1,ZH\n")


def test_overlapping_parts_keep_separate_loads_and_later_cancellations(read, db):
    twice = "A,B,2020-01-01,5,\n" * 2
    files = {
        "pig_transports/1.csv": LOADS + twice + "A,C,2020-01-02,5,\n",
        "pig_transports/2.csv": LOADS + twice + "A,C,2020-01-02,5,2020-02-01\n",
    }
    assert [row[4] for row in read("pig_transports", files)] == [None, None, date(2020, 2, 1)]
    assert [row[:2] for row in rejects(db)] == [
        ("pig_transports/1.csv", 4),
        ("pig_transports/2.csv", 2),
        ("pig_transports/2.csv", 3),
    ]


def test_swiss_animal_codes_give_species_and_category(read):
    text = "ID;JAHR;TIERCODE;DURCH_TIERE;STICHTAG_TIERE\n"
    text += "1;2019;1128;4;9\n1;2019;1123;6;9\n1;2019;1635;2;9"
    assert read("livestock", text) == [
        ("1", 2019, 2, "1635", "pigs"),
        ("1", 2019, 4, "A3", "cattle"),
        ("1", 2019, 6, "A3", "cattle"),
    ]


def test_further_columns_are_numbers_or_text(read):
    text = 'holding_id;observed_on;dose "x";remark\nH1;2020-01-01;1,5;rare\nH2;2020-01-01;NA;7\n'
    assert [row[2:] for row in read("indicators", text)] == [(1.5, "rare"), (None, "7")]


STOPS = {
    "`canton` is missing": "holding_id,cantn\nH1,BE\n",
    "could each be `canton`": "holding_id,canton,Canton\nH1,BE,ZH\n",
    "is empty": "",
    "not text": "holding_id,canton\n".encode("utf-16-le"),
    "row 2 opens a quotation mark": 'holding_id,canton\nH1,"BE\nH2,BE\n',
    "not a usable name": "holding_id,canton,species\nH1,BE,???\n",
    "a line has over": "holding_id,canton\nH1," + "x" * 2_100_000,
    "columns, the limit": "holding_id,canton" + ",x" * 1_000,
    "cut off": {"h.csv.gz": gzip.compress(b"holding_id,canton\nH1,BE\n")[:-9]},
    "damaged or not": {"h.parquet": "holding_id,canton\nH1,BE\n"},
    "no XLSX workbook": {"h.xlsx": "holding_id,canton\n"},
}


@pytest.mark.parametrize("message", STOPS)
def test_unusable_files_name_the_cause(read, message):
    with pytest.raises(UserError, match=message):
        read("holdings", STOPS[message])


def test_packed_files_beyond_the_limits_are_refused(read, monkeypatch):
    monkeypatch.setattr(csv_file, "FREE_GZIP_SIZE", 0)
    with pytest.raises(UserError, match="unpacks to over"):
        read("holdings", {"h.csv.gz": gzip.compress(b"holding_id,canton\n" + b"H,BE\n" * 10**6)})
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "holding_id")
        sheet.write(900_000, 900, "stray")
    with pytest.raises(UserError, match="cells, the limit"):
        read("holdings", {"h.xlsx": content.getvalue()})


def test_mistakes_in_a_mapping_are_named(read):
    with pytest.raises(UserError, match=r"(?s)no column `cantn`.*date_format"):
        read("holdings", "holding_id,canton\n", columns={"cantn": "K"}, date_format="dd.mm.yyyy")
    with pytest.raises(UserError, match="has no code 'sold'"):
        read("cattle_events", EVENTS, codes={"event": {"V": "sold"}})


def test_a_large_file_loses_no_row_to_late_line_endings_or_stray_quotes(db, tmp_path):
    path, rows = tmp_path / "events.csv", "X,1,birth,2020-01-01,\n" * 60_000
    header = "animal_id,holding_id,event,event_date,reason\n"
    path.write_bytes((header + rows + rows.replace("\n", "\r\n")).encode())
    assert read_table(db, TABLES["cattle_events"], [path]).rows_used == 120_000
    stray = 'X,1,birth,2020-01-01,"sold\nX,1,birth,2020-01-01,\nX,1,birth,2020-01-01,sold"\n'
    path.write_text(header + rows + stray)
    with pytest.raises(UserError, match="row 60002 opens a quotation mark"):
        read_table(db, TABLES["cattle_events"], [path])


def test_the_quick_reading_of_a_text_is_the_careful_one(read, db):
    read("cattle_events", EVENTS)
    letters = ["a", "N", "A", "é", "e\u0301", "ß", "1", "0", ".", "-", " ", "\xa0", "'", "\n"]
    cells = ["".join(cell) for n in range(1, 5) for cell in product(letters, repeat=n)]
    query = """SELECT count(*), count_if(is_blank(cell) OR read_id(cell) IS DISTINCT FROM cell)
        FROM unnest(?) AS cells(cell) WHERE is_plain(cell)"""
    [(plain, wrong)] = db.execute(query, [cells]).fetchall()
    assert plain > 1000 and not wrong
