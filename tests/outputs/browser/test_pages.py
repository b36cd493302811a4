"""What planners, inspectors, the head of office and farmers do with their pages."""

import io
import shutil
import subprocess
from types import SimpleNamespace

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from pypdf import PdfReader

from pipelines.commands.finished import compare, explain
from tests.pipelines.job.test_odd_input import NAMES, awkward
from tests.registries.test_input_commands import call
from tests.running import run_job, simulated

pytestmark = pytest.mark.slow
LISTS = {"language": "de", "canton_language": {"BE": "en", "LU": "fr"}}


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    """A rerun in summer, with too little capacity in one canton."""
    folder = tmp_path_factory.mktemp("office")
    extracts = simulated(folder / "in", holdings=2200, cantons=2, seed=5, herd_scale=0.2)
    contacts = pd.read_csv(extracts / "contacts.csv", dtype=str)
    contacts["name"] = contacts["name"].str.replace("Example Farm", "L’Élevage")
    contacts.to_csv(extracts / "contacts.csv", index=False)
    settings = {"lists": LISTS, "plan": {"canton_capacity": {"LU": 120}}}
    settings["model"] = {"trees": 60, "least_at_risk": 20}
    first = run_job(extracts, folder / "first", settings, as_of=pd.Timestamp("2024-01-01").date())
    day = pd.Timestamp("2024-06-03").date()
    out = run_job(extracts, folder / "run", settings, as_of=day, previous=first, model=first)
    scores, plan = (pd.read_parquet(out / f"{name}.parquet") for name in ("scores", "plan"))
    own = scores.query("canton == 'BE'")
    mixed = own.loc[
        own["holding_id"].duplicated(keep=False) & own["risk"].notna(), "holding_id"
    ].iloc[0]
    call(explain, out, mixed, "--out", folder / "farm.html", "--language", "it")
    call(compare, first, out, "--out", folder / "compared.html")
    pack = max(out.glob("sheets/LU/*/visits.html"), key=lambda path: path.stat().st_size)
    return SimpleNamespace(
        folder=folder,
        out=out,
        scores=own,
        plan=plan.query("canton == 'BE'"),
        mixed=mixed,
        pack=pack,
    )


def visit(page, office, state="", canton="BE"):
    page.goto((office.out / "cantons" / canton / "priority.html").as_uri() + state)
    settled(page)


def settled(page):
    page.wait_for_function("() => document.body.dataset.shown === location.hash")


def column(page, field):
    settled(page)
    part = "a" if field == "holding" else "> span"
    return page.locator(f".tabulator-cell[tabulator-field={field}] {part}").all_text_contents()


def printed(page):
    pdf = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True)))
    return [sheet.extract_text() for sheet in pdf.pages]


def test_filters_agree_with_the_plan_and_the_address_holds_them(page, office):
    plan, count = office.plan, page.locator("#count")
    visit(page, office)
    expect(count).to_contain_text(f"Their visits in the plan: {len(plan)}.")
    page.select_option("[name=state]", "made")
    expect(count).to_contain_text(f"plan: {plan['completed_on'].count()}.")
    page.select_option("[name=state]", "open")
    page.select_option("[name=ground]", "random")
    drawn = plan[(plan["ground"] == "random") & plan["completed_on"].isna()]
    assert sorted(column(page, "holding")) == sorted(drawn["holding_id"]) != []
    page.evaluate("history.back()")
    expect(page.locator("[name=ground]")).to_have_value("")
    expect(count).to_contain_text(f"plan: {plan['completed_on'].isna().sum()}.")
    page.evaluate("history.forward()")
    expect(count).to_contain_text(f"plan: {len(drawn)}.")

    duties = pd.read_parquet(office.out / "obligations.parquet")
    short = duties.query("canton == 'LU' and state == 'unplanned'")["holding_id"].nunique()
    visit(page, office, canton="LU")
    page.locator(".notice a").click()
    expect(count).to_contain_text(f": {short} sur")
    assert set(column(page, "state")) == {"dû, absent du plan"}


