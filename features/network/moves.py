"""Moves between holdings, and who trades with whom."""

import numpy as np

MOVE = np.dtype([(name, "i4") for name in ("origin", "destination", "day")])  # day -1 is the last


def distinct(numbers: np.ndarray) -> np.ndarray:
    """In order. As `np.unique`, which hashes, and takes many times as long."""
    ordered = np.sort(numbers)
    return ordered[np.diff(ordered, prepend=ordered[:1] - 1) != 0]


def partners(moves: np.ndarray, holdings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs, in order: one of the `holdings`, and another holding that it traded with."""
    one = np.concatenate([moves["origin"], moves["destination"]])
    other = np.concatenate([moves["destination"], moves["origin"]])
    own = np.isin(one, holdings, kind="table")
    pairs = distinct(one[own].astype(np.int64) << 32 | other[own])
    return pairs >> 32, pairs & 0xFFFFFFFF
