"""Files that were cut, totalled, mistyped or passed through a spreadsheet."""

from datetime import UTC, date, datetime, timedelta

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from registries.errors import UserError
from registries.extracts.loading import load_extracts
from registries.settings import InputSettings, TableMapping
from tests.tables import cattle_events

HEADER = "holding_id,species,inspected_on,violation,kind\n"
MANY = HEADER + "".join(
    f"H1,cattle,{date(2020, 1, 1) + timedelta(n)},no,risk\n" for n in range(200)
)
COLUMNS = HEADER.strip().split(",")
VISIT = ["H1", "cattle", "2020-01-01", "yes", "suspicion"]


def rows(found, query):
    return found.db.execute(f"{query} ORDER BY ALL").fetchall()


@pytest.fixture
def workbook(db, folder):
    """Load inspections.xlsx, after `edit` has changed the book and its first sheet."""

    def workbook(edit, options=None, **mapping):
        with xlsxwriter.Workbook(folder() / "inspections.xlsx", options) as book:
            sheet = book.add_worksheet("2020")
            sheet.write_row(0, 0, COLUMNS)
            sheet.write_row(1, 0, VISIT)
            edit(book, sheet)
        return load_extracts(db, folder(), InputSettings({"inspections": TableMapping(**mapping)}))

    return workbook


@pytest.mark.parametrize("kept", range(1, 29))
def test_a_file_cut_anywhere_in_its_last_row_stops(load, kept):
    with pytest.raises(UserError, match="seems cut off"):
        load(inspections=MANY + "H2,cattle,2021-01-01,yes,risk"[:kept])


@pytest.mark.parametrize(
    ("whole", "cut"), [("2020-03-11", "2020-03-1"), ("11.03.2021", "13.03.20")]
)
def test_a_date_cut_short_is_no_other_day(load, whole, cut):
    text = f"holding_id,species,violation,inspected_on\nH1,pigs,no,{whole}\nH2,pigs,no,{cut}"
    with pytest.raises(UserError, match="seems cut off"):
        load(inspections=text)


def test_a_holding_that_was_never_inspected_keeps_its_species(load):
    found = load(inspections=MANY + "H2,cattle,Never inspected,,\nH3,cattle,noch nie,,\n")
    assert rows(found, "SELECT count(inspected_on) FROM inspections") == [(200,)]
    assert rows(found, "FROM holding_species") == [(1, "cattle"), (2, "cattle")]
    assert not rows(found, "FROM rejects")


def test_a_region_or_a_finding_may_sound_like_a_total(load):
    found = load(
        holdings="holding_id,canton\nH1,Somme\n",
        inspections="holding_id,species,inspected_on,inspection_id\nH1,pigs,2020-01-01,7\n",
        findings="inspection_id,category\n7,Total floor space\n",
    )
    assert not rows(found, "FROM rejects")


def test_a_whole_file_needs_no_last_line_end(load):
    assert load(inspections=MANY.strip()).reports["inspections"].rows_used == 200


def test_a_future_visit_is_rejected_and_a_planned_closing_is_not(load):
    found = load(
        holdings="holding_id,canton,closed_on\nH1,BE,2090-01-01\n",
        inspections=MANY + "H1,cattle,2090-06-01,yes,risk\n",
    )
    assert rows(found, "SELECT problem FROM rejects") == [("date in the future",)]
    assert rows(found, "SELECT max(inspected_on) FROM inspections") == [(date(2020, 7, 18),)]
    assert rows(found, "SELECT closed_on FROM holdings") == [(date(2090, 1, 1),)]


@pytest.mark.parametrize(
    "row", ["Total,3", "Anzahl,3", "Summe:,3", "BE Ergebnis,2", ",Total", "(3 rows),"]
)
def test_a_row_of_totals_is_no_holding(load, row):
    found = load(holdings=f"holding_id,canton\nH1,BE\nTotalp,BE\n{row}\n")
    assert rows(found, "SELECT holding_id FROM holdings") == [("H1",), ("Totalp",)]
    assert rows(found, "SELECT problem FROM rejects") == [("row of totals",)]


def test_a_herd_total_counts_only_where_its_categories_are_absent(load):
    found = load(
        livestock="holding_id,year,species,category,head_count\nH1,2020,cattle,A1,10\n"
        "H1,2020,cattle,A2,5\nH1,2020,cattle,Total,15\nH2,2020,cattle,Total,7\n"
    )
    query = "SELECT holding, sum(head_count) FROM livestock GROUP BY ALL"
    assert rows(found, query) == [(0, 15), (1, 7)]


