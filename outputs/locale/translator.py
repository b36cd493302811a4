"""Say things in a canton's language. The catalogues in `messages/` are keyed by the English."""

import math
import re
import tomllib
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd

from features.catalogue import describe
from features.declaration import GROUPS

# English for the codes that lists show. Any other code is the user's own, and is shown as it is.
TERMS = {
    "cattle": "cattle",
    "pigs": "pigs",
    "sheep": "sheep",
    "goats": "goats",
    "horses": "horses",
    "poultry": "poultry",
    "all_year": "all-year farm",
    "summering": "summering",
    "dealer": "dealer",
    "valley": "valley",
    "hill": "hill",
    "mountain": "mountain",
    "follow_up": "follow-up",
    "due": "due",
    "added": "added by the office",
    "random": "random",
    "risk": "risk",
    "routine": "routine",
    "suspicion": "suspicion",
    "other": "other",
    "previous_violation": "previous violations",
    "longest_unvisited": "longest unvisited",
    "no_programme": "in neither BTS nor RAUS",
}


@cache
def catalogue(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    return tomllib.loads((files("outputs.locale") / f"{language}.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Translator:
    language: str = "en"

    def __call__(self, text: str, **slots: object) -> str:
        translated = catalogue(self.language).get(text, text)
        return translated.format(**slots) if slots else translated

    def term(self, code: str) -> str:
        """A code or category. Patterns may be numbered, as in "summer dip 2"."""
        stem, number = re.fullmatch(r"(.*?)( \d)?", code, re.DOTALL).groups("")  # type: ignore[union-attr]
        spaced = stem.replace("_", " ")
        known = spaced in catalogue("de")  # every catalogue has the same keys
        return self(TERMS.get(stem) or (spaced if known else stem)) + number

    def terms(self, codes: pd.Series) -> pd.Series:
        return codes.map({code: self.term(code) for code in codes.dropna().unique()}).astype("str")

    def group(self, name: str) -> str:
        return self(GROUPS[name].label)

    def feature(self, name: str) -> str:
        feature = describe(name)
        return self(
            feature.label, **{slot: self.term(word) for slot, word in feature.slots.items()}
        )

    def day(self, day: date) -> str:
        return day.strftime("%Y-%m-%d" if self.language == "en" else "%d.%m.%Y")

    def value(self, value: float, unit: str) -> str:
        if math.isnan(value):
            return self("not known")
        if unit == "flag":
            return self("yes") if value >= 0.5 else self("no")
        value = value * 100 if unit == "share" else value
        digits = 0 if abs(value) >= 100 or unit == "count" else 1 if abs(value) >= 1 else 2
        text = f"{round(value, digits) + 0:,.{digits}f}"
        if unit == "own" and 0 < abs(value) < 0.1:
            text = f"{value:.2g}"
        elif digits:
            text = text.rstrip("0").rstrip(".")
        if self.language != "en":
            text = text.replace(",", "’").replace(".", ",")
        return text + ("%" if unit == "share" else "")

    def values(self, values: pd.Series, units: pd.Series) -> pd.Series:
        """`value` for many, each distinct one formatted once."""
        texts = np.empty(len(values), object)
        for unit, rows in units.groupby(units.to_numpy()).indices.items():
            own = values.to_numpy()[rows]
            if unit != "own":
                own = np.where(abs(own) >= 100, own.round(), own.round(4 if unit == "share" else 2))
            distinct, inverse = np.unique(own, return_inverse=True)
            texts[rows] = np.array([self.value(v, str(unit)) for v in distinct.tolist()], object)[
                inverse
            ]
        return pd.Series(texts, values.index, "str")