def test_sorting_keeps_the_order_of_the_list_among_equals(page, office):
    visit(page, office, "#state=open")
    for _ in range(2):
        page.locator("#farms").get_by_role("button", name="Announced").press("Enter")
        ranks = [
            int(rank.lstrip("= "))
            for rank in page.locator("[tabulator-field=rank].tabulator-cell").all_text_contents()
        ]
        assert ranks == sorted(ranks) and len(ranks) == 50
    assert "sort=announced&order=desc" in page.evaluate("location.hash")
    visit(page, office, "#state=owed&sort=due&order=asc")
    assert column(page, "due") == sorted(column(page, "due"))


def test_a_farm_is_found_without_accents_opened_by_keyboard_and_has_a_link(page, office):
    contacts = pd.read_csv(office.folder / "in" / "contacts.csv", dtype=str).set_index("holding_id")
    visit(page, office)
    page.fill("[name=search]", f"l'elevage {office.mixed}")
    assert column(page, "holding") == [office.mixed]
    page.locator(".tabulator-cell a").press("Enter")
    dialog = page.locator("dialog")
    expect(dialog).to_contain_text(contacts.loc[office.mixed, "name"])
    for row in office.scores[office.scores["holding_id"] == office.mixed].itertuples():
        expect(dialog).to_contain_text(f"{row.species.capitalize()}: rank {row.canton_rank} of")
    points = (
        dialog.locator("table", has_text="usual farm").first.locator("td.num").all_text_contents()
    )
    *parts, total = (float(text.replace("−", "-")) for text in points)
    assert sum(parts) == pytest.approx(total)
    link = page.evaluate("location.hash")
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()
    visit(page, office, link)
    expect(dialog.locator("h2")).to_contain_text(office.mixed)


def test_the_map_zooms_opens_the_farm_meant_and_counts_those_it_lacks(page, office):
    page.set_viewport_size({"width": 800, "height": 1200})
    visit(page, office, "#view=map")
    holdings = pd.read_csv(office.folder / "in" / "holdings.csv", dtype=str)
    lacking = holdings[
        holdings["east"].isna() & holdings["holding_id"].isin(office.scores["holding_id"])
    ]
    expect(page.locator("#unlocated")).to_contain_text(f": {len(lacking)}")
    expect(page.locator("#legend")).to_contain_text("Tours from 2024-06-03")
    visit(page, office, "#view=map&ground=follow_up")
    box = page.locator("#map").bounding_box()
    spots = "onMap.map(({farm}) => [farm.id, map.latLngToContainerPoint(placeOf(farm))])"
    for holding, spot in page.evaluate(spots)[:8]:
        page.mouse.click(box["x"] + spot["x"], box["y"] + spot["y"])
        expect(page.locator("dialog[open] h2, .leaflet-popup").last).to_contain_text(holding)
        page.evaluate("dialog.close(), map.closePopup(), null")
        page.wait_for_timeout(300)
    zoom = page.evaluate("map.getZoom()")
    page.get_by_title("Zoom in").click()
    page.wait_for_function(f"() => map.getZoom() > {zoom}")


def test_a_day_of_the_calendar_leads_to_its_farms(page, office):
    visit(page, office, "#view=calendar")
    page.locator("#calendar-view td:nth-child(3) a").first.click()
    own = office.plan[(office.plan["inspector_id"] == "BE-1") & office.plan["completed_on"].isna()]
    first = own[own["scheduled_on"] == own["scheduled_on"].min()]
    assert sorted(column(page, "holding")) == sorted(set(first["holding_id"]))


