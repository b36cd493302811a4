import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1].resolve()
MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = sorted(ROOT.glob("*.md")) + MANUAL


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def relative_links(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_to_a_file_and_a_heading(page):
    for target, anchor in relative_links(page):
        assert target.is_file()
        assert not anchor or anchor in anchors(target), target


def test_the_readme_lists_every_page():
    listed = {target for target, _ in relative_links(ROOT / "README.md")}
    assert set(MANUAL) - listed == set()
