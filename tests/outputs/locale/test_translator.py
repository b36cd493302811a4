import ast
import re
from pathlib import Path

import pytest

import outputs
from features.catalogue import FEATURES, SLOTS
from features.declaration import GROUPS
from outputs.locale.translator import TERMS, Translator, catalogue

FOLDER = Path(outputs.__file__).parent


def english():
    texts = {feature.label for feature in FEATURES} | {group.label for group in GROUPS.values()}
    texts |= {word for words in SLOTS.values() for word in words.values()} | set(TERMS.values())
    for path in FOLDER.glob("**/*.html"):
        calls = re.findall(r"""\b_\((["'])(.+?)\1[,)]""", path.read_text(encoding="utf-8"))
        texts |= {text for _, text in calls}
    for path in FOLDER.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("_", "self"):
                texts |= {arg.value for arg in node.args if isinstance(arg, ast.Constant)}
    return texts


@pytest.mark.parametrize("language", ["de", "fr", "it"])
def test_catalogue_is_complete_and_keeps_every_slot(language):
    messages = catalogue(language)
    assert english() - messages.keys() == set()
    assert messages.keys() == catalogue("de").keys()
    for text, translated in messages.items():
        assert set(re.findall(r"{\w+}", text)) == set(re.findall(r"{\w+}", translated)), text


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
