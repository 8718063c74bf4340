"""The worker when nothing goes wrong, and two of them."""

import json
from itertools import pairwise

from atgarsis.wiring.database import now
from store.review import coding
from store.review.coding import Code, CodingItem, Unit
from store.worker import requests
from store.worker.requests import RequestKind
from tests.crawler.loopback import LoopbackPortal
from tests.faults.news import ARTICLES


def answered(site, conn, job, argument=""):
    requests.ask(conn, job, argument, "Ona", now())
    site.wait_until(lambda: not requests.waiting(conn, [job]))
    return requests.recent(conn, [job], 1)[0]


def test_it_crawls_at_once_and_then_scores_imports_and_answers_requests(site, conn, items, undisturbed, tmp_path):
    site.publish(items)
    site.settings["BACKUP_FOLDER"] = site.settings["EXPORT_FOLDER"] = tmp_path / "nightly"
    worker = site.start("worker")
    site.wait_until(lambda: site.finished("export"))
    assert len(site.finished("nightly")) == 1
    assert site.column("SELECT error FROM runs WHERE error IS NOT NULL") == []
    assert site.exports() == undisturbed(items)
    assert (tmp_path / "nightly" / "atgarsis-companies.csv").read_text() == site.ask("export", "companies").stdout
    assert len(list((tmp_path / "nightly").glob("nightly-*.dump"))) == 1
    assert json.loads(site.ask("status", "--json", "--only", "worker", "--only", "crawl").stdout)["level"] == "ok"

    row = {"url": "https://kitas.example/1", "published": now().isoformat(), "text": "„Zentvo“ pelnas augo."}
    (tmp_path / "articles.jsonl").write_text(json.dumps(row))
    site.run("import", "articles", tmp_path / "articles.jsonl")
    site.settle(ARTICLES + 1)

    site.portal.publish("/naujausia", now())
    assert str(answered(site, conn, RequestKind.CRAWL, site.portal.name).outcome) == "New articles: 1."
    assert "not among the portals" in str(answered(site, conn, RequestKind.CRAWL, "nesamas").outcome)
    item = coding.add_item(
        conn, CodingItem(Unit.SENTENCE, None, "k", "Skirta bauda.", ["Skirta bauda."], None), "Ona", now()
    )
    coding.add_codes(conn, [Code(item, "Ona", -1)], now())
    assert str(answered(site, conn, RequestKind.VALIDATE).outcome) == "Sentences newly scored. lexicon: 1."

    site.stop(worker)
    assert site.column("TABLE workers") == []
    assert site.processes() == []
    assert "New articles: 48." in (site.home / "logs" / "worker.log").read_text()
    assert "Traceback" not in site.output


def test_a_request_does_not_wait_for_a_long_crawl_and_one_portal_means_one(site, conn, stack, items):
    site.publish(items)
    site.portal.write_definition(site.home, delay=2)
    other = stack.enter_context(LoopbackPortal("kitas"))
    other.write_definition(site.home)
    other.publish("/sena", items[0].published)
    site.settings["PORTALS"] += ",kitas"
    site.start("worker")
    site.wait_until(lambda: site.column("SELECT id FROM crawls WHERE portal = 'kitas' AND finished_at IS NOT NULL"))
    other.publish("/nauja", now())
    assert str(answered(site, conn, RequestKind.CRAWL, "kitas").outcome) == "New articles: 1."
    assert len(site.portal.paths("/n")) < ARTICLES / 2


def test_two_workers_share_the_scoring_and_keep_to_the_portals_rate(site, items, undisturbed):
    delay = 0.1
    site.publish(items)
    site.portal.write_definition(site.home, delay=delay)
    site.faults["MEETING"] = site.scratch / "scorers"
    site.faults["MEETING"].mkdir()
    workers = [site.start("worker"), site.start("worker")]
    site.wait_until(lambda: site.finished("retry"))
    site.settle(ARTICLES)

    assert sorted(int(file.name) for file in site.faults["MEETING"].iterdir()) == sorted(each.pid for each in workers)
    assert len(site.finished("nightly")) == len(site.finished("prune")) == 1
    assert sorted(site.portal.paths("/n")) == sorted(item.path for item in items)
    # Over ten requests, since a busy machine can hold one back until just before the next.
    times = [request.at for request in site.portal.requests][::10]
    assert min(later - earlier for earlier, later in pairwise(times)) > 8 * delay
    assert site.exports() == undisturbed(items)