def test_an_identifier_stays_text_and_comes_back_as_an_override(chromium_page, tmp_path):
    page, extracts = chromium_page, awkward(tmp_path / "in")
    out = run_job(extracts, tmp_path / "run")
    page.goto(next(out.glob("cantons/*/priority.html")).as_uri())
    assert set(column(page, "holding")) == set(NAMES)
    tied = pd.read_parquet(out / "scores.parquet")["score"].duplicated(keep=False)
    assert [rank.startswith("=") for rank in column(page, "rank")] == tied.tolist()
    for name in NAMES[:2]:
        page.get_by_role("link", name=name).click()
        expect(page.locator("dialog h2")).to_have_text(f"Holding {name}")
        page.get_by_label("Your reason").fill('=Tip, "urgent"')
        page.get_by_role("button", name="Add a visit").click()
        page.get_by_role("button", name="Close").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save overrides (2)").click()
    saved.value.save_as(tmp_path / "overrides.csv")
    again = run_job(
        extracts, tmp_path / "again", previous=out, overrides=tmp_path / "overrides.csv"
    )
    duties = pd.read_parquet(again / "obligations.parquet")
    assert set(duties.query("ground == 'added'")["holding_id"]) == set(NAMES[:2])


def test_the_list_prints_all_filtered_rows(chromium_page, office):
    visit(chromium_page, office, "#ground=due")
    text = "".join(printed(chromium_page))
    due = set(office.plan.query("ground == 'due'")["holding_id"])
    assert {holding for holding in office.scores["holding_id"] if holding in text} == due


def test_each_sheet_is_one_page_and_prints_alone(chromium_page, office):
    page = chromium_page
    page.goto((office.out / "sheets" / "LU" / "visits.html").as_uri())
    assert len(printed(page)) == page.locator("article").count() > 20
    page.goto(office.pack.as_uri())
    page.evaluate("window.print = () => null")
    sheet = page.locator("article").last
    sheet.get_by_role("button").click()
    [alone] = printed(page)
    assert sheet.get_attribute("id") in alone


def test_the_summary_has_two_pages_and_the_report_prints_whole(chromium_page, office):
    page = chromium_page
    page.goto((office.out / "summary.html").as_uri())
    pages = printed(page)
    assert len(pages) == 2 and "AUC" not in "".join(pages)
    page.goto((office.out / "report.html").as_uri())
    assert "Before" in page.locator("#since + * th").all_text_contents()
    assert "Column Filled" in " ".join(printed(page))  # which is folded away on a screen
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 688, "height": 1000})  # A4 within its margins
    assert page.evaluate("document.documentElement.scrollWidth") <= 688


def test_the_farmers_page_and_a_pack_fit_a_phone(page, office):
    page.set_viewport_size({"width": 500, "height": 800})
    for path in (office.pack, office.folder / "farm.html"):
        page.goto(path.as_uri())
        page.evaluate("document.body.style.width = '340px'")
        assert page.evaluate("document.body.scrollWidth") <= 340
    assert page.locator("script").count() == 0
    expect(page.locator("main")).to_contain_text("Se qualcosa non è corretto")


def test_no_page_fails_an_accessibility_check(chromium_page, office):
    page, listed = chromium_page, (office.out / "cantons" / "BE" / "priority.html").as_uri()
    pages = [
        office.out / "summary.html",
        office.out / "report.html",
        office.pack,
        *office.folder.glob("*.html"),
    ]
    views = ["", "#view=map", "#view=calendar", f"#farm={office.mixed}"]
    found = {}
    for address in [path.as_uri() for path in pages] + [listed + view for view in views]:
        page.goto(address)
        page.wait_for_timeout(300)
        for fault in Axe().run(page).response["violations"]:
            found[address.rpartition("/")[2], fault["id"]] = fault["nodes"][0]["html"][:200]
    assert found == {}


def test_a_workbook_opens_in_libreoffice(office, tmp_path):
    book = office.out / "cantons" / "BE" / "visits.xlsx"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [shutil.which("soffice"), profile, "--headless", "--convert-to", "csv", book]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    shown = pd.read_csv(tmp_path / "visits.csv", dtype=str, encoding_errors="replace")
    plan = office.plan.set_index("visit_id").loc[shown["Visit number"]]
    assert shown["Holding"].tolist() == plan["holding_id"].tolist()
    assert shown["Day"].dropna().tolist() == plan["scheduled_on"].dropna().astype(str).tolist()
