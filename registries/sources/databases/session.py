"""What every kind of database offers: queries within one snapshot, as batches of rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Protocol

import pyarrow as pa


@dataclass(frozen=True)
class Answer:
    header: list[str]
    schema: pa.Schema  # with the columns c0, c1, ...
    batches: Iterator[pa.RecordBatch]
    numbers: set[int]  # columns of text that the database holds as numbers; whole at the end


@dataclass(frozen=True)
class Diagnosis:
    message: str
    cause: Literal["query", "records", "load"]  # of "records", the message may quote one


class Session(Protocol):
    def connect(self) -> None: ...

    def take_snapshot(self) -> None:
        """End any transaction, and begin one that cannot write."""

    def ask(self, query: str) -> Answer: ...

    def diagnose(self, error: Exception) -> Diagnosis: ...

    def close(self) -> None: ...
