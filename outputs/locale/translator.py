"""Say things in a canton's language. The catalogues are keyed by the English text."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from io import BytesIO

import numpy as np
import pandas as pd
from babel.dates import format_date
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import get_decimal_symbol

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
    "complaint": "complaint",
    "outside": "outside the plan",
    "urgent": "urgent",
    "normal": "normal",
    "minor": "minor",
    "substantial": "substantial",
    "severe": "severe",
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
def catalogue(language: str) -> Catalog:
    with (files("outputs.locale") / f"{language}.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


@cache
def _translations(language: str) -> NullTranslations:
    """Compiled in memory, so that no file can fall behind its catalogue."""
    if language == "en":
        return NullTranslations()
    compiled = BytesIO()
    write_mo(compiled, catalogue(language))
    return GNUTranslations(BytesIO(compiled.getvalue()))


@cache
def _separators(language: str) -> tuple[str, str]:
    """The thousands mark, which is Swiss except in English, and the language's decimal sign."""
    return "," if language == "en" else "’", get_decimal_symbol(language)


_date_text = cache(format_date)


@cache
def _term(code: str, language: str) -> str:
    stem = re.sub(r" \d\Z", "", code)
    spaced = stem.replace("_", " ")
    known = spaced in catalogue("de")  # every catalogue has the same keys
    words = TERMS.get(stem) or (spaced if known else stem)
    return Translator(language)(words) + code.removeprefix(stem)


@dataclass(frozen=True)
class Translator:
    language: str = "en"
    labels: Mapping[str, str] = field(default_factory=dict)  # the office's, by code in lower case

    def __call__(self, text: str, **slots: object) -> str:
        translated = text and _translations(self.language).gettext(text)  # "" finds the header
        return translated.format(**slots) if slots else translated

    def plural(self, singular: str, plural: str, count: int, **slots: object) -> str:
        """The form that suits `count`, which may stand in it as {count}."""
        text = _translations(self.language).ngettext(singular, plural, count)
        return text.format(count=count, **slots)

    def term(self, code: str) -> str:
        """A code or category. Patterns may be numbered, as in "summer dip 2"."""
        return self.labels.get(code.lower()) or _term(code, self.language)

    def terms(self, codes: pd.Series) -> pd.Series:
        return codes.map({code: self.term(code) for code in codes.dropna().unique()}).astype("str")

    def yes_or_no(self, answers: pd.Series) -> pd.Series:
        return answers.map({True: self("yes"), False: self("no")})

    def group(self, name: str) -> str:
        return self(GROUPS[name].label)

    def feature(self, name: str) -> str:
        feature = describe(name)
        return self(
            feature.label, **{slot: self.term(word) for slot, word in feature.slots.items()}
        )

    def day(self, day: date) -> str:
        return _date_text(day, "y-MM-dd" if self.language == "en" else "dd.MM.y", self.language)

    def days(self, days: pd.Series) -> pd.Series:
        return days.map({day: self.day(day) for day in days.dropna().unique()})

    def month(self, day: date) -> str:
        return _date_text(day, "LLLL y", self.language)

    def weekday(self, day: date) -> str:
        return _date_text(day, "EEEE", self.language).capitalize()

    @property
    def date_format(self) -> str:
        """For a spreadsheet."""
        return "yyyy-mm-dd" if self.language == "en" else "dd.mm.yyyy"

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
        thousands, decimal = _separators(self.language)
        return text.replace(",", thousands).replace(".", decimal) + ("%" if unit == "share" else "")

    def count(self, count: float) -> str:
        return self.value(count, "count").replace("-", "−")

    def points(self, points: float, sign: str = "") -> str:
        """With "+" as `sign`, a change of points."""
        text = f"{round(points, 1) + 0:{sign}.1f}".replace("-", "−")
        return text.replace(".", _separators(self.language)[1])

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
