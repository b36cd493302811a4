"""Recognise the headers and codes that vocabulary.toml and the country's profile list."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from registries.countries import NONE, Country
from registries.schema import Column

IGNORE = "ignore"  # as the meaning of a code: leave the row out
_SHARED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
MISSING: list[str] = _SHARED["missing"]
SPREADSHEET_ERROR = f"(?i)#({'|'.join(_SHARED['errors'].split(', '))})[!?]?|#{{3,}}|Err:5\\d\\d"

_NAME = re.compile(r"\w([\w '’()-]|\.(?=.)){0,59}")
_SEPARATORS = re.compile(r"[,;|/+&]| (?:and|und|et) ")


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """What is left of a spelling without case, accents, punctuation and leading zeros."""
    text = text.strip()
    if number := re.fullmatch(r"(-?)0*(\d+?)(?:[.,]0+)?", re.sub("['’]", "", text)):
        return number[1] + number[2]
    if re.fullmatch(r"[-\d.,]+", text):
        return text
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(filter(str.isalnum, letters)) or text


@cache
def spellings(section: str, country: Country) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for vocabulary in (_SHARED, country.spellings):
        for name, words in vocabulary.get(section, {}).items():
            found.setdefault(name, []).extend(words.split(", "))
    return found


def folded(words: list[str]) -> set[str]:
    """Also as systems without umlauts write them: SOEMMERUNGSBETRIEB."""
    umlauts = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
    return {fold(form) for word in words for form in (word, word.lower().translate(umlauts))}


def codes_of(column: Column) -> tuple[str, ...]:
    return ("true", "false") if column.kind == "boolean" else column.codes


@cache
def known_codes(column: Column, country: Country) -> dict[str, str]:
    """Folded spelling -> code."""
    known = {fold(code): code for code in codes_of(column)}
    for name, words in spellings("codes", country).items():
        owner, _, code = name.rpartition(".")
        if owner == column.name or (not owner and code in codes_of(column)):
            known |= dict.fromkeys(folded([code, *words]), code)
    return known


def recognise(column: Column, value: str, own: dict[str, str], country: Country) -> str | None:
    """The meaning of a cell, or None if it has none. `own` is the user's mapping of codes."""
    value = " ".join(unicodedata.normalize("NFC", value).split())
    usual = known_codes(column, country)
    mapped = {fold(theirs): _meant(column, theirs, ours, country) for theirs, ours in own.items()}
    known = usual | mapped
    if value in own:
        return _meant(column, value, own[value], country) or None
    if fold(value) not in mapped and re.fullmatch(SPREADSHEET_ERROR, value):
        return None
    if fold(value) in known:
        return known[fold(value)] or None
    if column.name == "canton" and value == "NA" and not country.regions:
        return value  # Navarre, Naples, Namur
    if value in MISSING or column.kind in ("code", "boolean"):
        return None
    if column.selects:  # such as "Tierschutz Rinder"
        return next((code for word, code in usual.items() if fold(value).startswith(word)), IGNORE)
    if column.name == "species":
        return _species(column, value, known, country)
    if column.name == "canton":
        value = re.sub(r"^(\d+)[.,]0+$", r"\1", value)
        return value.upper() if len(value) <= 3 else value
    value = fold(value) if re.fullmatch(r"[\d'’]+(\.0)?", value) else value
    return {"lower": value.lower(), "upper": value.upper(), None: value}[column.case]


def _meant(column: Column, theirs: str, ours: str, country: Country) -> str:
    """The user's own word, which no national code overrules. It may be a spelling of ours."""
    if column.kind != "text":
        return known_codes(column, country).get(fold(ours), ours)
    if fold(theirs) == fold(ours) and fold(ours) not in map(fold, column.codes):
        return ours
    return known_codes(column, NONE).get(fold(ours), ours)


def species_of_code(code: str, country: Country) -> str | None:
    patterns = country.animal_codes.items()
    return next((name for name, pattern in patterns if re.fullmatch(pattern, fold(code))), None)


def breed_type(breed: str, country: Country) -> str | None:
    types = spellings("breeds", country)
    return next((kind for kind in types if fold(breed) in map(fold, types[kind])), None)


def _species(column: Column, value: str, known: dict[str, str], country: Country) -> str | None:
    if species := species_of_code(value, country):
        return species
    words = value.split()
    if not all(fold(word) in known for word in words):
        words = [word.strip() for word in _SEPARATORS.split(value) if word.strip()]
    names = {known.get(fold(word)) or _species_name(word.lower()) or "" for word in words}
    if "" in names or (len(names) > 1 and not column.several):
        return None
    return ",".join(sorted(names)) or None


def _species_name(name: str) -> str | None:
    return name if _NAME.fullmatch(name) else None
