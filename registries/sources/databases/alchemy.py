"""SQLite, and any server with a driver for SQLAlchemy. Their rows become batches of text."""

import sqlite3
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
from sqlalchemy import URL, NullPool, create_engine
from sqlalchemy.exc import NoSuchModuleError, ProgrammingError

from registries.errors import PassingFault, UserError
from registries.sources.databases.session import Answer, Diagnosis
from registries.sources.source import check_width

_CELLS_PER_BATCH = 200_000
_SNAPSHOT = {
    "sqlite": "BEGIN",
    "oracle": "SET TRANSACTION READ ONLY",
    "mssql": "SET TRANSACTION ISOLATION LEVEL SNAPSHOT",
}


class Alchemy:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.connection: Any = None

    def connect(self) -> None:
        kind = self.url.get_backend_name()
        if kind not in _SNAPSHOT:
            raise UserError(f"its URL must begin with one of postgresql, {', '.join(_SNAPSHOT)}.")
        own = {"creator": self._open_file} if kind == "sqlite" else {}
        try:
            engine = create_engine(self.url, poolclass=NullPool, **own)
        except (ImportError, NoSuchModuleError) as error:
            raise UserError(f"its driver is not installed ({error}).") from None
        self.connection = engine.connect().execution_options(no_parameters=True)

    def _open_file(self) -> sqlite3.Connection:
        path = Path(self.url.database or "")
        if not path.is_file():
            raise PassingFault(f"there is no file {path}.")
        connection = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)
        connection.execute("PRAGMA query_only = true")
        return connection

    def take_snapshot(self) -> None:
        self.connection.rollback()
        self.connection.exec_driver_sql(_SNAPSHOT[self.url.get_backend_name()])

    def ask(self, query: str) -> Answer:
        result = self.connection.exec_driver_sql(query, execution_options={"stream_results": True})
        if not result.returns_rows:
            raise UserError("the query must be a SELECT.")
        header = list(result.keys())
        check_width(len(header))
        schema = pa.schema((f"c{i}", pa.string()) for i in range(len(header)))
        kinds: list[set[type]] = [set() for _ in header]
        numbers: set[int] = set()

        def batches() -> Iterator[pa.RecordBatch]:
            for rows in result.partitions(_CELLS_PER_BATCH // len(header)):
                columns = zip(zip(*rows, strict=True), kinds, strict=True)
                yield pa.record_batch([_texts(*column) for column in columns], schema)
            numbers.update(i for i, own in enumerate(kinds) if own and own <= {int, float, Decimal})

        return Answer(header, schema, batches(), numbers)

    def diagnose(self, error: Exception) -> Diagnosis:
        own = getattr(error, "orig", None) or error
        message, code = str(own).partition("\n")[0], getattr(own, "sqlite_errorname", "")
        if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_IOERR")):
            return Diagnosis(message, "load")
        return Diagnosis(message, "query" if code or type(error) is ProgrammingError else "records")

    def close(self) -> None:
        if self.connection:
            self.connection.invalidate()  # drops the transaction, also of a lost connection
            self.connection.close()


def _texts(values: Sequence[Any], seen: set[type]) -> pa.Array:
    """Each cell of an SQLite column may have a type of its own. They are noted in `seen`."""
    kinds = set(map(type, values)) - {type(None)}
    seen |= kinds
    return pa.array(values if kinds <= {str} else map(_text, values), pa.string())


def _text(value: object) -> str | None:
    match value:
        case None:
            return None
        case bytes():
            return value.hex()
        case Decimal():
            return f"{value:f}"
        case datetime() if value.tzinfo:
            return str(value.astimezone(UTC))
    return str(value)
