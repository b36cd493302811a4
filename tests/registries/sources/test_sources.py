import csv
import subprocess
import sys

from registries.countries import CH
from registries.parsing.reading import survey_table
from registries.parsing.rules import Rules
from registries.settings import TableMapping
from registries.sources.source import RawRows
from registries.tables import HOLDINGS


def test_a_source_need_not_be_a_file(db):
    class Query:
        def open(self, request):
            rows = "(VALUES (7, 'be'), (8, NULL)) AS query(c0, c1)"
            return {"": [RawRows(["TVD", "Kanton"], rows, types={0: "INTEGER"})]}

    survey_table(db, Rules(HOLDINGS, TableMapping(), CH), {"office": Query()})
    assert db.execute("SELECT holding_id, canton FROM holdings").fetchall() == [("7", "BE")]
    assert db.execute("FROM rejects").fetchall() == [
        ("holdings", "office", 2, "canton", "required value is empty")
    ]


def test_long_cells_are_read_and_the_csv_module_keeps_its_limit(read):
    before = csv.field_size_limit()
    assert read("holdings", f"holding_id,canton,note\nH1,BE,{'x' * 200_000}\n") == [("H1", "BE")]
    assert csv.field_size_limit() == before


def test_importing_changes_neither_csv_nor_codecs():
    script = (
        "import codecs, csv; codecs.register_error = None; before = csv.field_size_limit(); "
        "import registries.extracts.loading; assert csv.field_size_limit() == before"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
