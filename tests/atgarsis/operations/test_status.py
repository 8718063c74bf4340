import json
import shutil
from datetime import timedelta
from types import SimpleNamespace

import pytest
from psycopg.conninfo import make_conninfo

from atgarsis.operations.status import NAMES, Level, run_checks
from atgarsis.settings import Settings
from atgarsis.wiring.database import now
from scoring.pipeline.ingest import ingest_articles
from store.crawling import crawls, health, portals
from store.crawling.crawls import CrawlKind
from store.crawling.failures import FailureCode
from store.crawling.health import Diagnosis, HealthState
from store.worker import alerts, runs
from tests.crawler.loopback import LoopbackPortal
from tests.invented_news import BAD, GOOD, NOW, Failing, Keywords, article, begin_rescoring, process, publish, track

HOUR = timedelta(hours=1)


@pytest.fixture
def status(home, database_url, monkeypatch):
    """The checks that are not OK, as {check: "level: summary"}."""

    def ask(now=NOW, crawled="", free=10**11):
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
        found = run_checks(Settings(home=home, database_url=database_url, portals=crawled), now, NAMES)
        assert all(each.advice for _, each in found if each.level is Level.FAILING)
        worst_last = sorted(found, key=lambda pair: pair[1].level)
        return {name: f"{each.level.name.lower()}: {each.summary}" for name, each in worst_last if each.level}

    return ask


def beat(conn, at=NOW, error=None):
    runs.beat(conn, runs.Heartbeat("darbas:1", at, error))


def levels(found):
    return {name: words.partition(":")[0] for name, words in found.items()}


def test_stale_before_a_crawl_and_well_straight_after_one_with_no_worker(cli, home, database_url):
    with LoopbackPortal() as portal:
        portal.write_definition(home)
        portal.publish("/n1", now() - HOUR)
        given = {"DATABASE_URL": database_url, "PORTALS": portal.name, "TONE_TOOLS": "lexicon"}
        before = cli("status", check=False, **given)
        assert before.returncode == 1
        assert "failing  crawl     Stale: no crawl has succeeded yet.\n" in before.stdout
        cli("crawl", **given)
    cli("score", **given)
    after = json.loads(cli("status", "--json", **given).stdout)
    assert (after["ok"], after["level"]) == (True, "warning")
    assert {each["check"] for each in after["checks"] if each["level"] != "ok"} - {"disk"} == {"worker"}
    assert cli("status", "--only", "worker", "--strict", check=False, **given).returncode == 1


def test_a_database_out_of_reach_is_a_finding_without_its_password(cli, tmp_path):
    url = make_conninfo(host=str(tmp_path), password="slapta")
    done = cli("status", "--json", "--only", "worker", DATABASE_URL=url, check=False)
    (check,) = json.loads(done.stdout)["checks"]
    assert (done.returncode, check["check"], check["level"]) == (1, "database", "failing")
    assert "slapta" not in done.stdout + done.stderr


def test_with_no_portals_nothing_is_stale_but_articles_left_unscored(status, conn):
    assert levels(status()) == {"worker": "warning"}
    track(conn, "Zentvo")
    ingest_articles(conn, [article("Zentvo", GOOD)], NOW)
    assert levels(status()) == {"worker": "warning", "scoring": "warning"}
    assert levels(status(NOW + 3 * HOUR)) == {"worker": "warning", "scoring": "failing"}
    beat(conn, NOW + 3 * HOUR)
    assert status(NOW + 3 * HOUR) == {}


def test_a_new_versions_backlog_is_told_and_so_is_its_failure_until_a_retry(status, conn, cli, home, database_url):
    def scoring():
        settings = Settings(home=home, database_url=database_url, tone_tools="keywords")
        return [(each.level, each.summary) for _, each in run_checks(settings, NOW, ["scoring"])]

    track(conn, "Zentvo")
    publish(conn, article("Zentvo", BAD), article("Zentvo vėl", BAD))
    begin_rescoring(conn)
    left = "A new version of keywords is scoring the archive again; articles left before figures switch to it: 2."
    assert scoring() == [(Level.WARNING, left)]
    beat(conn)
    assert scoring() == [(Level.OK, left)]
    process(conn, Failing(version="2"))
    ((level, summary),) = scoring()
    assert level is Level.FAILING
    assert summary.startswith("A new version of keywords has set aside too many articles to take over: 2 of 2.")
    assert "cannot read it" in summary
    cli("retry", DATABASE_URL=database_url)
    assert scoring() == [(Level.OK, left)]
    process(conn, Keywords(version="2"))
    assert scoring() == [(Level.OK, "Nothing is waiting.")]


def test_a_worker_that_died_or_cannot_score_is_a_failure(status, conn):
    beat(conn, error="One batch has taken over 30 minutes.")
    assert status()["scoring"].startswith("failing: One batch")
    assert status(NOW + HOUR) == {"worker": "failing: The worker died or hangs: last seen 2027-01-02T12:00:00+02:00."}


def test_a_running_workers_portals_count_not_the_askers(status, conn):
    beat(conn)
    portals.replace_all(conn, {"lrt": "", "delfi": "", "vz": ""}, {"lrt", "delfi"})
    crawls.begin(conn, "lrt", CrawlKind.NIGHTLY, NOW)
    assert status()["crawl"] == "warning: The first crawl is under way."
    health.save_diagnosis(conn, "lrt", Diagnosis(HealthState.OK), NOW)
    health.save_diagnosis(conn, "delfi", Diagnosis(HealthState.FAILING, FailureCode.BLOCKED, "403"), NOW)
    assert status(crawled="vz") == {"portals": "failing: delfi: The portal refuses this crawler (403)."}
    beat(conn, NOW + 3 * HOUR)
    assert status(NOW + 3 * HOUR)["crawl"].startswith("failing: Stale: the last successful crawl ended 2027-01-02T12")


def test_a_failed_backup_and_alert_show_until_the_next_works(status, conn):
    beat(conn)
    runs.finish(conn, runs.start(conn, "nightly", NOW - 3 * HOUR), NOW - 3 * HOUR)
    for hours, error, state in ((2, "No room.", alerts.DeliveryState.ABANDONED), (1, None, alerts.DeliveryState.SENT)):
        then = NOW - hours * HOUR
        runs.finish(conn, runs.start(conn, "backup", then), then, error)
        alerts.add(conn, str(hours), {}, ["webhook"], then)
        alerts.record_attempt(conn, alerts.due(conn, NOW)[0], state, then, error)
        assert levels(status()) == ({"nightly": "failing", "alerts": "failing"} if error else {})


@pytest.mark.parametrize(("free", "level"), [(3 * 10**9, "warning"), (10**8, "failing")])
def test_low_disk(status, free, level):
    assert levels(status(free=free))["disk"] == level
