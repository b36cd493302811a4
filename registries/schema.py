"""What a table declaration is made of."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["id", "text", "code", "date", "timestamp", "integer", "number", "boolean"]


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    description: str
    required: bool = False
    codes: tuple[str, ...] = ()  # a "code" column accepts only these; a "text" column knows these


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    open_ended: bool = False  # undeclared columns are kept, as numbers or text

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]
