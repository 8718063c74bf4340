import re
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, build_opener

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from atgarsis.demo import demo_companies, serve_demo
from atgarsis.demo.publications import publish, read_stories
from crawler.portals.definition import read_portal
from scoring.companies.editing import save_company
from scoring.figures.completeness import completeness_of
from scoring.figures.scope import Scope
from scoring.language.sentences import split
from store.records import VILNIUS
from tests.invented_news import match_all

STORIES = read_stories()
OF_TWO_YEARS = [story for story in STORIES if story.days_ago < 730]
CALENDAR_WORDS = re.compile(
    r"\b(20\d\d|(saus|vasar|baland|biržel|rugpjūč|lapkrič|gruodž|spal)ž?(io|į)|kov[oą]|geguž[ęė]s?|liep(os|ą)|rugsėj\w+"
    r"|(žiem|vasar|pavasar|ruden|kalėd|velyk)\w*|(pirma|antra|trečia|ketvirta|penkta|šešta|sekma)dien\w+)\b",
    re.IGNORECASE,
)
fetch = build_opener(ProxyHandler({})).open


def test_stories_are_whole_and_fit_any_date():
    for story in STORIES:
        assert story.kind == "paywalled" or 5 <= len(split(story.text)) <= 8, story.title
        for version in story.versions():
            assert not CALENDAR_WORDS.search(f"{version.title} {version.text}"), version.title


@settings(max_examples=25)
@given(st.datetimes(datetime(2025, 1, 1), datetime(2040, 1, 1), timezones=st.just(UTC)))
@example(datetime(2027, 1, 2, 0, 0, tzinfo=VILNIUS))
@example(datetime(2027, 3, 28, 4, 0, tzinfo=VILNIUS))
@example(datetime(2027, 10, 31, 3, 30, tzinfo=VILNIUS))
def test_articles_fall_on_their_day_and_never_in_the_future(now):
    today = now.astimezone(VILNIUS).date()
    for item in publish(STORIES, now):
        assert item.published.timestamp() <= now.timestamp()
        assert item.published.date() == today - timedelta(days=item.story.days_ago)


def test_portals_say_they_are_invented_and_stop_with_the_block(home):
    with serve_demo(home, datetime.now(UTC)) as names:
        addresses = [read_portal(home / "portals" / f"{name}.toml").home for name in names]
        for address in addresses:
            assert address.startswith("http://127.0.0.1:")
            front = fetch(address).read().decode()
            for path in re.findall(r'<a href="/([^"]*)"', front):
                assert "išgalvot" in fetch(address + path).read().decode().lower()
            with pytest.raises(HTTPError, match="404"):
                fetch(address + "nera")
    assert len(addresses) == 3
    for address in addresses:
        with pytest.raises(URLError, match="refused"):
            fetch(address)


def test_the_crawler_stores_the_demo_as_written(cli, home, conn, database_url):
    now = datetime.now(UTC)
    with serve_demo(home, now) as names:
        cli("crawl", PORTALS=",".join(names), DATABASE_URL=database_url)

    stored = conn.execute("SELECT portal, title, published, text, paywalled, sponsored, press_release FROM articles")
    assert sorted(stored) == sorted(
        (
            f"demo-{item.story.portal}",
            item.story.title,
            item.published,
            item.story.text.strip(),
            *(item.story.kind == kind for kind in ("paywalled", "sponsored", "press_release")),
        )
        for item in publish(OF_TWO_YEARS, now)
    )

    today = now.astimezone(VILNIUS).date()
    assert not any(completeness_of(conn, Scope(today, "any"), today).gaps[name] for name in names)

    for company in demo_companies():
        save_company(conn, company)
    match_all(conn)
    copies = conn.execute("SELECT array_agg(title) FROM articles GROUP BY story")
    assert sorted(sorted(titles) for (titles,) in copies) == sorted(
        sorted(version.title for version in story.versions()) for story in OF_TWO_YEARS
    )

    found = defaultdict(set)
    for name, title in conn.execute(
        "SELECT name, title FROM mentions JOIN companies c ON c.id = company JOIN articles a ON a.id = article"
    ):
        found[name].add(title)
    versions = [version for story in OF_TWO_YEARS for version in story.versions()]
    for company in demo_companies():
        # The stories put every company in quotation marks, and the ordinary word never.
        quoted = "„" + company.name[:6]
        assert found[company.name] == {each.title for each in versions if quoted in each.title + each.text}
