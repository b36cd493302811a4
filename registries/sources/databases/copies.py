"""The answer to a query, kept in a private Parquet file while its table is read."""

import hashlib
import json
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from registries.sources.databases.digest import sum_of_rows
from registries.sources.databases.session import Answer
from registries.sources.parquet import ParquetFile
from registries.sources.source import Request, Sheets


@dataclass(frozen=True)
class Copy:
    path: Path
    header: list[str]
    numbers: set[int]  # columns of text that the database holds as numbers
    content_hash: str

    def open(self, request: Request) -> Sheets:
        [raw] = ParquetFile(self.path).open(request)[""]
        types = raw.types | dict.fromkeys(self.numbers, "DECIMAL")
        return {"": [replace(raw, header=self.header, types=types)]}


def write_copy(path: Path, answer: Answer) -> Copy:
    """One batch is written and summed while the next arrives."""

    def store(batch: pa.RecordBatch) -> int:
        file.write_batch(batch)
        return sum_of_rows(batch)

    with (
        pq.ParquetWriter(path, answer.schema, use_dictionary=False, write_statistics=False) as file,
        ThreadPoolExecutor(1) as writer,
    ):
        stored: list[Future[int]] = []
        for batch in filter(len, answer.batches):
            if stored:
                stored[-1].result()
            stored.append(writer.submit(store, batch))
        summary = json.dumps([answer.header, sum(part.result() for part in stored)])
    return Copy(path, answer.header, answer.numbers, hashlib.sha256(summary.encode()).hexdigest())
