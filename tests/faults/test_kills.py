"""kill -9 in the middle of a write, and restarts."""

import signal

import pytest

from store.postgres.server import PrivateServer
from tests.faults.installation import Installation
from tests.faults.news import ARTICLES

# Articles' words are in but not the articles; bands are in but not the stories; mentions are in but not their counts;
# the tool has answered.
CRAWLING, LINKING, MATCHING, SCORING = "articles", "copies", "counts", "labels"


def test_the_worker_crawls_again_after_its_crawl_is_killed(site, items, undisturbed):
    site.publish(items)
    with site.caught_writing(CRAWLING) as held:
        site.start("worker")
        held()
        (crawl,) = site.processes("crawler.run.process")
        crawl.kill()
    site.settle(ARTICLES)
    assert site.exports() == undisturbed(items)
    assert site.ask("status").exit_code == 0


def test_a_worker_killed_at_each_stage_is_followed_by_another(site, items, undisturbed):
    site.publish(items)
    for stage in (CRAWLING, LINKING, MATCHING, SCORING):
        with site.caught_writing(stage) as held:
            worker = site.start("worker")
            held()
            worker.kill()
            worker.wait()
    site.wait_until(lambda: not site.processes())
    site.start("worker")
    site.settle(ARTICLES)
    assert site.exports() == undisturbed(items)


def test_a_worker_starts_its_killed_database_again(private_site, items, undisturbed):
    site = private_site
    site.publish(items)
    with site.server.running():
        with site.caught_writing(SCORING) as scoring_held:
            worker = site.start("worker")
            scoring_held()
            server = site.server.process()
            for process in [server, *server.children()]:
                process.kill()
        site.wait_until(lambda: site.finished("backup"))
        site.settle(ARTICLES)
        assert site.exports() == undisturbed(items)
        site.stop(worker)
    assert "Traceback" not in site.output


def test_the_worker_and_the_dashboard_outlast_a_restart_of_an_existing_server(tmp_path, stack, items, undisturbed):
    elsewhere = PrivateServer(tmp_path / "server")
    site = Installation(tmp_path / "home", tmp_path, stack, stack.enter_context(elsewhere.running()))
    site.ask("export", "companies")
    site.track_companies()
    site.publish(items)
    with site.caught_writing(CRAWLING) as held:
        parts = [site.start("worker"), site.start("dashboard")]
        held()
        site.wait_until(site.download)
        elsewhere.process().send_signal(signal.SIGINT)
        site.wait_until(lambda: not elsewhere.process())
    site.wait_until(lambda: "The database is not available" in site.output)
    assert "failing  database  The database is not available" in site.ask("status").stdout
    elsewhere.start()

    site.settle(ARTICLES)
    assert site.exports() == undisturbed(items)
    assert site.wait_until(site.download) == site.ask("export", "companies").stdout_bytes.decode()
    for part in parts:
        site.stop(part)


def test_up_starts_each_killed_part_again_and_ctrl_c_leaves_nothing(private_site, items, undisturbed):
    site = private_site
    site.publish(items)
    with site.server.running(), site.caught_writing(CRAWLING) as held:
        up = site.start("up")
        held()
        site.wait_until(site.download)
        killed = [*site.processes("worker"), *site.processes("dashboard"), site.server.process()]
        assert len(killed) == 3
        for process in killed:
            process.kill()
        site.wait_until(lambda: "The worker ended with status -9" in site.output)
    site.settle(ARTICLES)
    assert site.exports() == undisturbed(items)
    assert site.wait_until(site.download) == site.ask("export", "companies").stdout_bytes.decode()

    up.send_signal(signal.SIGINT)
    assert up.wait() == 0
    assert site.processes() == []
    assert site.server.process() is None


def test_the_parts_do_not_outlive_a_killed_up(private_site, items):
    site = private_site
    site.publish(items)
    site.portal.write_definition(site.home, delay=1)
    up = site.start("up")
    site.wait_until(lambda: site.portal.paths("/n") and site.download())
    up.kill()
    up.wait()
    site.wait_until(lambda: not site.processes())
    assert site.server.process() is None


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [("PORTALS", "nesamas", "Unknown portal"), ("TONE_TOOLS", "nesamas", "The worker cannot start")],
)
def test_up_gives_up_on_a_wrong_setting(site, setting, value, message):
    site.settings[setting] = value
    assert site.start("up").wait() == 1
    assert message in site.output.splitlines()[-1]
    assert site.processes() == []
