"""The answer to a query, kept in a private Parquet file while its table is read."""

import hashlib
import json
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from registries.database import Database, file_literal
from registries.sources.parquet import ParquetFile
from registries.sources.source import Request, Sheets


@dataclass(frozen=True)
class Copy:
    path: Path
    header: list[str]
    numbers: set[int]  # columns of text that the database holds as numbers

    def open(self, request: Request) -> Sheets:
        [raw] = ParquetFile(self.path).open(request)[""]
        types = raw.types | dict.fromkeys(self.numbers, "DECIMAL")
        return {"": [replace(raw, header=self.header, types=types)]}

    def content_hash(self, db: Database) -> str:
        """The same in any order of the rows, since a database promises none."""
        texts = (
            f"epoch_us({field.name})" if pa.types.is_timestamp(field.type) else field.name
            for field in pq.read_schema(self.path)
        )
        row = ", chr(31), ".join(texts)
        rows = f"read_parquet({file_literal(self.path)}, hive_partitioning = false)"
        query = f"SELECT count(*), sum(md5_number_lower(concat({row}))) FROM {rows}"
        summary = json.dumps([self.header, *db.execute(query).fetchall()])
        return hashlib.sha256(summary.encode()).hexdigest()


def write_batches(path: Path, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    """One batch is written while the next arrives."""
    with (
        pq.ParquetWriter(path, schema, use_dictionary=False, write_statistics=False) as file,
        ThreadPoolExecutor(1) as writer,
    ):
        writing: Future | None = None
        for batch in batches:
            if writing:
                writing.result()
            writing = writer.submit(file.write_batch, batch)
        if writing:
            writing.result()
