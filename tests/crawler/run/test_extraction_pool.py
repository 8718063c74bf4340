from contextlib import closing
from datetime import UTC, datetime

import psutil

from crawler.portals.definition import Portal
from crawler.run.extraction_pool import ExtractionPool, ExtractionTask, unpack
from tests.crawler.loopback import article_page

NOW = datetime(2026, 3, 2, tzinfo=UTC)
PORTAL = Portal(name="example", home="https://example.lt/")
TASK = ExtractionTask(article_page("Naujiena", NOW), "https://example.lt/n1", PORTAL, NOW, "lt", None)


def test_a_killed_extractor_costs_nothing_and_a_crashing_page_only_itself():
    with closing(ExtractionPool()) as pool:
        outcome, packed = pool.submit(TASK).result()
        assert (outcome.article.title, unpack(packed)) == ("Naujiena", TASK.html)

        (child,) = (each for each in psutil.Process().children() if is_extractor(each))
        child.kill()
        assert pool.submit(TASK).result()[0] == outcome
        assert pool.submit(TASK._replace(portal=None)).result()[0] is None
        assert pool.submit(TASK).result()[0] == outcome


def is_extractor(process):
    return process.status() != psutil.STATUS_ZOMBIE and "crawler.run.extraction_pool" in process.cmdline()
