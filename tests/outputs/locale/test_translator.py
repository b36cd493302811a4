import re
from datetime import date
from io import BytesIO
from pathlib import Path

import pytest
from babel.messages.extract import extract, extract_from_file

import outputs
from features.catalogue import FEATURES
from features.declaration import GROUPS, SLOTS
from models.planning.duties import NOT_IN_HOLDINGS
from models.planning.selection import NO_CAPACITY
from models.planning.tours import remarks
from outputs.locale.languages import LANGUAGES
from outputs.locale.translator import TERMS, Translator, catalogue
from registries.species import SPECIES

FOLDER = Path(outputs.__file__).parent
CALLS = {"_": None, "self": None, "plural": (1, 2)}


def english():
    texts = {feature.label for feature in FEATURES} | {group.label for group in GROUPS.values()}
    texts |= {word for words in SLOTS.values() for word in words.values()} | set(TERMS.values())
    texts |= {species.monthly_title for species in SPECIES.values()} | set(remarks.ALL)
    texts |= {NO_CAPACITY, NOT_IN_HOLDINGS}
    for path in FOLDER.rglob("*.py"):
        texts |= {message for _, message, *_ in extract_from_file("python", path, CALLS)}
    for path in FOLDER.rglob("*.html"):  # Jinja's extractor passes over methods such as _.plural
        source = BytesIO(path.read_bytes().replace(b"_.plural(", b"plural("))
        found = extract("jinja2.ext:babel_extract", source, CALLS, options={"silent": "false"})
        texts |= {message for _, message, *_ in found}
    return texts


def slots(text):
    return set(re.findall(r"{\w+}", str(text)))


@pytest.mark.parametrize("language", [name for name in LANGUAGES if name != "en"])
def test_catalogue_is_complete_and_keeps_every_slot(language):
    messages = {message.id: message for message in catalogue(language) if message.id}
    assert english() - messages.keys() == set()
    assert messages.keys() == {message.id for message in catalogue("de") if message.id}
    for text, message in messages.items():
        assert not message.fuzzy, text
        for form in message.string if message.pluralizable else [message.string]:
            assert form and slots(form) == slots(text), text


@pytest.mark.parametrize(
    ("language", "count", "start"),
    [
        ("en", 1, "1 visit planned"),
        ("en", 0, "0 visits planned"),
        ("de", 1, "1 Kontrolle geplant"),
        ("de", 0, "0 Kontrollen geplant"),
        ("fr", 0, "0 contrôle prévu "),
        ("it", 2, "2 controlli previsti"),
    ],
)
def test_a_count_takes_the_plural_of_the_language(language, count, start):
    forms = [
        f"{{count}} {visits} planned for the 12 months from {{day}}"
        for visits in ("visit", "visits")
    ]
    assert Translator(language).plural(*forms, count, day="May").startswith(start)


@pytest.mark.parametrize("language", LANGUAGES)
def test_days_and_numbers_are_written_the_swiss_way_except_in_english(language):
    _ = Translator(language)
    written = _.day(date(2024, 12, 30)), _.value(1234.4, "days"), _.value(0.0241, "share")
    english = "2024-12-30", "1,234", "2.4%"
    assert written == (english if language == "en" else ("30.12.2024", "1’234", "2,4%"))
    assert _.term("") == ""


def test_labels_and_values_follow_the_language():
    german = Translator("de")
    assert german.feature("departure_delay_p50") == "Meldeverzug in Tagen: Abgang, Median"
    assert german.term("summer dip 2") == "Sommertief 2"
    assert german.term("an {office's} own_code") == "an {office's} own_code"
    assert [
        Translator().value(v, u) for v, u in [(9.14, "number"), (0.0241, "share"), (1234.4, "days")]
    ] == [
        "9.1",
        "2.4%",
        "1,234",
    ]
    assert german.value(9.14, "number") == "9,1"
