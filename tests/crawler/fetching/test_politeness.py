"""One crawl of portals that each ask for something, or misbehave in some way."""

import gzip
from itertools import pairwise

import pytest

from crawler import limits
from tests.crawler.loopback import Reply, article_page, feed, redirect, sitemap


def robots(portal, rules):
    portal.pages["/robots.txt"] = Reply(
        f"\ufeff{rules}\nSitemap: {portal.url('/sitemap.xml')}", content_type="text/plain"
    )


def gaps(requests):
    return [later.at - earlier.at for earlier, later in pairwise(requests)]


def asking(stand):
    robots(
        stand.portal("rules", 3), "User-agent: *\nDisallow:\n\nUser-agent: Atgarsis\nDisallow: /n1\nDisallow: /slapta"
    )
    stand["rules"].pages["/n2"] = redirect("/slapta/n2")
    robots(stand.portal("crawl-delay", 3), "User-agent: *\nCrawl-delay: 0.2")
    robots(stand.portal("own-delay", 3, delay=0.2), "User-agent: *\nCrawl-delay: 0.01")
    robots(stand.portal("forbidden", 3), "User-agent: *\nDisallow: /")
    stand.portal("no-rules", 3).pages["/robots.txt"] = Reply(status=503)
    busy = stand.portal("busy", 3, delay=0.01)
    busy.pages["/n0"] = [Reply(status=429, headers={"Retry-After": "1"}), busy.pages["/n0"]]
    tracked = stand.portal("tracked", 1)
    robots(tracked, "User-agent: *\nDisallow: /*?utm_")
    tracked.pages["/rss"] = feed([(tracked.url("/n0?utm_source=rss"), stand.ago(1))])
    rationed = stand.portal("rationed", 8)
    rationed.pages["/n0"] = [*[Reply(status=429, headers={"Retry-After": "0"})] * 3, rationed.pages["/n0"]]
    stand.portal("away", 3, delay=0.01).pages["/n1"] = Reply(status=503, headers={"Retry-After": "3600"})


def misbehaving(stand):
    blocked = stand.portal("blocked")
    blocked.pages.clear()
    blocked.fallback = lambda path: Reply(status=403)
    stand.portal("closed").__exit__()
    elsewhere, leaky = stand.server(), stand.portal("leaky", 4)
    stand.elsewhere = elsewhere
    leaky.listed[elsewhere.publish("/n5", stand.ago(1))] = stand.ago(1)
    leaky.listed[f"{leaky.home[:-1]}@{elsewhere.home[7:]}n5"] = stand.ago(1)
    leaky.pages |= {"/n1": redirect(elsewhere.url("/n5")), "/n2": redirect("/n2"), "/n3": redirect("http://[")}
    robots(leaky, f"Sitemap: {elsewhere.url('/sitemap.xml')}\nSitemap: {leaky.url('/index.xml')}")
    leaky.pages["/index.xml"] = sitemap([(elsewhere.url("/sitemap.xml"), None)], index=True)
    rough, large = stand.portal("rough", 9), b"<html>" + b" " * limits.PAGE_BYTES
    rough.pages |= {
        "/n1": [Reply(status=500), rough.pages["/n1"]],
        "/n2": Reply(status=500),
        "/n3": Reply(status=404),
        "/n4": Reply(large),
        "/n5": Reply(gzip.compress(large), headers={"Content-Encoding": "gzip"}),
        "/n6": Reply(b"%PDF\0\1", content_type="application/pdf"),
        "/n7": Reply(article_page("Nulis \0 antraštėje", stand.ago(8))),
    }
    rough.pages["/n8"] = Reply(
        article_page("Žąsų ūkis", stand.ago(9)).encode("cp1257"), content_type="text/html; charset=windows-1257"
    )
    withdrawn = stand.portal("withdrawn", 2)
    withdrawn.pages |= {"/": Reply(article_page("Dienos naujiena", stand.ago(1))), "/n1": redirect("/?from=dead")}
    withdrawn.pages["/?from=dead"] = withdrawn.pages["/"]
    deep = stand.portal("deep", 1)
    deep.fallback = lambda path: sitemap([(deep.url(f"{path}x"), None)], index=True)
    robots(deep, f"Sitemap: {deep.url('/map')}")


