"""No request is made here: the rules are pure, and the HTTP client is given a network that only takes notes."""

import asyncio
import math
from datetime import UTC, datetime

import pytest
from scrapy.http import Response

from crawler.fetching.client import FetchFailed, HttpClient
from crawler.fetching.rate_limit import RateLimiter
from crawler.portals.addresses import is_on_portal, may_connect, may_request
from crawler.portals.definition import Portal
from store.crawling.portals import RateLimitState

PORTAL = Portal(name="example", home="https://www.example.lt/", feeds=("https://feeds.example.com/news",))
PUBLIC = "93.184.216.34"


@pytest.mark.parametrize(
    "address", ["127.0.0.1", "10.1.2.3", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1", "::1", "::ffff:10.0.0.1"]
)
def test_a_private_address_is_in_reach_only_as_the_portals_own_home(address):
    assert not may_connect(address, None) and not may_connect(address, PUBLIC) and not may_connect(address, "10.9.9.9")
    assert may_connect(address, address) and may_connect(PUBLIC, address)


@pytest.mark.parametrize(
    "url",
    [
        "https://example.lt.example.com/a",
        "https://notexample.lt/a",
        "https://example.lt:8080/a",
        "https://example.lt@example.com/a",
        "https://example.com\\@example.lt/a",
        "ftp://example.lt/a",
        "https://example.lt/a\0",
        "https://example.lt/" + "ž" * 1000,
    ],
)
def test_addresses_off_the_portal(url):
    assert not may_request(url, PORTAL)


def test_a_definition_may_name_a_feed_elsewhere_but_articles_stay_on_the_portal():
    assert may_request(PORTAL.feeds[0], PORTAL) and not is_on_portal(PORTAL.feeds[0], PORTAL)


def test_a_redirect_to_a_subdomain_with_a_private_address_is_not_followed():
    asked = []

    class Notes:
        async def resolve(self, host):
            return "10.1.2.3" if host == "inner.example.lt" else PUBLIC

        async def download(self, request):
            asked.append(request.url)
            status = 302 if request.url.endswith("/a") else 404
            return Response(request.url, status=status, headers={"Location": "https://inner.example.lt/b"})

    client = HttpClient(PORTAL, Notes(), RateLimiter(0, RateLimitState(), math.inf), lambda: datetime.now(UTC))
    with pytest.raises(FetchFailed, match="private network"):
        asyncio.run(client.get("https://www.example.lt/a"))
    assert asked == ["https://www.example.lt/robots.txt", "https://www.example.lt/a"]
