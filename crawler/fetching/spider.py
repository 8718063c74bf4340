"""The Scrapy spider. The frontier in PostgreSQL takes the place of Scrapy's own queue."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

import scrapy
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response
from scrapy.utils.defer import maybe_deferred_to_future

from crawler.fetching.client import Downloader

_MIDDLEWARES = ("defaultheaders.DefaultHeadersMiddleware", "httpcompression.HttpCompressionMiddleware")
_HTTP = "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler"

# Redirects, retries, robots.txt and delays are HttpClient's: Scrapy's own ignore Crawl-delay and Retry-After, take a
# failing robots.txt for permission, and follow redirects to private addresses.
SETTINGS: dict[str, Any] = {
    "DOWNLOADER_MIDDLEWARES_BASE": {f"scrapy.downloadermiddlewares.{name}": 1 for name in _MIDDLEWARES},
    "DOWNLOAD_HANDLERS_BASE": {"http": _HTTP, "https": _HTTP},
    "SPIDER_MIDDLEWARES_BASE": {},
    "EXTENSIONS_BASE": {},
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "DOWNLOAD_WARNSIZE": 0,
    "RESPONSE_MAX_ACTIVE_SIZE": 0,
    "DNS_TIMEOUT": 15,
    "LOG_LEVEL": "ERROR",
    "LOG_VERSIONS": [],
}


class PortalSpider(scrapy.Spider):
    name = "portals"
    work: Callable[[Downloader], Awaitable[None]]

    async def start(self) -> AsyncIterator[Any]:
        await self.work(self)
        return
        yield

    async def download(self, request: scrapy.Request) -> Response:
        return await self.crawler.engine.download_async(request)

    async def resolve(self, host: str) -> str:
        from twisted.internet import reactor  # Importing it earlier would install the wrong one.

        return str(await maybe_deferred_to_future(reactor.resolve(host)))  # type: ignore[arg-type]


def run_spider(work: Callable[[Downloader], Awaitable[None]], user_agent: str, language: str) -> None:
    headers = {
        "User-Agent": user_agent,
        "Accept": "text/html,application/xml;q=0.9,*/*;q=0.8",
        "Accept-Language": language,
    }
    process = AsyncCrawlerProcess(SETTINGS | {"DEFAULT_REQUEST_HEADERS": headers})
    process.crawl(PortalSpider, work=work)
    process.start(install_signal_handlers=False)
