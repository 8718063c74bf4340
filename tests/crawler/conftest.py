from contextlib import ExitStack

import pytest

from tests.crawler.crawl_rig import CrawlRig


@pytest.fixture
def stand(home, database_url):
    with ExitStack() as stack:
        yield CrawlRig(home, database_url, stack)


@pytest.fixture(scope="module")
def shared_stand(tmp_path_factory, new_database):
    """For tests that look at one crawl of many portals, since starting a crawl takes longer than doing it."""
    with ExitStack() as stack:
        yield CrawlRig(tmp_path_factory.mktemp("home"), new_database(), stack)
