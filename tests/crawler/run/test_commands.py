import json
import os
import subprocess
import sys
from datetime import datetime

import psutil
import pytest

from store.crawling import portals
from store.crawling.crawls import recent_runs
from store.postgres import locks
from store.records import VILNIUS, day_of
from tests.crawler.crawl_rig import wait_until
from tests.crawler.loopback import Reply, article_page


def start_crawl(stand, arguments=("crawl",)):
    settings = {f"ATGARSIS_{name}": str(value) for name, value in (stand.environment | {"HOME": stand.home}).items()}
    command = [sys.executable, "-m", "atgarsis", *arguments]
    return psutil.Popen(command, env=os.environ | settings, stderr=subprocess.PIPE, text=True)


def test_the_saved_articles_go_through_a_feed_and_a_sitemap(stand, cli, shared_data):
    pages = map(json.loads, (shared_data / "pages" / "expected.jsonl").read_text().splitlines())
    portal, expected = stand.portal(), {}
    for number, page in enumerate(pages):
        reply = Reply((shared_data / "pages" / page["file"]).read_bytes(), content_type="text/html")
        published = datetime.fromisoformat(page.get("published", "2020-01-01")).replace(hour=12, tzinfo=VILNIUS)
        url = portal.publish(f"/n{number}", published, page=reply)
        if page["kind"] == "article":
            expected[url] = (page["title"], published.date())

    done = cli("crawl", "--since", "2013-01-01", **stand.environment)

    rows = stand.conn.execute("SELECT url, title, published FROM articles")
    assert {url: (title, day_of(published)) for url, title, published in rows} == expected
    assert "41 found, 32 stored" in done.stdout


def test_a_crawl_killed_twice_resumes_with_nothing_lost_or_doubled(stand, cli):
    portal = stand.portal(articles=150)
    for requests, whole_family in ((30, False), (120, True)):
        with start_crawl(stand) as crawl:
            wait_until(lambda: len(portal.paths("/n")) >= requests)  # noqa: B023
            children = crawl.children(recursive=True)
            for process in [crawl, *(children if whole_family else ())]:
                process.kill()
        wait_until(lambda: not any(map(is_alive, children)))  # noqa: B023
    before = set(stand.stored())
    portal.requests.clear()

    cli("crawl", **stand.environment)

    assert stand.stored() == sorted(f"/n{number}" for number in range(150))
    assert before and not before & set(portal.paths())
    runs = recent_runs(stand.conn, "bandymas")
    assert sum(run.stored for run in runs) == sum(run.found for run in runs) == 150
    assert [run.failure for run in runs] == [None, "interrupted", "interrupted"]


def test_since_takes_a_date_as_people_write_it(stand, cli):
    stand.portal(articles=4)
    cli("crawl", "--since", f"{stand.ago(2):%Y.%m.%d}", **stand.environment)
    assert stand.stored() == ["/n0", "/n1"]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_it_waits_for_a_locked_portal_and_exits_non_zero_if_one_failed(stand):
    portal = stand.portal(articles=1)
    stand.portal("empty")
    with locks.lock_if_free(stand.conn, portals.lock_name("bandymas")):
        crawl = start_crawl(stand)
        assert "bandymas: waiting for another crawl\n" in crawl.stderr
        assert portal.requests == []

    assert "empty: failing. No feed, sitemap or section page lists any article" in crawl.communicate()[1]
    assert crawl.returncode == 1
    assert stand.stored() == ["/n0"]


def test_check_takes_its_turn_where_a_database_is_running_and_stores_nothing(stand):
    portal = stand.portal(articles=1)
    stand.crawling.store_portals()
    with locks.lock_if_free(stand.conn, portals.lock_name("bandymas")):
        check = start_crawl(stand, ("portals", "check"))
        assert "bandymas: waiting for another crawl\n" in check.stderr
        assert portal.requests == []

    check.communicate()
    assert (check.returncode, portal.paths("/n")) == (0, ["/n0"])
    for table in ("articles", "frontier", "sources", "crawls", "crawl_states", "robots_files"):
        assert stand.conn.execute(f"SELECT count(*) FROM {table}").fetchone() == (0,)


def test_check_says_what_to_change_and_reextract_recovers_the_pages(stand, cli):
    stand.portal("good", 5, feeds=["/old-rss"])
    portal = stand.portal()
    undated = article_page("Be datos", None).replace(
        "</body>", f'<footer><i id="x1">{stand.ago(5):%Y-%m-%d}</i></footer>'
    )
    portal.publish("/n1", stand.ago(5), page=Reply(undated))
    del portal.pages["/rss"]

    done = cli("portals", "check", check=False, PORTALS="good,bandymas")
    assert done.returncode == 1
    assert "good: degraded" in done.stdout and done.stdout.count("“Naujiena apie") == 3
    assert f"replace {stand['good'].url('/old-rss')} with {stand['good'].url('/rss')}" in done.stdout
    assert "bandymas: failing" in done.stdout and "set `published` under [selectors]" in done.stdout
    assert [path.name for path in stand.home.iterdir()] == ["portals"]

    assert list(stand.crawl().failures) == ["bandymas"]
    with (stand.home / "portals" / "bandymas.toml").open("a") as definition:
        definition.write('[selectors]\npublished = "#x1"\n')
    portal.requests.clear()
    done = cli("reextract", **stand.environment)
    assert "bandymas: 1 pages, 1 stored" in done.stdout and "good: 5 pages, 0 stored, 0 revised" in done.stdout
    assert (stand.stored(), portal.requests) == (["/n1"], [])


@pytest.mark.parametrize(
    ("arguments", "enabled", "message"),
    [
        (["--portal", "nera"], "", "Unknown portal: nera"),
        ([], "nera", "Unknown portal in ATGARSIS_PORTALS: nera"),
        (["--since", "vakar"], "", "--since: 'vakar' is not a date"),
        (["--since", "2099 m. kovo 5 d."], "", "--since 2099-03-05 is in the future"),
    ],
)
def test_a_mistake_gets_one_clear_message(cli, arguments, enabled, message):
    done = cli("crawl", *arguments, check=False, PORTALS=enabled)
    assert done.returncode == 1 and message in done.stderr
