"""PostgreSQL through ADBC, which streams Arrow batches."""

import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from sqlalchemy import URL

from registries.errors import UserError
from registries.sources.databases.session import Answer, Diagnosis
from registries.sources.source import check_width

# Without these, a server that has vanished is waited for without end.
_PATIENCE = {"connect_timeout": 20, "keepalives_idle": 60, "keepalives_interval": 10}
_WRAPPING = re.compile(r"^\w+: |\[libpq\] |Failed to [\w ]+: |ERROR: +")
_BAD_QUERY = ("42", "0A", "25", "3F")  # classes of SQLSTATE
_UNDER_LOAD = ("40", "53", "55P03")  # a conflict on a standby, a full disk, a lock


class Postgres:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.connection: Any = None

    def connect(self) -> None:
        try:
            from adbc_driver_postgresql import dbapi
        except ImportError:
            raise UserError("PostgreSQL needs farmrisk's extra `postgres`. Install it.") from None
        self.connection = dbapi.connect(_connection_string(self.url), autocommit=True)

    def take_snapshot(self) -> None:
        with self.connection.cursor() as cursor:
            cursor.execute("ROLLBACK")
            cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def ask(self, query: str) -> Answer:
        with self.connection.cursor() as cursor:
            fields = list(cursor.adbc_execute_schema(f"SELECT * FROM ({query}\n) AS answer"))
        check_width(len(fields))
        names = [f"c{i}" for i in range(len(fields))]
        cells = (f"{_portable(name, f)} AS {name}" for name, f in zip(names, fields, strict=True))
        cursor = self.connection.cursor()
        cursor.execute(f"SELECT {', '.join(cells)} FROM ({query}\n) AS answer({', '.join(names)})")
        reader = cursor.fetch_record_batch()

        def batches() -> Iterator[pa.RecordBatch]:
            with cursor:
                yield from reader

        numbers = {i for i, field in enumerate(fields) if _type_name(field) == "numeric"}
        return Answer([field.name for field in fields], reader.schema, batches(), numbers)

    def diagnose(self, error: Exception) -> Diagnosis:
        state = getattr(error, "sqlstate", None) or ""
        lines = str(error).split("\n")
        attempts = [line for line in lines if "connection to server at" in line]  # one per address
        message = _WRAPPING.sub("", attempts[-1] if attempts else lines[0])
        if state.startswith(_BAD_QUERY):
            return Diagnosis(message, "query")
        return Diagnosis(message, "load" if state.startswith(_UNDER_LOAD) else "records")

    def close(self) -> None:
        if self.connection:
            self.connection.close()


def _connection_string(url: URL) -> str:
    place = url.translate_connect_args(username="user", database="dbname")
    options = {name: ",".join(values) for name, values in url.normalized_query.items()}
    given = {"application_name": "farmrisk"} | _PATIENCE | place | options
    escaped = {name: re.sub(r"['\\]", r"\\\g<0>", str(value)) for name, value in given.items()}
    return " ".join(f"{k}='{v}'" for k, v in (escaped | {"client_encoding": "UTF8"}).items())


def _portable(name: str, field: pa.Field) -> str:
    """SQL for a column: as it is where Arrow has its type, else as an export would write it."""
    kind = field.type
    if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
        return f"CASE WHEN isfinite({name}) THEN {name} END"
    if pa.types.is_list(kind):
        return f"array_to_string({name}, ',')"
    if pa.types.is_integer(kind) or pa.types.is_float64(kind) or pa.types.is_boolean(kind):
        return name
    return f"{name}::text"


def _type_name(field: pa.Field) -> str:
    return (field.metadata or {}).get(b"ADBC:postgresql:typname", b"").decode()
