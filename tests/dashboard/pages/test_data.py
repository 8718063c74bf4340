"""What the pages load, draw and offer for download, without a browser."""

import csv
import io
import re
from dataclasses import replace
from datetime import timedelta
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.pages.article import data as article_view
from dashboard.pages.articles import data as listing
from dashboard.pages.company import data as company
from dashboard.pages.compare import data as compare
from dashboard.pages.corrections import data as corrections
from dashboard.pages.downloads import TABLES
from dashboard.pages.overview import data as overview
from dashboard.pages.shared import data as shared
from dashboard.pages.sources import data as sources
from dashboard.pages.today import data as today
from dashboard.presentation.templates import split_marked
from dashboard.report.data import load_report
from dashboard.request import RequestContext, Site
from dashboard.url_state import BadUrl, UrlState
from scoring.companies.editing import choose_companies
from scoring.figures.scope import SWITCHES
from scoring.pipeline.corrections import correct
from scoring.pipeline.ingest import ingest_articles
from store.crawling.failures import FailureCode
from store.crawling.health import Diagnosis, HealthState
from store.files.export_table import Format
from store.files.table_writer import stream
from store.postgres.connection import snapshot
from store.records import Span, Tone
from store.review.corrections import Correction, CorrectionKind, Signature
from tests.dashboard.pages import agency
from tests.invented_news import BAD, GOOD, NOW, Failing, Keywords, article, begin_rescoring, process, track


@pytest.fixture
def context(database):
    return lambda url: RequestContext(database, Site((agency.TOOL,), ui_language="en"), UrlState.of(url), NOW)


@pytest.fixture
def dairy(conn):
    return agency.furnish(conn, NOW)[0]


def downloaded(conn, context, table):
    with snapshot(conn):
        written = b"".join(stream(TABLES[table](conn, context), Format.CSV))
    return list(csv.DictReader(io.StringIO(written.decode())))


def notices(conn, context):
    return context.render(
        "shell/work_status.html", status=shared.work_status(conn, context), most_counted=100, outcome=None
    )


@pytest.mark.parametrize("filters", ["", "&window=90d&focused=1", "&sponsored=1&portal=aidas"])
def test_every_count_opens_into_that_many_articles_and_downloads_them(conn, context, dairy, filters):
    at = context(f"/?company={dairy.id}{filters}")
    html = at.render("overview/overview.html", view=overview.load(conn, at), tab="table")
    for template in ("company/figure.html", "company/stories.html"):
        html += at.render(template, view=company.load(conn, at), shown=5)
    counts = re.findall(r'href="(/articles[^"]*)">(?:[^<]*: )?(\d+)</a>', html)
    assert len(counts) >= 8
    for address, count in counts:
        opened = context(unescape(address))
        assert listing.load(conn, opened).paging.total == len(downloaded(conn, opened, "articles")) == int(count)


def test_a_download_has_the_rows_of_the_page_in_their_order(conn, context, dairy):
    assert [row["company"] for row in downloaded(conn, context("/?sort=worst"), "companies")] == ["Rytmetis", "Vakaris"]
    (row,) = downloaded(conn, context("/?name=vakar"), "companies")
    assert (row["company"], row["share_of_voice"]) == ("Vakaris", "42.11")


def test_names_are_in_the_order_of_the_lithuanian_alphabet(conn, context):
    names = ["Sodžius", "Šilas", "Tinklas", "Žara"]
    for name in reversed(names):
        track(conn, name)
    assert [row["name"] for row in downloaded(conn, context("/companies"), "register")] == names
    assert [row["company"] for row in downloaded(conn, context("/?sort=name"), "companies")] == names


@pytest.mark.parametrize("name", SWITCHES)
def test_a_switch_is_read_from_the_address_follows_the_reader_and_is_named(conn, context, name):
    part = f"{name}={int(not SWITCHES[name].default)}"
    at = context(f"/?{part}")
    assert (context("/").scope.switched, at.scope.switched) == ([], [name])
    assert at.url.link("/today") == f"/today?{part}"
    assert f"{SWITCHES[name].changed} ✕" in at.render(
        "overview/overview.html", view=overview.load(conn, at), tab="table"
    )


