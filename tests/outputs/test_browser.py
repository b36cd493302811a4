"""The pages in real Chromium."""

import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.pipelines.job.test_odd_input import NAMES, awkward
from tests.running import farmrisk, run_job

pytestmark = pytest.mark.slow


@pytest.fixture
def page():
    """Fails the test on any console error, dialog or request for more than the page itself."""
    complaints = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("dialog", complaints.append)
        page.on("request", lambda r: r.is_navigation_request() or complaints.append(r.url))
        yield page
    assert complaints == []


def column(page, number):
    return page.locator(f"#farms tbody td:nth-child({number})").all_text_contents()


def is_drawn(canvas):
    return canvas.evaluate(
        "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean)"
    )


def test_search_sort_filter_and_open_a_farm_by_keyboard(page, finished):
    folder = sorted((finished.out / "cantons").iterdir())[0]
    listed = pd.read_csv(folder / "priority.csv", dtype={"holding_id": str})
    first = listed.iloc[0]
    page.goto((folder / "priority.html").as_uri())
    assert column(page, 2)[:5] == listed["holding_id"][:5].tolist()
    assert is_drawn(page.locator("#map"))

    page.get_by_role("button", name="Holding").click()
    assert column(page, 2) == sorted(listed["holding_id"])[:100]
    page.select_option("#ground", "random")
    assert column(page, 2) == sorted(listed.query("ground == 'random'")["holding_id"])
    page.select_option("#ground", "")
    page.select_option("#species", "cattle")
    page.fill("#search", first["holding_id"])
    assert column(page, 2) == [first["holding_id"]]
    assert column(page, 6) == [first["reason_1"]]

    page.locator("#farms td button").press("Enter")
    dialog = page.locator("dialog")
    expect(dialog.locator("h2")).to_have_text(first["holding_id"])
    shown = float(dialog.locator("[data-part=risk]").text_content().rstrip("%"))
    assert shown == pytest.approx(100 * first["risk"], abs=0.06)
    assert [is_drawn(canvas) for canvas in dialog.locator("canvas").all()] == [True, True]
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()


def test_report_sheets_and_a_farmers_page_open_cleanly(page, finished, tmp_path):
    page.goto((finished.out / "report.html").as_uri())
    assert page.locator("h2").all_text_contents() == [
        "Plan", "Backtest", "Drivers", "Audit", "Data quality", "Model card",
    ]  # fmt: skip
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") >= 4
    page.goto(next(finished.out.glob("sheets/*/visits.html")).as_uri())
    assert page.locator("article").count() > 10
    holding = finished.scores["holding_id"][0]
    farmrisk("explain", finished.out, holding, "--out", tmp_path / "farm.html", "--language", "it")
    page.goto((tmp_path / "farm.html").as_uri())
    expect(page.locator("main")).to_contain_text("Motivi principali")
    expect(page.locator("main")).not_to_contain_text("Controllo previsto")


def test_an_identifier_stays_text(page, tmp_path):
    out = run_job(awkward(tmp_path / "in"), tmp_path / "run")
    page.goto(next(out.glob("cantons/*/priority.html")).as_uri())
    assert set(column(page, 2)) == set(NAMES)
    page.get_by_role("button", name=NAMES[1]).click()
    expect(page.locator("dialog h2")).to_have_text(NAMES[1])
