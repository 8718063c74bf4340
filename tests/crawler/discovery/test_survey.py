"""One crawl of portals that each list their articles in another way."""

import gzip
from datetime import timedelta

import pytest

from crawler import limits
from store.crawling.sources import sources_in_use
from tests.crawler.loopback import PARAGRAPHS, XML, Reply, article_page, feed, redirect, sitemap

THREE = ["/n0", "/n1", "/n2"]


def links(*paths, more=""):
    return Reply("<html><body>" + "".join(f'<a href="{path}">Skaityti</a>' for path in paths) + more + "</body></html>")


def without_listings(portal):
    for path in ("/", "/rss", "/sitemap.xml", "/robots.txt"):
        del portal.pages[path]
    return portal


def nested(stand):
    portal = stand.portal("nested", 3, sitemaps=["/index.xml"])
    items = list(portal.listed.items())
    without_listings(portal)
    children = ["/inner.xml", "/b.xml.gz", "/c.xml.gz", "/map-2015-03.xml", "/post_tag-sitemap.xml", "/index.xml"]
    portal.pages |= {
        "/index.xml": sitemap([(portal.url(path), None) for path in children], index=True),
        "/inner.xml": sitemap([(portal.url("/a.xml"), stand.now)], index=True),
        "/a.xml": sitemap([(items[0][0], None)]),
        "/b.xml.gz": Reply(gzip.compress(sitemap(items[1:2]).body.encode()), content_type="application/gzip"),
        "/c.xml.gz": Reply(gzip.compress(sitemap(items[2:]).body.encode()), headers={"Content-Encoding": "gzip"}),
    }


def dead_and_frozen(stand):
    dead = stand.portal("dead", 3, feeds=["/old.xml"], sitemaps=["/old-map.xml"])
    dead.pages["/old.xml"] = Reply("<html><body>Sveiki</body></html>")
    frozen = stand.portal("frozen", 3, feeds=["/old.xml"], sitemaps=["/old-map.xml"])
    old = [(frozen.publish("/n9", stand.ago(200), listed=False), stand.ago(200))]
    frozen.pages |= {"/old.xml": feed(old), "/old-map.xml": sitemap(old)}


def sections(stand):
    portal = without_listings(stand.portal("sections", 4))
    portal.publish("/n8", stand.ago(900))
    portal.publish("/verslas/pelnas", stand.ago(2))
    portal.pages |= {
        "/": links("/n0", "/verslas", "/logo2.png"),
        "/verslas": links("/n1", "/verslas/pelnas", "/verslas?page=2", "/verslas?page=9"),
        "/verslas?page=2": links("/n2", more='<a rel="next" href="/verslas?nuo=senesni">›</a>'),
        "/verslas?nuo=senesni": links("/n8", more='<a rel="next" href="/verslas?nuo=seniausi">›</a>'),
        "/verslas?nuo=seniausi": links("/n3"),
    }


def spellings(stand):
    portal = stand.portal("spellings")
    page = Reply(article_page("Viena naujiena", stand.ago(1)))
    for path in ("/pirma-antraste-1234567", "/kita-antraste-1234567", "/pirma-antraste-1234567?utm_source=rss"):
        portal.publish(path, stand.ago(1), page=page)


def renamed(stand):
    portal = stand.portal("renamed")
    for path in ("/senas-vardas-12", "/visai-be-numerio"):
        portal.publish(path, stand.ago(1), paragraphs=[*PARAGRAPHS, f"Ji turi {len(path)} darbuotojų."])
    portal.publish("/su-klaida-1234567", stand.ago(1), page=Reply(status=404))
    portal.listed[portal.publish("/n1", stand.ago(1), listed=False).replace("http:", "https:")] = stand.ago(1)


