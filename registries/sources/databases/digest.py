"""A checksum of rows that is the same in any order, since a database promises none.

It finds a change, not a forgery. DuckDB's own hash differs between releases, and its MD5 takes
longer than the query.
"""

import numba
import numpy as np
import pyarrow as pa

_FNV_PRIME = np.uint64(0x100000001B3)
_MIXERS = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)  # of SplitMix64


def sum_of_rows(batch: pa.RecordBatch) -> int:
    """The sum of a 64-bit hash of each row."""
    rows = np.ones(len(batch), np.uint64)
    for column in batch.columns:
        _stir_in(rows, *_as_bytes(column), column.is_valid().to_numpy(zero_copy_only=False))
    return int((rows >> 32).sum()) * 2**32 + int((rows & 0xFFFFFFFF).sum())


def _as_bytes(column: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The bytes of all cells, and where each begins and the last ends."""
    if pa.types.is_boolean(column.type):
        column = column.cast(pa.uint8())
    positions = np.arange(column.offset, column.offset + len(column) + 1)
    *_, before_data, data = column.buffers()
    if pa.types.is_string(column.type):
        edges = np.frombuffer(before_data, np.int32)[positions].astype(np.int64)
    else:
        edges = positions * column.type.byte_width
    return np.frombuffer(data or b"", np.uint8).copy(), edges


@numba.njit(cache=True, nogil=True)
def _stir_in(rows: np.ndarray, data: np.ndarray, edges: np.ndarray, valid: np.ndarray) -> None:
    for row in range(len(rows)):
        state = rows[row]
        if valid[row]:
            for position in range(edges[row], edges[row + 1]):
                state = (state ^ np.uint64(data[position])) * _FNV_PRIME
            state += np.uint64(1 + edges[row + 1] - edges[row])
        for mixer in _MIXERS:
            state = (state ^ (state >> np.uint64(30))) * mixer
        rows[row] = state ^ (state >> np.uint64(31))
