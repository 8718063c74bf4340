"""Polls, nightly crawls and slices of backfill, as the worker runs them, with the clock moved in between."""

import threading
from datetime import timedelta

import pytest

from atgarsis.wiring import crawling
from store.crawling import portals, raw_pages
from store.crawling.crawls import CrawlKind
from store.errors import UserError
from store.postgres import locks
from tests.crawler.crawl_rig import wait_until
from tests.crawler.loopback import PARAGRAPHS, Reply, redirect


def test_a_day_of_polls_a_backfill_and_a_night(stand):
    portal, quiet = stand.portal(articles=25), stand.portal("no-feed", 1)
    del quiet.pages["/rss"]
    stand.portal("redesigned", 6)
    portal.publish("/n-flash", stand.ago(hours=1), "Žaibas", PARAGRAPHS[:2])

    report = stand.crawl(kind=CrawlKind.POLL)
    assert (len(stand.stored()), report.more, report.failures) == (20, True, {})
    assert portal.paths("sitemap") == []
    assert not stand.health().backfill.finished

    assert not stand.crawling.backfill().more
    assert len(stand.stored()) == stand.health().backfill.done == 26
    assert stand.health().backfill.finished
    assert stand.crawling.backfill().outcomes == ()

    stand.now += timedelta(hours=26)
    portal.requests.clear()
    portal.pages["/n-flash"] = redirect(portal.publish("/retitled", stand.ago(hours=27), "Kitaip", listed=False))
    quiet.publish("/n-new", stand.ago(hours=7))
    for number in range(6):
        stand["redesigned"].publish(f"/naujas-{number}", stand.ago(hours=7), page=Reply("<html><body></body></html>"))
    report = stand.crawl(kind=CrawlKind.POLL)
    assert portal.paths("/n") == ["/n-flash"]
    assert (stand.run().revised, stand.run().stored) == (1, 0)
    assert "/n-new" in stand.stored("no-feed")
    assert list(report.failures) == ["redesigned"]
    assert stand.diagnosis("redesigned") == ("failing", "yield_collapsed")

    stand.now += timedelta(hours=26)
    portal.requests.clear()
    portal.publish("/n-missed", stand.ago(40))
    stand.crawl(kind=CrawlKind.NIGHTLY)
    assert portal.paths("/n") == ["/n-missed"]

    stand.now += timedelta(days=3)
    assert stand.diagnosis() == ("failing", "not_crawled")
    kept = raw_pages.count(stand.conn, "bandymas")
    stand.settings["raw_page_days"] = 5
    stand.prune()
    assert (kept, raw_pages.count(stand.conn, "bandymas")) == (27, 2)
    stand.settings["raw_page_gigabytes"] = 1e-9
    stand.prune()
    assert raw_pages.count(stand.conn, "bandymas") == 0


def test_a_backfill_goes_on_from_slice_to_slice_at_the_portals_pace(stand, monkeypatch):
    portal = stand.portal(articles=12, delay=0.3)
    del portal.pages["/rss"]
    monkeypatch.setitem(crawling.SLICE_SECONDS, CrawlKind.BACKFILL, 3)

    assert stand.crawling.backfill().more
    assert not stand.health().backfill.finished
    monkeypatch.undo()
    assert not stand.crawling.backfill().more

    assert len(stand.stored()) == len(portal.paths("/n")) == 12
    assert stand.covered() == list(range(1, 12))


def test_a_section_whose_cursors_move_is_not_read_anew_for_each_new_article(stand):
    portal = stand.portal(articles=20)
    paths = [f"/n{number}" for number in range(20)]

    def listing(path):
        after = path.partition("?po=")[2]
        shown = paths[paths.index(f"/{after}") + 1 if after else 0 :][:2]
        more = f'<a rel="next" href="/?po={shown[-1][1:]}">›</a>' if shown else ""
        return Reply("<html>" + "".join(f'<a href="{each}">Skaityti</a>' for each in shown) + more)

    portal.pages = {path: portal.pages[path] for path in paths}
    portal.fallback = lambda path: listing(path) if path.partition("?")[0] == "/" else Reply(status=404)
    stand.crawl()
    paths.insert(0, "/n99")
    portal.publish("/n99", stand.ago(hours=1))
    portal.requests.clear()

    stand.crawl()

    assert len(stand.stored()) == 21
    assert portal.paths("?po=") == ["/?po=n0"]


def test_a_stop_ends_a_crawl_of_a_hanging_portal_and_keeps_what_the_others_gave(stand):
    stand.portal(articles=2)
    stand.portal("hanging", 2).pages["/n0"] = Reply(seconds=600)
    locked = stand.portal("locked", 1)
    assert locks.try_lock(stand.conn, portals.lock_name("locked"))

    def stop_once_the_rest_is_stored():
        wait_until(lambda: len(stand.stored() + stand.stored("hanging")) == 3)
        stand.stop.set()

    threading.Thread(target=stop_once_the_rest_is_stored).start()

    report = stand.crawl(kind=CrawlKind.POLL)

    assert (report.failures, report.busy, locked.requests) == ({}, ["locked"], [])
    assert stand.run("hanging").failure == "interrupted"
    assert stand.stored() == ["/n0", "/n1"]


def test_a_crawl_that_dies_is_a_failure(stand):
    portal = stand.portal(articles=1)
    kill = "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory' AND database = %s"
    (database,) = stand.conn.execute("SELECT oid FROM pg_database WHERE datname = current_database()").fetchone()
    portal.pages["/rss"] = lambda: stand.conn.execute(kill, [database]) and Reply(status=404)

    assert list(stand.crawl(kind=CrawlKind.POLL).failures) == ["bandymas"]
    assert stand.diagnosis() == ("failing", "crashed")
    assert stand.health().detail.startswith("The database is not available: ")


def test_an_article_is_added_by_its_address_but_never_from_a_private_one_in_the_dashboard(stand):
    portal, elsewhere = stand.portal(), stand.server()
    url = portal.publish("/n1", stand.ago(3000), listed=False)

    with pytest.raises(UserError, match="not one of the known portals"):
        stand.crawling.add_article(elsewhere.url("/n1"))
    with pytest.raises(UserError, match="private network"):
        stand.crawling.add_article(url)
    assert portal.requests == elsewhere.requests == []
    assert stand.conn.execute("SELECT count(*) FROM frontier").fetchone() == (0,)

    assert str(stand.crawling.add_article(url, public_only=False)) == "The article was added from bandymas."
    assert str(stand.crawling.add_article(f"{url}?utm_source=x")) == "The article is already stored."
    with pytest.raises(UserError, match="no page at this address"):
        stand.crawling.add_article(portal.url("/n2"), public_only=False)
    assert stand.stored() == ["/n1"]
