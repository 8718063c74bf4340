"""Working through a portal's frontier."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from statistics import median_low

from scrapy.http import HtmlResponse, Response, TextResponse

from crawler.extraction import SkipReason
from crawler.fetching.client import Downloader, FetchFailed, HttpClient, OnRedirect
from crawler.fetching.rate_limit import PortalDown
from crawler.job import CrawlJob
from crawler.run import fetch_results
from crawler.run.extraction_pool import ExtractionPool, ExtractionTask
from crawler.run.fetch_results import FetchResult
from crawler.run.threaded_connection import ThreadedConnection
from store.crawling import crawls, frontier, sources
from store.crawling.crawls import CrawlRun
from store.crawling.failures import FailureCode
from store.crawling.frontier import FRESH, TOO_OLD, FrontierPage, PageState, Priority
from store.crawling.raw_pages import RawPage
from store.crawling.sources import Source
from store.news import articles
from store.news.identity import clean_url
from store.postgres.connection import Connection
from store.records import Clock

_FETCHERS = 6
_BATCH = 200
_WRITE_PAGES, _WRITE_SECONDS = 50, 1.0
_GIVE_UP_PAGES, _GIVE_UP_SECONDS = 20, 60
_MANY_PAGES = 10_000


@dataclass(frozen=True, slots=True)
class CrawlContext:
    """What the portals of one crawl share."""

    job: CrawlJob
    downloader: Downloader
    pool: ExtractionPool
    clock: Clock
    deadline: float
    report: Callable[[object], None]


async def fetch_page(
    page: FrontierPage, client: HttpClient, context: CrawlContext, on_redirect: OnRedirect | None = None
) -> FetchResult:
    try:
        response = await _get_article(page.url, client, on_redirect)
    except FetchFailed as failure:
        return fetch_results.failed(page, failure.code, context.clock())
    now, job, portal = context.clock(), context.job, client.portal
    if portal.key(response.url) == portal.key(portal.home):
        return fetch_results.skipped(page, SkipReason.SOFT_404, final=False, now=now)
    if not isinstance(response, TextResponse) or not (isinstance(response, HtmlResponse) or b"<html" in response.body):
        return fetch_results.failed(page, FailureCode.NOT_HTML if response.body else FailureCode.SERVER_ERROR, now)
    task = ExtractionTask(response.text, response.url, portal, now, job.language, page.listed_at)
    outcome, packed = await asyncio.wrap_future(context.pool.submit(task))
    return fetch_results.read(
        page, outcome, RawPage(page.key, response.url, now, packed if job.retention.days else b""), job
    )


async def _get_article(url: str, client: HttpClient, on_redirect: OnRedirect | None) -> Response:
    try:
        return await client.get(url, on_redirect=on_redirect)
    except FetchFailed as failure:
        # A robots.txt often forbids tracking parameters, and not the article.
        if failure.code is FailureCode.ROBOTS_FORBIDS and clean_url(url) != url:
            return await client.get(clean_url(url), on_redirect=on_redirect)
        raise


class FrontierLoop:
    def __init__(
        self,
        context: CrawlContext,
        database: ThreadedConnection,
        client: HttpClient,
        run: CrawlRun,
        on_progress: Callable[[], None],
    ):
        self.visited = 0
        self.met_old_pages = False
        self._context, self._database, self._client, self._run = context, database, client, run
        self._on_progress = on_progress
        self._portal, self._since = client.portal.name, context.job.since
        self._unwritten: list[FetchResult] = []
        self._last_good = time.monotonic()
        self._failures: list[FetchResult] = []
        self._retrying = True
        self._found_unanalysed = 0

    async def add(self, pages: Sequence[FrontierPage]) -> int:
        new = await self._database(self._add, pages)
        self._on_progress()
        return new

    def _add(self, conn: Connection, pages: Sequence[FrontierPage]) -> int:
        with conn.transaction():
            new = frontier.add(conn, self._portal, pages)
            self._run.found += new
            crawls.save(conn, self._run)
        self._found_unanalysed += new
        if self._found_unanalysed >= max(_MANY_PAGES, self._run.found // 2):
            frontier.refresh_statistics(conn)
            self._found_unanalysed = 0
        return new

    async def remember(self, source: Source) -> None:
        await self._database(sources.save, self._portal, source)

    async def typical_date(self, pages: Sequence[FrontierPage]) -> datetime | None:
        known = await self._database(frontier.by_keys, self._portal, [page.key for page in pages])
        dates = [page.dated for page in known if page.dated and page.reason in (None, TOO_OLD)]
        return median_low(dates) if dates else None

    async def fetch_fresh(self, most: int) -> None:
        if most:
            await self.fetch_next(FRESH, most)

    async def fetch_next(self, priorities: Sequence[Priority], most: int = _BATCH) -> bool:
        """One batch; False when there was none."""
        pages = await self._database(
            frontier.untried, self._portal, priorities, self._since, self._context.job.floor, most
        )
        await self.fetch(pages)
        return bool(pages)

    async def fetch_due(self) -> None:
        """Second looks and retries. These may fail for ever, so a run of failures ends only them."""
        now = self._context.clock()
        while self._retrying and (pages := await self._database(frontier.due_again, self._portal, now, _BATCH)):
            try:
                await self.fetch(pages)
            except _FailingPages:
                self._retrying = False
        self._failures.clear()

    async def fetch(self, pages: Sequence[FrontierPage]) -> None:
        queue = iter(pages)
        if not self._failures:
            self._last_good = time.monotonic()
        fetchers = [asyncio.create_task(self._fetch_from(queue)) for _ in pages[:_FETCHERS]]
        try:
            # A fetcher that stops lets the others finish the pages they have in hand, and one that hangs holds up none.
            while fetchers and (await asyncio.wait(fetchers, timeout=_WRITE_SECONDS))[1]:
                await self._write()
        finally:
            for fetcher in fetchers:
                fetcher.cancel()
            await self._write()
        await asyncio.gather(*fetchers)

    async def _fetch_from(self, queue: Iterator[FrontierPage]) -> None:
        try:
            for page in queue:
                await self._collect(await self._fetch_one(page))
        except Exception:
            list(queue)
            raise

    async def _fetch_one(self, page: FrontierPage) -> FetchResult:
        async def stop_at_stored(url: str) -> None:
            key = self._client.portal.key(url)
            if page.state is not PageState.STORED and key != page.key:
                for stored in (await self._database(articles.by_keys, [key])).values():
                    raise _AlreadyStored(stored.article.published)

        try:
            return await fetch_page(page, self._client, self._context, stop_at_stored)
        except _AlreadyStored as found:
            return FetchResult(replace(page, state=PageState.STORED, dated=found.args[0], reason=None, due_at=None))

    async def _collect(self, result: FetchResult) -> None:
        self._unwritten.append(result)
        self.visited += 1
        self.met_old_pages |= result.page.reason == TOO_OLD
        now = time.monotonic()
        if not result.error:
            self._failures, self._last_good = [], now
        else:
            self._failures.append(result)
            long = (
                len(self._failures) >= 3 and now - self._last_good > _GIVE_UP_SECONDS + 3 * self._client.limiter.delay
            )
            if long or len(self._failures) >= _GIVE_UP_PAGES:
                raise _FailingPages(result.error, f"{len(self._failures)} pages in a row")
        if len(self._unwritten) >= _WRITE_PAGES:
            await self._write()

    async def _write(self) -> None:
        batch, self._unwritten = self._unwritten, []
        if batch:
            await self._database(fetch_results.record, self._run, batch, self._context.clock())
            self._on_progress()

    async def fetch_one(self, url: str) -> FrontierPage:
        """Fetches it even if it was skipped before, and whatever its age."""
        asked = FrontierPage(self._client.portal.key(url), url, Priority.FEED)
        await self.add([asked])
        (page,) = await self._database(frontier.by_keys, self._portal, [asked.key])
        if page.state is not PageState.STORED:
            await self.fetch([replace(asked, dated=page.dated, listed_at=page.listed_at)])
            (page,) = await self._database(frontier.by_keys, self._portal, [asked.key])
        return page


class _FailingPages(PortalDown):
    pass


class _AlreadyStored(Exception):
    """A redirect leads to an article that is stored. It carries the time of publication."""
