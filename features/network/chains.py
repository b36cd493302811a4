"""Trading partners and contact chains from the moves of the last 13 weeks."""

import numba
import numpy as np

from features.columns import Columns
from features.network.declarations import TRADE_DAYS
from features.network.moves import distinct

_WORDS = 16  # holdings are followed 1,024 at a time, one bit each, so memory stays linear
_FIRST_OF_EACH_BYTE = np.uint64(0x0101010101010101)


def network_features(moves: np.ndarray, holdings: np.ndarray) -> Columns:
    moves = moves[moves["day"] >= -TRADE_DAYS]
    size = int(max(a.max(initial=0) for a in (moves["origin"], moves["destination"], holdings))) + 1
    pair = moves["origin"].astype(np.int64) * size + moves["destination"]
    pairs = distinct(pair)
    day, pair = np.divmod(distinct(moves["day"].astype(np.int64) * size**2 + pair), size**2)
    origin, destination = np.divmod(pair, size)
    measures = {
        "suppliers": np.bincount(pairs % size, minlength=size)[holdings],
        "buyers": np.bincount(pairs // size, minlength=size)[holdings],
        "chain_out": _reach(origin, destination, day, holdings, size),
        "chain_in": _reach(destination, origin, -day, holdings, size),
    }
    return {name: values.astype(float) for name, values in measures.items()}


def _reach(
    origin: np.ndarray, destination: np.ndarray, day: np.ndarray, roots: np.ndarray, size: int
) -> np.ndarray:
    """How many other holdings each root reaches by time-ordered moves."""
    sending = day.astype(np.int64) * size + origin
    order = np.argsort(sending)
    sending, receiving = sending[order], (day.astype(np.int64) * size + destination)[order]
    onward = np.searchsorted(sending, receiving), np.searchsorted(sending, receiving, "right")
    active = np.isin(roots, origin, kind="table")
    counts = np.zeros(len(roots), np.int64)
    counts[active] = _spread_bits(
        origin[order].astype(np.int64), destination[order].astype(np.int64), *onward,
        roots[active].astype(np.int64), size,
    )  # fmt: skip
    return counts


@numba.njit(cache=True, nogil=True)
def _spread_bits(
    origin: np.ndarray,
    destination: np.ndarray,
    onward_start: np.ndarray,
    onward_end: np.ndarray,
    roots: np.ndarray,
    size: int,
) -> np.ndarray:
    """Each holding carries one bit per root that has reached it; a move passes its bits on.

    A chain may go on the same day, so when a holding gains bits, the moves that already left it
    that day (`onward_start` to `onward_end`) are made again.
    """
    counts = np.full(len(roots), -1, np.int64)  # a root does not count itself
    bits = np.empty((size, _WORDS), np.uint64)
    stack = np.empty(len(origin) + 1, np.int64)
    queued = np.zeros(len(origin), np.bool_)
    one = np.uint64(1)
    for first in range(0, len(roots), 64 * _WORDS):
        bits[:] = 0
        block = roots[first : first + 64 * _WORDS]
        for k in range(len(block)):
            bits[block[k], k // 64] = one << np.uint64(k % 64)
        for latest in range(len(origin)):
            stack[0] = latest
            depth = 1
            while depth:
                depth -= 1
                move = stack[depth]
                queued[move] = False
                sender, receiver = origin[move], destination[move]
                gained = np.uint64(0)
                for word in range(_WORDS):
                    gained |= bits[sender, word] & ~bits[receiver, word]
                    bits[receiver, word] |= bits[sender, word]
                if gained:
                    for again in range(onward_start[move], min(onward_end[move], latest + 1)):
                        if not queued[again]:
                            queued[again] = True
                            stack[depth] = again
                            depth += 1
        tally = _count_bits(bits)
        for k in range(len(block)):
            counts[first + k] += tally[k]
    return counts


@numba.njit(cache=True)
def _count_bits(bits: np.ndarray) -> np.ndarray:
    """For each position, the rows that have it set. The bytes of a word count eight at once."""
    tally = np.zeros(64 * _WORDS, np.int64)
    for first in range(0, len(bits), 255):  # as many as a byte can count
        sums = np.zeros((8, _WORDS), np.uint64)
        for row in range(first, min(first + 255, len(bits))):
            for bit in range(8):
                for word in range(_WORDS):
                    sums[bit, word] += (bits[row, word] >> np.uint64(bit)) & _FIRST_OF_EACH_BYTE
        for position in range(len(tally)):
            word, byte, bit = position // 64, position % 64 // 8, position % 8
            tally[position] += (sums[bit, word] >> np.uint64(8 * byte)) & np.uint64(255)
    return tally
