"""What a table declaration is made of."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["id", "text", "code", "date", "timestamp", "integer", "number", "boolean"]
DATES = ("date", "timestamp")
NUMBERS = ("number", "integer")
HOLDING_COLUMNS = ("holding_id", "origin_id", "destination_id")


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    description: str
    required: bool = False
    codes: tuple[str, ...] = ()  # a "code" column accepts only these; a "text" column knows these
    case: Literal["lower", "upper"] | None = None  # of text that is no known code
    low: float | None = None
    high: float | None = None
    zero_is_missing: bool = False
    several: bool = False  # a list in one cell, or rows that differ only here
    selects: bool = False  # a row with any value but the known codes is left out
    may_lie_ahead: bool = False  # a planned date; any other after today is a mistake
    not_before: str | None = None  # another date of the row
    filled_later: bool = False  # a later export may repeat the row with this cell filled in
    pending: tuple[
        str, ...
    ] = ()  # words for "not known yet"; even a required cell may then be empty
    counts: bool = False  # a "boolean" column may say how many

    @property
    def sql_type(self) -> str:
        if self.kind in ("id", "text", "code"):
            return "VARCHAR"
        return "DOUBLE" if self.kind == "number" else self.kind.upper()


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    open_ended: bool = False  # undeclared columns are kept, as numbers or text
    personal: bool = False  # its further columns are text, and no pseudonymised copy has it
    spares_no_row: bool = False  # a rejected row stops the run, however many others there are
    one_of: tuple[str, ...] = ()  # a row must fill at least one of these, and need fill no more
    summed: bool = False  # rows whose differing codes mean the same add up, and do not conflict
    dated_by: str | None = None  # the column by which its coverage is judged
    outcome: str | None = None  # a row with neither this nor a day says that nothing happened yet

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def holding_columns(self) -> list[str]:
        return [name for name in self.column_names if name in HOLDING_COLUMNS]

    def column(self, name: str) -> Column:
        return self.columns[self.column_names.index(name)]
