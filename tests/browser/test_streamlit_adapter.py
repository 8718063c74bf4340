"""What the adapter assumes of Streamlit's own page. A failure after an upgrade names the assumption that broke."""

import re

from playwright.sync_api import expect

from atgarsis.wiring.database import now
from dashboard.streamlit_adapter.browser import SCRIPT, STYLE
from dashboard.streamlit_adapter.server import DATA_PATHS, UPLOAD_PATH
from tests.dashboard.pages import agency

SELECTORS = sorted(set(re.findall(r"\[data-[^]]+]|\.st[A-Z]\w+", STYLE + SCRIPT)))
# Some parts exist only while a page is being drawn, so the browser notes each as it appears.
NOTE_MATCHES = """window.matched = new Set();
new MutationObserver(() => %s.filter((each) => document.querySelector(each)).forEach((each) => matched.add(each)))
  .observe(document, { subtree: true, childList: true, attributes: true });"""


def test_every_selector_still_matches_a_part_of_streamlits_page(analyst, conn):
    agency.furnish(conn, now())
    page = analyst.page
    page.add_init_script(NOTE_MATCHES % SELECTORS)
    analyst.open("/company")
    page.locator(".scatterlayer .point").last.hover(force=True)
    analyst.press("More filters")
    analyst.sees("Count paid content")
    page.keyboard.press("Escape")
    analyst.follow(agency.CRISIS)
    page.get_by_role("textbox", name="Your name").press_sequentially("Ona")
    analyst.go("Companies")
    analyst.follow("Import a list")
    page.wait_for_selector("input[type=file]", state="attached")
    assert len(SELECTORS) > 10
    assert set(SELECTORS) - set(page.evaluate("[...matched]")) == set()


def test_a_history_event_runs_the_page_without_a_reload_and_back_and_forward_follow(analyst):
    page, heading = analyst.page, analyst.page.locator("h1")
    analyst.open("/method")
    entries = page.evaluate("window.entries = history.length")
    page.evaluate("streamlitAdapter.go('/sources?lang=lt')")
    expect(heading).to_have_text("Šaltiniai")
    page.go_back()
    expect(heading).to_have_text("How it is measured")
    page.go_forward()
    expect(heading).to_have_text("Šaltiniai")
    assert page.evaluate("[window.entries, history.length]") == [entries, entries + 1]


def test_the_end_of_a_run_can_be_waited_for(analyst, conn):
    analyst.open("/method")
    with conn.transaction():
        conn.execute("LOCK companies")
        analyst.page.evaluate("streamlitAdapter.go('/sources?lang=en')")
        analyst.page.wait_for_selector('[data-test-script-state="running"]')
        analyst.page.evaluate("streamlitAdapter.afterRun(() => (window.seen = document.querySelector('h1').innerText))")
    assert analyst.page.wait_for_function("window.seen").json_value() == "Sources"


def test_the_part_that_scrolls_is_known(analyst):
    analyst.open("/method")
    analyst.page.locator(".foot").scroll_into_view_if_needed()
    expect(analyst.page.locator(".top")).not_to_be_in_viewport()
    analyst.page.evaluate("streamlitAdapter.scrollToTop()")
    expect(analyst.page.locator(".top")).to_be_in_viewport()


def test_streamlit_brings_the_font_of_icons(analyst):
    analyst.open("/method")
    font = "getComputedStyle(document.documentElement).getPropertyValue('--icons')"
    assert analyst.page.evaluate(f"document.fonts.load('1em ' + {font}).then((faces) => faces.length)")


def test_the_guarded_paths_are_those_that_streamlit_serves(analyst):
    analyst.open("/companies?do=import")
    with analyst.page.expect_request(lambda request: request.method == "PUT") as upload:
        analyst.page.locator("input[type=file]").set_input_files({"name": "a.csv", "mimeType": "", "buffer": b"name"})
    assert upload.value.url.startswith(analyst.url + UPLOAD_PATH)
    # Any path that Streamlit has no route for gets the page itself.
    media, metrics = (analyst.url + path for path in DATA_PATHS)
    assert analyst.page.request.get(f"{media}/absent").status == 404
    assert "openmetrics" in analyst.page.request.get(metrics).headers["content-type"]
