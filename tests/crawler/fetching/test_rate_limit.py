import asyncio
import time

import pytest

from atgarsis.wiring.crawling import SLICE_SECONDS
from crawler.fetching.client import LARGE_SITEMAP, PAGE, SITEMAP
from crawler.fetching.rate_limit import OutOfTime, RateLimiter
from crawler.run.portal_crawl import OVERTIME_SECONDS
from store.crawling import portals


def start(conn):
    return RateLimiter(0, portals.take_rate_limit(conn, "example"), deadline=time.monotonic() + 60)


def request(limiter):
    async def send():
        async with limiter.acquire():
            pass

    asyncio.run(send())


@pytest.mark.parametrize("allowance", [PAGE, SITEMAP, LARGE_SITEMAP])
def test_a_hanging_address_is_given_up_within_one_slice(allowance):
    """Otherwise its failure is never recorded, and every slice begins with it again."""
    assert allowance.seconds * allowance.timeouts < min(SLICE_SECONDS.values()) + OVERTIME_SECONDS


@pytest.mark.parametrize("killed", [False, True])
def test_a_crawl_delay_holds_from_one_crawl_to_the_next(conn, killed):
    first = start(conn)
    request(first)
    first.obey(100)
    portals.save_rate_limit(conn, "example", first.state, last=not killed)

    with pytest.raises(OutOfTime):
        request(start(conn))
