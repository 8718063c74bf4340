"""An analyst's week, in a real browser."""

import csv
import io
import re

from playwright.sync_api import expect

from atgarsis.wiring.database import now
from scoring.companies.editing import save_company
from store.news import companies
from store.worker import requests
from tests.dashboard.pages import agency
from tests.invented_news import BAD, article


def test_adding_a_client_shows_its_matches_and_then_its_history(analyst, conn):
    agency.furnish(conn, now())
    page = analyst.page
    analyst.open("/companies")
    analyst.follow("Add a company")
    page.get_by_role("textbox", name="Name", exact=True).press_sequentially("Dienovidis")
    analyst.sees("Found in 3 articles")
    analyst.press("Start tracking")
    analyst.sees("Saved: Dienovidis")
    analyst.go("Overview")
    analyst.sees("Still filling in.")
    agency.score(conn)
    expect(page.get_by_role("row", name="Dienovidis")).to_contain_text("too few articles")
    expect(page.get_by_text("Still filling in.")).to_have_count(0)

    analyst.go("Companies")
    page.get_by_role("row", name="Dienovidis").get_by_role("link", name="Edit").click()
    analyst.press("Archive")
    analyst.sees("Archived: Dienovidis")
    analyst.follow("Import a list")
    sheet = {"name": "klientai.csv", "mimeType": "text/csv", "buffer": "name;group\nVidurnaktis;Duona".encode("cp1257")}
    page.locator("input[type=file]").set_input_files(sheet)
    analyst.press("Import")
    analyst.sees("Imported. New: 1")
    assert [company.name for company in companies.tracked(conn)] == ["Rytmetis", "Vakaris", "Vidurnaktis"]


def test_a_drop_is_traced_from_the_brief_to_its_sentence_and_corrected(analyst, conn):
    agency.furnish(conn, now())
    page = analyst.page
    analyst.open("/today")
    expect(page.locator(".spike")).to_contain_text("3 clearly negative stories")
    expect(page.locator(".story").first).to_contain_text("„Rytmečiui“ gresia bauda.")
    expect(page.locator(".card", has_text="No coverage")).to_contain_text("Vakaris")

    analyst.follow("Rytmetis")
    analyst.sees("From 11 articles, the score is 60.2 out of 100")
    analyst.sees("the score went from 75.0 to 60.2")
    page.locator(".barlayer .point").last.click(force=True)
    page.locator(".picked").get_by_text(agency.CRISIS).click()
    analyst.sees("50 + 50 × (0 − 3) ÷ 4 = 12.5")

    analyst.follow(agency.MISREAD)
    analyst.press("Neutral")
    analyst.sees("Type your name first")
    analyst.type("Your name", "Analitikė")
    analyst.press("Neutral")
    analyst.sees("50 + 50 × (0 − 2) ÷ 4 = 25.0")
    expect(page.locator(".correction")).to_contain_text("Analitikė")
    analyst.go("Company")
    analyst.sees("From 11 articles, the score is 61.4 out of 100")

    page.go_back()
    analyst.press("Undo")
    analyst.sees("50 + 50 × (0 − 3) ÷ 4 = 12.5")
    analyst.press("Not this company")
    analyst.sees("Not in the company's figure: Not this company")
    analyst.go("Company")
    analyst.sees("From 10 articles, the score is 65.0 out of 100")


def test_rivals_are_compared_exported_and_reported_on(analyst, conn, cli, database_url):
    agency.furnish(conn, now())
    page = analyst.page
    analyst.open("/")
    exported = cli("export", "companies", DATABASE_URL=database_url, TONE_TOOLS=agency.TOOL).stdout
    assert analyst.table("companies") == list(csv.DictReader(io.StringIO(exported)))

    analyst.choose("Period", "90 days")
    expect(page).to_have_url(re.compile("window=90d"))
    page.reload()
    expect(page.get_by_role("row", name="Vakaris")).to_contain_text("too few articles")
    analyst.press("More filters")
    page.get_by_text("Count paid content").click()
    analyst.sees("with paid content")
    page.keyboard.press("Escape")
    assert {row["company"]: row["articles"] for row in analyst.table("companies")} == {"Rytmetis": "5", "Vakaris": "2"}
    page.go_back()
    page.go_back()
    expect(page.get_by_role("combobox", name="Period")).to_have_value("Two years")

    analyst.follow("Rytmetis")
    analyst.follow("Compare with rivals")
    expect(page.locator(".calls")).to_contain_text(re.compile(r"behind\s+Rytmetis against Vakaris"))
    page.locator(".scatterlayer .point").last.click(force=True)
    expect(page.locator(".picked")).to_contain_text("„Vakaris“ atidarė")
    analyst.follow("Rytmetis")
    report = analyst.download(page.get_by_role("link", name="Report:"))
    assert b"Rytmetis" in report
    assert analyst.download(page.get_by_role("link", name="edition 1")) == report


def test_searching_and_asking_the_worker(analyst, conn):
    agency.furnish(conn, now())
    analyst.open("/search")
    analyst.type("Words to find", "varškė")
    expect(analyst.page.locator(".story mark")).to_have_text(["varškę"])
    assert [row["title"] for row in analyst.table("search")] == [agency.CRISIS]

    analyst.go("Sources")
    analyst.press("Crawl now")
    analyst.sees("Crawl now: All portals")
    analyst.type("An article that was missed", "aidas")
    analyst.press("Add the article")
    analyst.sees("Paste the article's whole address")
    analyst.type("An article that was missed", "https://aidas.example/praleistas")
    analyst.press("Add the article")
    analyst.sees("https://aidas.example/praleistas")
    assert [each.argument for each in requests.waiting(conn, list(requests.RequestKind))] == [
        "",
        "https://aidas.example/praleistas",
    ]


def test_markup_in_names_and_headlines_shows_as_typed_and_fetches_nothing(analyst, conn):
    agency.furnish(conn, now())
    name, title = save_company(conn, agency.HOSTILE_COMPANY).name, f"„Žvejonė“ {agency.HOSTILE}"
    agency.store(conn, article(title, f"„Žvejonei“ {agency.HOSTILE}.", BAD, published=now(), portal=agency.HOSTILE))
    page = analyst.page
    analyst.open("/")
    analyst.choose("Group", agency.HOSTILE)
    expect(page.locator("h1")).to_have_text(agency.HOSTILE)
    assert analyst.table("companies")[0]["company"] == f"'{name}"
    for place in ("Today", "Companies", "Compare", "Company"):
        analyst.go(place)
        analyst.sees(name)
        if place == "Compare":
            page.locator(".scatterlayer .point").last.hover(force=True)
            expect(page.locator(".hovertext")).to_contain_text(name)
    analyst.follow(title)
    expect(page.locator("article h1")).to_have_text(title)
    analyst.type("Your name", agency.HOSTILE)
    analyst.press("Leave out")
    expect(page.locator(".correction")).to_contain_text(agency.HOSTILE)
    analyst.go("Corrections")
    analyst.sees(title)