def test_group_names_that_differ_in_case_are_one_group_everywhere(conn, context):
    banks = [track(conn, "Velmora", groups=("Bankai",)), track(conn, "Žarkana", groups=("bankai",))]
    every = [*banks, track(conn, "Rytmetis", groups=("Pienas",))]
    at, names = context("/?group=BANKAI"), ["Velmora", "Žarkana"]
    assert shared.in_group(conn, at) == choose_companies(conn, group="BANKAI") == banks
    assert [row["company"] for row in downloaded(conn, at, "companies")] == names
    assert [row["name"] for row in downloaded(conn, at, "register")] == names
    assert (shared.groups_of(every), shared.groups_of(every, "BANKAI")) == (["Bankai", "Pienas"], ["BANKAI", "Pienas"])
    assert compare.compared(conn, context(f"/compare?client={banks[0].id}")) == banks
    report = load_report(conn, banks[0], at.scope, (), at.today)
    assert [each.long_run.company for each in report.competitors] == banks


def test_every_table_can_be_made(conn, context, dairy):
    crisis = today.load(conn, context("/today")).news[0].items[0].entry.heading.id
    correct(conn, Correction(crisis, CorrectionKind.TONE, Signature("Aš", NOW), None, agency.MISREAD, Tone.NEUTRAL))
    at = context(f"/?company=1&company=2&article={crisis}&q=bauda")
    sizes = {table: len(downloaded(conn, at, table)) for table in TABLES}
    wanted = {"sentences": 4, "brief": 3, "search": 3, "register": 2, "corrections": 1, "comparison": 1, "portals": 3}
    assert sizes.items() >= wanted.items()


def test_the_brief_takes_an_article_found_late_but_no_backfill(conn, context, dairy):
    late, old = (article(f"„Vakaris“ delsia {n} val.", BAD, published=NOW - timedelta(hours=n)) for n in (30, 100))
    ingest_articles(conn, [late, old], NOW)
    agency.score(conn)
    found = today.load(conn, context("/today")).brief
    assert [(news.company.name, len(news.items)) for news in found.news] == [("Rytmetis", 3), ("Vakaris", 1)]
    assert [item.entry.ari for item in found.news[0].items] == [12.5, 25, 25]


def test_no_coverage_is_not_claimed_for_a_portal_that_was_not_crawled(conn, context, dairy):
    at = context("/today")
    assert "No coverage" in at.render("today/today.html", view=today.load(conn, at), spike_articles=3)
    agency.crawl(conn, NOW, diagnosis=Diagnosis(HealthState.FAILING, FailureCode.UNREACHABLE))
    html = at.render("today/today.html", view=today.load(conn, at), spike_articles=3)
    assert "No coverage" not in html
    assert "Not crawled in this time: aidas." in html
    assert "No portal can be reached." in notices(conn, at)


def test_no_coverage_is_not_claimed_while_new_articles_wait_to_be_read(conn, context, dairy):
    ingest_articles(conn, [article("„Vakaris“ užsidaro", BAD, published=NOW)], NOW)
    at = context("/today")
    html = at.render("today/today.html", view=today.load(conn, at), spike_articles=3)
    assert ("No coverage" in html, "Not read yet" in html) == (False, True)


def test_a_bad_month_is_pointed_out_where_two_years_hide_it(conn, context, dairy):
    at = context(f"/company?company={dairy.id}")
    assert company.load(conn, at).hidden_crisis is None
    agency.store(conn, *(article(f"„Rytmetis“ bara {n} kartą", BAD, published=NOW) for n in (4, 5)))
    assert "The last 30 days were unfavourable: 22.5." in at.render("company/figure.html", view=company.load(conn, at))
    assert company.load(conn, context(f"/company?company={dairy.id}&window=30d")).hidden_crisis is None


def test_the_copies_of_a_story_moved_the_figure_as_one(conn, context, dairy):
    text = [f"„Rytmečio“ {n}-asis cechas Šilutėje uždarytas iki pavasario pabaigos. {BAD}" for n in range(1, 7)]
    agency.store(conn, *(article("„Rytmetis“ uždaro cechus", *text, published=NOW, portal=name) for name in "abc"))
    view = company.load(conn, context(f"/company?company={dairy.id}"))
    assert [each.copies for each in view.movers] == [3, 1, 1, 1]
    assert sum(each.points for each in view.movers) == pytest.approx(view.movement.change)


