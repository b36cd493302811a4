from pathlib import Path

from features.dictionary import dictionary


def test_the_dictionary_page_matches_the_declarations():
    page = Path(__file__).parents[2] / "docs" / "features.md"
    assert page.read_text(encoding="utf-8") == dictionary(), "run `make docs`"
