import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date, timedelta

import lxml.html
import psycopg
import pytest
from playwright.sync_api import sync_playwright

from atgarsis.commands.date_options import typed_month
from dashboard.report.editions import ReportRequest, report_for
from scoring.companies.editing import save_company
from scoring.figures.reputation import ranking
from scoring.pipeline.ingest import ingest_articles
from store.errors import UserError
from store.postgres.connection import connect
from store.review import reports
from tests.dashboard.report.seed import seed
from tests.invented_news import BAD, GOOD, NOW, SCOPE, article, publish, track

DECEMBER = date(2026, 12, 1)


def made(conn, company, language="en", month=DECEMBER, now=NOW, scope=SCOPE, **more):
    return report_for(conn, ReportRequest(company, month, scope, language), "Ona", now, **more)


def page(conn, edition):
    return lxml.html.fromstring(reports.html_of(conn, edition.id))


def words(element):
    return " ".join(element.text_content().split())


@pytest.fixture(scope="module")
def banks(new_database):
    with connect(new_database()) as conn:
        yield conn, seed(conn, 60)


def test_it_tells_the_month_with_the_dashboards_figures(banks):
    conn, client = banks
    report = page(conn, made(conn, client))
    (standing,) = ranking(conn, replace(SCOPE, as_of=date(2026, 12, 31)), [client])
    figure = standing.reputation.ari
    assert words(report.find_class("value")[2]) == f"{figure.mean:.1f} ± {figure.margin:.1f}"
    assert [words(cell) for cell in report.xpath("//td[@class='name']")][:3] == ["Velmora", "Žarkana", "Trinvestas"]
    for told in (
        "The stories that moved it",
        "Bankui „Žarkana“ skirta 1 mln. eurų bauda",
        "aidas: not crawled this month on 24 Dec 2026 – 26 Dec 2026.",
        "Not counted: paid content11",
        "has not been validated",
        "How the figures are made",
    ):
        assert told in words(report)
    assert "Kitagrupė" not in words(report)
    assert not report.find_class("notice")


def test_the_stories_points_add_up_to_the_change(banks):
    report = page(banks[0], made(*banks))
    *parts, change = (float(words(cell).replace("−", "-")) for cell in report.xpath("//table[@class='stories']//td[2]"))
    assert len(parts) > 3
    assert sum(parts) == pytest.approx(change)


def test_it_speaks_lithuanian(banks):
    told = words(page(banks[0], made(*banks, "lt")).body)
    assert "Reputacijos žiniasklaidoje ataskaita2026 m. gruodis" in told
    assert not re.search(r"\b(the|articles?|of)\b", told)


def test_filters_are_stated_and_make_a_report_of_their_own(banks):
    filtered = made(*banks, scope=replace(SCOPE, portals=("aidas",), focused=True))
    assert filtered != made(*banks)
    assert "Filters: only sentences about the company; aidas." in words(page(banks[0], filtered))


def test_names_and_headlines_stay_text_and_nothing_is_fetched(conn):
    name, title = "Žarkana </title><script>", 'Žarkana <img src="http://x.example/"> {{ 7 * 7 }} </svg>'
    client = track(conn, name, aliases=("Žarkana",), groups=("a",))
    track(conn, "<iframe> Velmora", groups=("a",))
    publish(conn, article(title, f"{title} augo.", url="javascript:alert(1)", portal="<u>", published="2026-12-05"))
    edition = made(conn, client)
    report = page(conn, edition)
    assert (words(report.find(".//h1")), words(report.find(".//a"))) == (name, title)
    assert report.xpath("//script | //img | //iframe | //u | //@src | //@href") == ["data:,"]
    assert not re.search(r"url\((?!#)|@import", reports.html_of(conn, edition.id))
    assert edition.file_name == "zarkana-title-script-2026-12-en-1.html"


def printed(file):
    with sync_playwright() as playwright:
        tab, asked = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        tab.on("request", lambda request: asked.append(request.url))
        tab.set_viewport_size({"width": 673, "height": 1000})  # A4 less the margins
        tab.emulate_media(media="print")
        tab.goto(file.as_uri())
        return asked, tab.evaluate("document.documentElement.scrollWidth"), tab.pdf(prefer_css_page_size=True)


