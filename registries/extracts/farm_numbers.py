"""Recognise a holding's number in text that was meant to hold something else."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

_WORD = re.compile(r"[^\W_]+")
_MOST_WORDS = 4  # that one number is written in, as in CH 12.345.6
_LEAST_DIGITS = 4  # a shorter number may be any code or count


@dataclass(frozen=True)
class FarmNumbers:
    bare: frozenset[str]

    @classmethod
    def of(cls, numbers: Iterable[str]) -> FarmNumbers:
        return cls(frozenset(_bare("".join(_WORD.findall(number))) for number in numbers))

    def occur_in(self, text: str) -> bool:
        """Whatever the punctuation, the letter case and the leading zeros."""
        words = _WORD.findall(text)
        written = re.findall(r"\d+", text) + [
            "".join(words[first : first + count])
            for first in range(len(words))
            for count in range(1, _MOST_WORDS + 1)
        ]
        return any(_is_telling(part) and _bare(part) in self.bare for part in written)

    def make_up(self, values: Collection[str]) -> bool:
        """Whether a column's distinct values are farm numbers, more often than chance explains."""
        own = [value for value in map(_bare, values) if value in self.bare]
        if not own or len(own) < 0.8 * len(values):
            return False
        if not all(map(str.isdecimal, own)):
            return len(own) >= 10
        low, high = min(map(int, own)), max(map(int, own))
        taken = sum(low <= int(number) <= high for number in self.bare if number.isdecimal())
        return low >= 10_000 or (taken / (high - low + 1)) ** min(len(own), 20) < 1e-4


def _bare(number: str) -> str:
    return number.casefold().lstrip("0")


def _is_telling(part: str) -> bool:
    if part.isdecimal():
        return len(part) >= _LEAST_DIGITS
    return len(part) >= (3 if any(map(str.isdecimal, part)) else 6)