def misleading(stand):
    stale = stand.portal("stale-index", 3, sitemaps=["/index.xml"])
    del stale.pages["/rss"]
    children = {"/sitemap.xml": 900, "/older.xml": 1000, "/oldest.xml": 1100}
    stale.pages["/index.xml"] = sitemap([(stale.url(path), stand.ago(days)) for path, days in children.items()], True)
    stale.pages["/older.xml"] = sitemap([(stale.url("/n9"), stand.ago(1000))])
    today = stand.portal("all-today", 30, sitemaps=["/archive.xml", "/news.xml"])
    del today.pages["/rss"]
    today.pages["/archive.xml"] = sitemap([(url, stand.ago(hours=2)) for url in today.listed])
    today.pages["/news.xml"] = sitemap([(today.publish("/naujausia-1", stand.ago(hours=1)), stand.ago(hours=1))])
    large = stand.portal("large", 3)
    del large.pages["/rss"]
    padded = large.pages["/sitemap.xml"]().body.replace("<url>", " " * (limits.PAGE_BYTES // 2) + "<url>")
    large.pages["/sitemap.xml"] = Reply(padded, content_type=XML)
    stand.portal("narrowed", 2, excluded_sections=["/n1"])


def ordered(stand):
    portal = stand.portal("ordered", delay=0.01)
    del portal.pages["/rss"]
    for path, days in (("/sportas/n1", 10), ("/verslas/n2", 40), ("/n3", 1), ("/verslas/n4", 20), ("/sportas/n5", 5)):
        portal.publish(path, stand.ago(days))


def ages(stand):
    portal = stand.portal("ages", 1)
    paths = ("/in-feed-1", "/dated-2", "/undated-3")
    in_feed, dated, undated = (portal.publish(path, stand.ago(2000), listed=False) for path in paths)
    portal.pages["/rss"] = feed([(in_feed, stand.ago(2000))])
    portal.pages["/sitemap.xml"] = sitemap([*portal.listed.items(), (dated, stand.ago(2000)), (undated, None)])


def coverage(stand):
    stand.portal("whole", 30)
    holed = stand.portal("holed", 30)
    holed.pages["/n24"] = Reply(status=403)
    del stand.portal("feed-only", 30).pages["/sitemap.xml"]
    cut = stand.portal("cut", 30, sitemaps=["/index.xml"])
    items = list(cut.listed.items())
    cut.pages |= {
        "/index.xml": sitemap([(cut.url("/new.xml"), stand.now), (cut.url("/old.xml"), stand.ago(26))], index=True),
        "/new.xml": sitemap(items[:25]),
        "/old.xml": Reply(sitemap(items[25:]).body[:-120], content_type=XML),
    }


@pytest.fixture(scope="module")
def stand(shared_stand):
    shared_stand.portal("home-only", 3)
    for arrange in (nested, dead_and_frozen, sections, spellings, renamed, misleading, ordered, ages, coverage):
        arrange(shared_stand)
    assert shared_stand.crawl().failures == {}
    return shared_stand


def test_home_alone_is_enough(stand):
    assert stand.stored("home-only") == THREE
    assert stand.diagnosis("home-only") == ("ok", None)
    assert {source.kind for source in sources_in_use(stand.conn, "home-only")} == {"feed", "sitemap"}
    assert (stand.run("home-only").found, stand.run("home-only").stored, stand.run("home-only").errors) == (3, 3, 0)


def test_nested_gzipped_and_undated_sitemaps_are_read_but_not_old_ones_or_those_of_tags(stand):
    assert stand.stored("nested") == THREE
    assert stand["nested"].paths("2015") == stand["nested"].paths("tag") == []
    assert stand["nested"].paths("index.xml") == ["/index.xml"]


def test_robots_txt_and_the_home_page_take_over_from_dead_and_frozen_sources(stand):
    assert stand.stored("dead") == THREE
    assert stand.diagnosis("dead") == ("degraded", "source_failing")
    assert stand.stored("frozen") == [*THREE, "/n9"]
    assert stand.diagnosis("frozen") == ("degraded", "frozen")


def test_section_pages_are_turned_until_they_leave_the_window(stand):
    assert stand.stored("sections") == [*THREE, "/n8", "/verslas/pelnas"]
    assert stand["sections"].paths("page=9") == stand["sections"].paths("png") == []


def test_an_article_is_fetched_once_however_its_address_is_spelled(stand):
    assert len(stand.stored("spellings")) == len(stand["spellings"].paths("1234567")) == 1


def test_fresh_news_comes_first_then_business_then_the_rest_newest_first(stand):
    assert stand["ordered"].paths("/n") == ["/n3", "/verslas/n4", "/verslas/n2", "/sportas/n5", "/sportas/n1"]


def test_only_days_that_were_listed_and_fetched_are_covered(stand):
    assert stand.covered("whole") == list(range(1, 30))
    assert stand.covered("holed") == [day for day in range(1, 30) if day != 25]
    assert stand.covered("feed-only") == list(range(1, 18))
    assert stand.covered("cut") == list(range(1, 25))


def test_an_index_that_calls_everything_old_is_believed_only_once_a_sitemap_proves_it(stand):
    assert stand.stored("stale-index") == THREE
    assert stand["stale-index"].paths("/old") == ["/older.xml"]


def test_an_archive_dated_today_does_not_hold_up_the_news(stand):
    assert len(stand.stored("all-today")) == 31
    assert stand["all-today"].paths("/n").index("/naujausia-1") < 25


def test_a_sitemap_larger_than_a_page_is_read(stand):
    assert stand.stored("large") == THREE


def test_the_next_crawl_follows_new_slugs_and_a_mended_definition_and_keeps_to_its_since(stand, monkeypatch):
    portal = stand["renamed"]
    for old, new in (("/senas-vardas-12", "/naujas-vardas-12"), ("/visai-be-numerio", "/be-jokio-numerio")):
        portal.publish(new, stand.ago(1), page=portal.pages[old])
    portal.publish("/kitas-straipsnis-13", stand.ago(1), page=portal.pages["/senas-vardas-12"])
    del portal.listed[portal.url("/su-klaida-1234567")]
    portal.publish("/be-klaidos-1234567", stand.ago(1))
    portal.publish("/nuoroda-5", stand.ago(1), page=redirect("/n1"))
    stand["narrowed"].write_definition(stand.home)
    bounded = stand.portal("bounded", 1)
    bounded.publish("/in-feed-1", stand.ago(20))
    undated = bounded.publish("/undated-2", stand.ago(20), listed=False)
    bounded.pages["/sitemap.xml"] = sitemap([(undated, None)])

    with monkeypatch.context() as patch:
        patch.setattr(stand, "portals", {name: stand[name] for name in ("renamed", "narrowed", "bounded")})
        patch.setattr(stand, "now", stand.now + timedelta(hours=1))
        stand.crawl(since=stand.ago(10).date())

    paths = ["/be-jokio-numerio", "/be-klaidos-1234567", "/kitas-straipsnis-13", "/n1", "/naujas-vardas-12"]
    assert stand.stored("renamed") == paths
    assert portal.paths("/n1") == ["/n1"]
    assert stand.stored("narrowed") == ["/n0", "/n1"]
    assert (stand.stored("bounded"), stand.run("bounded").skipped) == (["/n0"], {"too_old": 1})


def test_what_is_listed_as_old_waits_until_it_is_asked_for_but_what_was_fetched_is_kept(stand):
    assert stand.stored("ages") == ["/in-feed-1", "/n0", "/undated-3"]
    assert stand["ages"].paths("/dated") == []
    whole = stand["whole"]
    whole.requests.clear()

    stand.crawl(since=(stand.now - timedelta(days=3000)).date())

    assert stand.stored("ages") == ["/dated-2", "/in-feed-1", "/n0", "/undated-3"]
    assert stand.stored("sections") == [*THREE, "/n3", "/n8", "/verslas/pelnas"]
    assert whole.paths("/n") == []
    assert [request.status for request in whole.requests if request.path in ("/rss", "/sitemap.xml")] == [304, 304]
