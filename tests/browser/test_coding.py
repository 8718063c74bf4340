"""An afternoon of coding, and the report that it gives."""

import csv
import io

from playwright.sync_api import expect

from atgarsis.wiring.database import now
from scoring.validation.team import score_coded
from store.review import coding
from store.worker import requests
from store.worker.requests import RequestKind
from tests.invented_news import Keywords
from tests.scoring.validation.coverage import code_a_sample, cover, true_tone

TOOL = Keywords("lexicon")
MARKUP = "![x](/x.png) <b>kaip parašyta</b>"


def sit_down(analyst, name):
    analyst.open("/coding")
    analyst.page.get_by_role("textbox", name="Your name").fill(name)
    analyst.page.keyboard.press("Enter")
    analyst.sees("Another coder")


def answer(analyst, key, progress):
    analyst.settle()
    analyst.page.keyboard.press(key)
    expect(analyst.page.locator(".progress")).to_contain_text(progress)


def test_a_sample_is_coded_by_keyboard_and_resumed(analyst, conn):
    page = analyst.page
    cover(conn, 5, TOOL, now())
    sit_down(analyst, "Ona")
    page.get_by_role("spinbutton", name="How many").fill("4")
    page.keyboard.press("Enter")
    analyst.press("Draw at random")
    analyst.sees("0 / 4")
    first, second, third, _ = coding.items(conn)
    expect(page.locator(".to-code")).to_have_text(first.text)
    answer(analyst, "1", "1 / 4")
    answer(analyst, "ArrowLeft", "1 / 4")
    expect(page.locator(".to-code")).to_have_text(first.text)
    answer(analyst, "3", "1 / 4")
    expect(page.locator(".to-code")).to_have_text(second.text)
    answer(analyst, "0", "2 / 4")

    sit_down(analyst, "ona")
    expect(page.locator(".to-code")).to_have_text(third.text)
    answer(analyst, "2", "3 / 4")
    answer(analyst, "1", "4 / 4")
    analyst.sees("Everything is coded")
    assert [item.codes for item in coding.items(conn)] == [{"Ona": tone} for tone in (1, None, 0, -1)]
    analyst.follow("See the report")
    expect(page.locator(".agreements tbody tr")).to_contain_text("3 / 3")
    analyst.sees("has not been validated")


def test_a_colleague_codes_in_a_spreadsheet_and_the_figures_allow_for_the_tools_errors(analyst, conn):
    page = analyst.page
    company = cover(conn, 30, TOOL, now())
    code_a_sample(conn, 150)
    sit_down(analyst, "Jonas")
    page.get_by_text("Code in a spreadsheet").click()
    rows = [row | {"label": true_tone(row["text"]).label} for row in analyst.table("sample")[:20]]
    writer = csv.DictWriter(sheet := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows([*rows, {"text": MARKUP, "label": "negative"}])
    file = {"name": "sample.csv", "mimeType": "text/csv", "buffer": sheet.getvalue().encode()}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_role("button", name="Import")).to_be_enabled()
    analyst.press("Import")
    analyst.sees("Codes added to the random sample: 20. Kept apart from it: 1.")
    assert len(analyst.table("codes")) == 171

    analyst.follow("See the report")
    analyst.sees("is validated on your team's coding (150 sentences)")
    analyst.sees("Among your coders α = 1.00")
    expect(page.locator(".confusion tbody .heat")).to_have_text(["30", "0", "0", "0", "60", "0", "0", "30", "30"])
    assert [(row["tool"], row["verdict"]) for row in analyst.table("validation")] == [("lexicon", "tentative")]

    assert len(requests.waiting(conn, [RequestKind.VALIDATE])) == 1
    score_coded(conn, [TOOL])
    analyst.follow("From files")
    analyst.sees("These texts were not drawn at random.")
    analyst.sees(MARKUP)

    analyst.open(f"/company?company={company}")
    expect(page.locator(".big")).to_contain_text("50.0")
    expect(page.get_by_role("link", name="the same rates for every company")).to_contain_text("60.0")