def test_a_crowded_report_fits_a4_and_asks_for_nothing(conn, tmp_path):
    names = [
        f"Žarkana{'o' * 50} {'o' * 50} {'o' * 50}",
        *(f"Velm{letter}ra ir ilgas akcinės bendrovės pavadinimas" for letter in "aeiouyąęų"),
    ]
    client, *_ = (track(conn, name, aliases=(name[:7],), groups=("a",)) for name in names)
    news = [
        article(
            f"{name[:7]} {name} {n}",
            f"{name[:7]} {[GOOD, BAD][n % 2]}",
            portal=f"p{n}",
            published=f"2026-{12 - n // 12}-05",
        )
        for name in names
        for n in range(14)
    ]
    publish(conn, *news)
    conn.execute("INSERT INTO portals SELECT 'p' || n, '', true FROM generate_series(0, 11) AS n")
    (file := tmp_path / "report.html").write_text(reports.html_of(conn, made(conn, client, "lt").id), "utf-8")
    # In a thread, since another test's Playwright may be open in this one.
    with ThreadPoolExecutor() as pool:
        asked, width, pdf = pool.submit(printed, file).result()
    assert (asked, width) == ([file.as_uri()], 673)
    assert 3 <= len(re.findall(rb"/Type /Page\b", pdf)) <= 8


def test_it_stays_as_it_was_sent_until_a_new_edition_is_asked_for(conn):
    client = track(conn, "Žarkana")
    publish(conn, article("Žarkana", GOOD, published="2026-12-05"))
    first = made(conn, client)
    publish(conn, article("Žarkana vėluoja", BAD, published="2026-12-06"))
    assert made(conn, client, month=date(2026, 12, 20), now=NOW + timedelta(days=90)) == first
    second = made(conn, client, new_edition=True)
    assert (second.number, made(conn, client), reports.by_id(conn, first.id)) == (2, second, first)
    assert ["vėluoja" in words(page(conn, each)) for each in (first, second)] == [False, True]
    assert made(conn, save_company(conn, replace(client, archived=True))) == second
    with pytest.raises(psycopg.errors.RaiseException, match="only ever added"):
        conn.execute("UPDATE reports SET html = ''")


def test_an_early_report_says_so_and_does_not_stand_for_the_whole_month(conn):
    client = track(conn, "Žarkana")
    ingest_articles(conn, [article("Žarkana", GOOD)], NOW)
    early = made(conn, client, month=NOW.date())
    notices = " ".join(map(words, page(conn, early).find_class("notice")))
    assert "covers 1 Jan 2027 – 2 Jan 2027" in notices
    assert "provisional" in notices
    assert made(conn, client, month=NOW.date(), now=NOW + timedelta(days=30)).number == 2
    with pytest.raises(UserError, match="2027-02 has not begun"):
        made(conn, client, month=date(2027, 2, 1))


def test_clicks_at_once_make_one_edition(conn, database):
    client = track(conn, "Žarkana")

    def click(_):
        with database.connection() as own:
            return made(own, client).id

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(click, range(4)))) == 1


def test_the_command_gives_the_stored_report_even_after_the_tool_has_changed(cli, conn, database_url, tmp_path):
    track(conn, "Žarkana")
    publish(conn, article("Žarkana", GOOD, published="2025-03-05"))
    command, file = ("report", "žarkana", "--month", "2025-03"), tmp_path / "kovas.html"
    first = cli(*command, "-o", file, DATABASE_URL=database_url, TONE_TOOLS="keywords")
    again = cli(*command, DATABASE_URL=database_url, TONE_TOOLS="lexicon")
    assert ("Stored as edition 1" in first.stderr, "Edition 1, as stored" in again.stderr) == (True, True)
    assert again.stdout == file.read_text("utf-8")
    assert "2025 m. kovas" in again.stdout
    assert "no edition 2" in cli(*command, "--edition", "2", DATABASE_URL=database_url, check=False).stderr


@pytest.mark.parametrize("typed", [None, "2026-12", "2026.12", "2026-12-31", "2026 m. gruodis"])
def test_a_month_is_read_as_people_type_it(typed):
    assert typed_month(typed, NOW.date(), "lt").replace(day=1) == DECEMBER


@pytest.mark.parametrize("typed", ["2026-13", "2026", "03.2026", "pernai"])
def test_what_is_not_a_month_is_refused(typed):
    with pytest.raises(UserError, match="is not a month"):
        typed_month(typed, NOW.date(), "lt")