@pytest.fixture(scope="module")
def stand(shared_stand):
    asking(shared_stand)
    misbehaving(shared_stand)
    (shared_stand.home / "portals" / "mistyped.toml").write_text("hom = 1")
    shared_stand.portals["mistyped"] = None
    shared_stand.settings["contact"] = "ops@example.org"
    shared_stand.report = shared_stand.crawl()
    return shared_stand


def test_each_failing_portal_is_named_with_its_reason_and_the_others_go_on(stand):
    assert {name: stand.health(name).reason for name in stand.report.failures} == {
        "forbidden": "robots_forbids",
        "no-rules": "robots_unreadable",
        "away": "rate_limited",
        "blocked": "blocked",
        "closed": "unreachable",
        "mistyped": "bad_definition",
    }


def test_the_user_agent_is_honest(stand):
    (agent,) = {request.headers["User-Agent"] for request in stand["rules"].requests}
    assert agent.startswith("Atgarsis/") and "ops@example.org" in agent


def test_robots_txt_is_obeyed_also_after_a_redirect(stand):
    assert stand.stored("rules") == ["/n0"]
    assert stand["rules"].paths("/n1") == stand["rules"].paths("slapta") == []
    assert stand.run("rules").skipped == {"robots_forbids": 2}
    assert stand["forbidden"].paths() == ["/robots.txt"]


def test_a_forbidden_tracking_parameter_does_not_cost_the_article(stand):
    assert stand["tracked"].paths("/n") == stand.stored("tracked") == ["/n0"]


def test_a_page_refused_for_rate_is_not_given_up_while_others_get_through(stand):
    assert len(stand.stored("rationed")) == 8


def test_the_home_page_is_never_stored_for_a_dead_link(stand):
    assert (stand.stored("withdrawn"), stand.run("withdrawn").skipped) == (["/n0"], {"soft_404": 1})


def test_nothing_is_fetched_while_robots_txt_cannot_be_read(stand):
    assert set(stand["no-rules"].paths()) == {"/robots.txt"}


@pytest.mark.parametrize("name", ["crawl-delay", "own-delay"])
def test_the_longer_of_the_two_delays_holds(stand, name):
    assert len(stand.stored(name)) == 3
    assert min(gaps(stand[name].requests)) >= 0.2


def test_retry_after_holds_for_the_whole_portal(stand):
    requests = stand["busy"].requests
    assert gaps(requests)[[request.status for request in requests].index(429)] >= 1
    assert len(stand.stored("busy")) == 3
    assert stand.stored("away") == ["/n0"]


def test_nothing_leads_off_the_portal(stand):
    assert stand.elsewhere.requests == []
    assert stand.stored("leaky") == ["/n0"]
    assert stand.run("leaky").skipped == {"off_portal": 2, "redirect_loop": 1}


def test_a_bad_page_loses_nothing_else(stand):
    assert stand.stored("rough") == ["/n0", "/n1", "/n7", "/n8"]
    assert stand.run("rough").skipped == {"gone": 1, "too_large": 2, "not_html": 1}
    assert stand.diagnosis("rough") == ("degraded", "pages_failing")
    assert stand.conn.execute("SELECT count(*) FROM articles WHERE title = 'Žąsų ūkis'").fetchone() == (1,)


def test_sitemaps_nest_only_so_deep(stand):
    assert len(stand["deep"].paths("/map")) == limits.SITEMAP_DEPTH + 1


def test_the_next_crawl_remembers_what_was_asked_and_tries_again_only_what_may_mend(stand):
    stand.portals = {name: stand[name] for name in ("away", "rough", "rules", "no-rules")}
    for portal in stand.portals.values():
        portal.requests.clear()
    stand["rough"].publish("/n2", stand.ago(3))
    robots(stand["rules"], "")
    robots(stand["no-rules"], "")

    assert list(stand.crawl().failures) == ["away"]

    assert stand["away"].requests == []
    assert stand["rough"].paths("/n") == ["/n2"]
    assert stand.stored("rules") == ["/n0", "/n1"]
    assert stand.diagnosis("no-rules") == stand.diagnosis("rough") == ("ok", None)