def test_the_calendar_shows_the_days_that_were_missed(conn, context, dairy):
    conn.execute("DELETE FROM covered_days WHERE day BETWEEN '2026-03-30' AND '2026-04-02'")
    missed = [row for row in downloaded(conn, context("/sources"), "coverage") if row["crawled"] == "false"]
    assert [(row["first_day"], row["last_day"]) for row in missed] == [
        ("2026-03-30", "2026-03-31"),
        ("2026-04-01", "2026-04-02"),
    ]
    assert sources.load(conn, context("/sources")).portals[0].missed == 4


def test_sources_tells_of_a_new_version(conn, context, dairy):
    def head():
        return context("/sources").render("sources/head.html", view=sources.load(conn, context("/sources")))

    assert "new version" not in head()
    begin_rescoring(conn, tool=Keywords(agency.TOOL, "2"))
    assert "articles left before figures switch to it: 20." in head()
    process(conn, Failing(agency.TOOL, "2"))
    assert "has set aside too many articles to take over: 3 of 20." in head()


def test_today_and_its_links_show_a_new_versions_tones_and_other_pages_do_not(conn, context, dairy):
    agency.store(conn, *(article(f"„Vakaris“ {n}", GOOD, published=NOW - timedelta(days=3 * n)) for n in range(1, 40)))
    ingest_articles(conn, [article(f"„Vakaris“ klysta {n} kartą", BAD, published=NOW) for n in range(6)], NOW)
    begin_rescoring(conn, 1, Keywords(agency.TOOL, "2"))
    at = context("/today")
    html = at.render("today/today.html", view=today.load(conn, at), spike_articles=3)
    assert "Waiting to be scored" not in html
    assert "a new version of the tone tool" in html
    address = re.search(r'href="(/articles[^"]*)">6 clearly negative', html)[1]
    opened = context(unescape(address))
    listed = listing.load(conn, opened)
    assert listed.paging.total == len(downloaded(conn, opened, "articles")) == 6
    assert "a new version of the tone tool" in notices(conn, opened)
    for address in re.findall(r'href="(/article\?[^"]*)"', html + opened.render("articles/articles.html", view=listed)):
        read = article_view.load(conn, context(unescape(address)))
        assert read.entry.ari is not None
        assert all(sentence.overall for sentence in read.explanation.sentences)
    assert listing.load(conn, context(opened.url.link("/articles", company=2, tone="negative"))).paging.total == 0


def test_what_stops_the_work_is_said(conn, context):
    at = context("/")
    assert "The worker is not running." in notices(conn, at)
    agency.report_for_work(conn, NOW, "The model <x> is missing.")
    assert "no portal is crawled" in notices(conn, at)
    assert "The model &lt;x&gt; is missing." in notices(conn, at)
    demo = replace(at, site=replace(at.site, demo=True))
    assert "is invented" in demo.render("shell/top.html", pages=(), languages={})


def test_a_correction_that_lost_its_sentence_is_listed(conn, context):
    track(conn, "Rytmetis")
    first = article("„Rytmetis“ aiškinasi", agency.MISREAD, BAD)
    (stored,) = agency.store(conn, first)
    correct(conn, Correction(stored, CorrectionKind.TONE, Signature("Aš", NOW), None, agency.MISREAD, Tone.NEUTRAL))
    at = context("/corrections?lost=1")
    assert corrections.load(conn, at).listed == []
    agency.store(conn, replace(first, text=f"Tekstas buvo perrašytas iš naujo. {BAD}"))
    assert "its sentence is gone" in at.render("corrections/corrections.html", view=corrections.load(conn, at))


@pytest.mark.parametrize(
    "query",
    ["as_of=vakar", "as_of=0001-01-01", "window=5y", "tool=x", "company=x", f"company={10**30}", "passing=2", "tone=x"],
)
def test_a_wrong_address_names_its_wrong_part(conn, context, query):
    with pytest.raises(BadUrl, match=query.partition("=")[0]):
        listing.load(conn, context(f"/articles?{query}"))


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1))
def test_any_group_survives_a_link(group):
    followed = UrlState.of(UrlState.of(UrlState.of("/?page=2&sort=name").link(group=group)).link("/today"))
    assert (followed.path, followed.query) == ("/today", {"group": [group]})


@given(st.text(), st.lists(st.tuples(st.integers(0, 20), st.integers(0, 9))))
def test_marking_never_changes_the_text(text, marks):
    assert "".join(piece for piece, _ in split_marked(text, [Span(at, at + length) for at, length in marks])) == text
