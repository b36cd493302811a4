from pathlib import Path

import pytest

from registries.database import connect, quoted
from registries.extracts.loading import load_extracts
from registries.parsing.reading import read_table
from registries.settings import InputSettings, TableMapping
from registries.tables import TABLES

HOLDINGS = "holding_id,canton\nH1,BE\nH2,BE\nH3,ZH\n"


def _save(folder: Path, files: dict) -> list[Path]:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return [folder / name for name in files]


@pytest.fixture
def db(tmp_path):
    with connect(tmp_path / "spill", threads=1) as connection:
        yield connection


@pytest.fixture
def read(db, tmp_path):
    """Read a table from a text, or from files by name, and give the rows of the columns found."""

    def read(table, content, **mapping):
        table = TABLES.get(table, table)
        files = content if isinstance(content, dict) else {f"{table.name}.csv": content}
        report = read_table(db, table, _save(tmp_path, files), TableMapping(**mapping))
        columns = ", ".join(map(quoted, report.columns))
        return db.execute(f"SELECT {columns} FROM {table.name} ORDER BY ALL").fetchall()

    return read


@pytest.fixture
def folder(tmp_path):
    def folder(**tables):
        texts = {"holdings": HOLDINGS} | tables
        _save(tmp_path / "in", {f"{name}.csv": text for name, text in texts.items() if text})
        return tmp_path / "in"

    return folder


@pytest.fixture
def load(db, folder):
    return lambda **tables: load_extracts(db, folder(**tables), InputSettings(), ("holdings",))
