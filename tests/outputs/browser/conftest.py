"""The pages in real browsers."""

import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def chromium(playwright):
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    yield browser
    browser.close()


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, playwright):
    if request.param == "chromium":
        yield request.getfixturevalue("chromium")
        return
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    firefox = playwright.firefox.launch(channel="moz-firefox", executable_path=program)
    yield firefox
    firefox.close()


def watched(browser):
    """Fails the test on any error, dialog or request for more than the page itself."""
    unemulated = dict.fromkeys(
        ("color_scheme", "reduced_motion", "forced_colors", "contrast"), "null"
    )
    complaints, page = [], browser.new_page(viewport={"width": 1300, "height": 1000}, **unemulated)
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("dialog", lambda dialog: complaints.append(dialog))
    page.on("request", lambda r: r.url.startswith("http") and complaints.append(r.url))
    yield page
    page.close()
    assert complaints == []


@pytest.fixture
def page(browser):
    yield from watched(browser)


@pytest.fixture
def chromium_page(chromium):
    """For what only Chromium can be asked: to print, and to hand over a download."""
    yield from watched(chromium)
