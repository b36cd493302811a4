"""Between lists of dataclasses and frames."""

from collections.abc import Iterable
from datetime import date
from typing import Any, get_args, get_origin, get_type_hints

import pandas as pd
import pyarrow as pa

_TYPES = {date: pa.date32(), bool: pa.bool_(), float: pa.float64(), int: pa.int64()}
_NULLABLE = {pa.bool_(): pd.BooleanDtype(), pa.int64(): pd.Int64Dtype()}


def to_frame[T](kind: type[T], rows: Iterable[T]) -> pd.DataFrame:
    table = pa.Table.from_pylist(list(map(vars, rows)), _schema(kind))
    frame = table.to_pandas(date_as_object=False, types_mapper=_NULLABLE.get)
    return frame.astype(dict.fromkeys(frame.select_dtypes("datetime"), "datetime64[us]"))


def from_frame[T](kind: type[T], frame: pd.DataFrame) -> list[T]:
    schema = _schema(kind)
    columns = (pa.array(frame[f.name], from_pandas=True).cast(f.type).to_pylist() for f in schema)
    return [kind(*values) for values in zip(*columns, strict=True)] if len(frame) else []


def _schema(kind: type) -> pa.Schema:
    return pa.schema({name: _arrow_type(hint) for name, hint in get_type_hints(kind).items()})


def _arrow_type(hint: Any) -> pa.DataType:
    if get_origin(hint) is list:
        return pa.list_(pa.string())
    return _TYPES.get(next(iter(get_args(hint)), hint), pa.string())