@pytest.mark.parametrize(
    "tables",
    [
        {"holdings": "holding_id,canton\n417,BE\n", "inspections": MANY.replace("H1", "0417")},
        {
            "holdings": "holding_id,canton\n0417,BE\n",
            "inspections": MANY.replace("H1", "417", 1).replace("H1", "0417"),
        },
        {
            "holdings": "",
            "holdings/a": "holding_id,canton\n0417,BE\n",
            "holdings/b": "holding_id,canton\n417,BE\n",
        },
        {
            "inspections": "holding_id,species,inspected_on,inspection_id\nH1,pigs,2020-01-01,07\n",
            "findings": "inspection_id,category\n7,water\n",
        },
    ],
)
def test_lost_zeros_stop_on_either_side(load, tables):
    with pytest.raises(UserError, match="leading zeros"):
        load(**tables)


def test_an_animal_stays_one_when_a_part_lost_its_zeros(load):
    found = load(
        cattle_events="animal_id,holding_id,event,event_date\n0123,H1,birth,2020-01-01\n"
        "123,H1,death,2020-02-01\n1230,H1,birth,2020-02-01\n"
    )
    assert cattle_events(found)["animal"].nunique() == 2


def test_with_two_digit_years_no_holding_closes_before_it_opens(load):
    found = load(
        holdings="holding_id,canton,opened_on,closed_on\n"
        "H1,BE,01.05.65,31.12.99\nH2,BE,01.05.05,31.12.40\nH3,BE,01.05.65,30.06.98\n"
    )
    assert rows(found, "SELECT holding, year(opened_on), year(closed_on) FROM holdings") == [
        (0, 1965, None),
        (1, 2005, 2040),
        (2, 1965, 1998),
    ]


def test_a_holding_that_closes_before_it_opens_is_rejected(load):
    with pytest.raises(UserError, match="ends before it begins"):
        load(holdings="holding_id,canton,opened_on,closed_on\nH1,BE,2020-01-01,2019-01-01\n")


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_utc_time_falls_on_the_local_day(db, folder, kind):
    if kind == "csv":
        folder(inspections=HEADER + "H1,cattle,2019-12-31T23:30:00Z,no,risk\n")
    else:
        cells = dict(zip(COLUMNS, VISIT, strict=True))
        cells["inspected_on"] = datetime(2019, 12, 31, 23, 30, tzinfo=UTC)
        pq.write_table(pa.Table.from_pylist([cells]), folder() / "inspections.parquet")
    found = load_extracts(db, folder(), InputSettings())
    assert rows(found, "SELECT inspected_on FROM inspections") == [(date(2020, 1, 1),)]


@pytest.mark.parametrize("error", ["#VALUE!", "#REF!", "#DIV/0!"])
@pytest.mark.parametrize("column", [0, 1, 3])
def test_an_error_cell_rejects_its_row(workbook, column, error):
    with pytest.raises(UserError, match=f"column `{COLUMNS[column]}`"):
        workbook(lambda _, sheet: sheet.write_formula(1, column, "=1/0", None, error))


def test_a_merged_cell_stands_in_each_of_its_rows(workbook):
    def edit(book, sheet):
        sheet.write_row(2, 0, ["H2", *VISIT[1:4]])
        sheet.write_row(3, 0, ["H3", *VISIT[1:4]])
        sheet.merge_range(1, 4, 2, 4, "suspicion", book.add_format())

    found = rows(
        workbook(edit), "SELECT holding, list_contains(kinds, 'suspicion') FROM inspections"
    )
    assert [holding for holding, suspected in found if suspected] == [0, 1]


@pytest.mark.parametrize(("from_1904", "number"), [(False, 43831), (True, 42369)])
def test_day_numbers_count_from_the_workbooks_own_day(workbook, from_1904, number):
    found = workbook(lambda _, sheet: sheet.write(1, 2, number), {"date_1904": from_1904})
    assert rows(found, "SELECT inspected_on FROM inspections") == [(date(2020, 1, 1),)]


@pytest.mark.parametrize(("sheet", "visits"), [(None, 1), ("2020", 1), ("*", 2)])
def test_a_hidden_sheet_is_read_or_named(workbook, sheet, visits):
    def edit(book, _):
        hidden = book.add_worksheet("2021")
        hidden.write_row(0, 0, COLUMNS)
        hidden.write_row(1, 0, ["H2", *VISIT[1:]])
        hidden.hide()

    found = workbook(edit, sheet=sheet)
    assert found.reports["inspections"].rows_used == visits
    assert found.unread == ["inspections.xlsx [2021]"] * (2 - visits)


def test_a_stray_part_is_named(load):
    assert load(inspections=MANY, inspections_2021=MANY).unread == ["inspections_2021.csv"]
