"""Reading one feed, sitemap or section page into the frontier."""

import asyncio
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import islice
from typing import Protocol

from scrapy.http import HtmlResponse, Response

from crawler import limits
from crawler.discovery.links import LinkClassifier
from crawler.discovery.listing_dates import day_in_address
from crawler.discovery.listings import BadListing, ListingEntry, read_listing
from crawler.fetching.client import LARGE_SITEMAP, PAGE, SITEMAP, DownloadLimits, FetchFailed, HttpClient
from store.backoff import back_off
from store.crawling.failures import FailureCode
from store.crawling.frontier import FrontierPage, Priority
from store.crawling.sources import Source, SourceKind, SourceLink
from store.records import Clock

RECENT = timedelta(days=3)
_LONGEST_BACKOFF = timedelta(hours=12)
_BATCH = 5000
_LARGE_SITEMAP_ENTRIES = 50_000
_one_large_sitemap = asyncio.Lock()
"""For all the portals of the process, whose memory it bounds."""


class Frontier(Protocol):
    async def add(self, pages: Sequence[FrontierPage]) -> int:
        """Returns how many are new."""

    async def fetch_fresh(self, most: int) -> None: ...

    async def typical_date(self, pages: Sequence[FrontierPage]) -> datetime | None:
        """Of those that have been fetched."""

    async def remember(self, source: Source) -> None: ...


@dataclass(slots=True)
class _ReadState:
    link: SourceLink
    before: Source
    now: datetime
    entries: int = 0
    new: int = 0
    undated: int = 0
    passed_over: int = 0
    gives_times: bool = False
    dates: list[datetime] = field(default_factory=list)
    links: dict[str, SourceLink] = field(default_factory=dict)
    last_pages: list[FrontierPage] = field(default_factory=list)


class SourceReader:
    def __init__(
        self, client: HttpClient, frontier: Frontier, classifier: LinkClassifier, since: datetime, clock: Clock
    ):
        self._client, self._frontier, self._classifier = client, frontier, classifier
        self._since, self._clock = since, clock
        portal = client.portal
        reach = portal.site, portal.hosts, portal.excluded_hosts, portal.excluded_sections
        self._definition = hashlib.sha256(repr(reach).encode()).hexdigest()[:8]

    def is_cut_short(self, source: Source) -> bool:
        """It was last read for a shorter window than this crawl's, or for other hosts and sections."""
        return not source.digest.startswith(self._definition) or bool(source.floor and self._since < source.floor)

    async def read(self, link: SourceLink, before: Source) -> tuple[Source, int]:
        """The source as it now stands, and how many new pages it gave."""
        state = _ReadState(link, before, self._clock())
        try:
            source = replace(await self._read(state), read_at=state.now, failures=0, retry_at=None, failure=None)
        except (FetchFailed, BadListing) as failure:
            backoff = back_off(before.failures + 1, limits.FIRST_RETRY, _LONGEST_BACKOFF)
            source = replace(before, failures=before.failures + 1, retry_at=state.now + backoff, failure=failure.code)
            if state.links:
                source = replace(source, links=tuple(state.links.values()))
        await self._frontier.remember(source)
        return source, state.new

    async def _read(self, state: _ReadState) -> Source:
        if state.link.kind is not SourceKind.SITEMAP:
            return await self._read_within(PAGE, state)
        if state.before.entries <= _LARGE_SITEMAP_ENTRIES:
            try:
                return await self._read_within(SITEMAP, state)
            except FetchFailed as failure:
                if failure.code is not FailureCode.TOO_LARGE:
                    raise
        async with _one_large_sitemap:
            return await self._read_within(LARGE_SITEMAP, state)

    async def _read_within(self, download_limits: DownloadLimits, state: _ReadState) -> Source:
        before, kind = state.before, state.link.kind
        known = not before.failure and not self.is_cut_short(before)
        conditions = {"If-None-Match": before.etag, "If-Modified-Since": before.last_modified} if known else {}
        response = await self._client.get(before.url, download_limits, {k: v for k, v in conditions.items() if v})
        digest = self._definition + hashlib.sha256(response.body).hexdigest()
        if response.status == 304 or (known and digest == before.digest):
            return before
        items = self._items(response, kind)
        while await self._queue_some(items, state):
            pass
        etag, last_modified = (_header(response, name) for name in ("ETag", "Last-Modified"))
        return replace(await self._summary(state), etag=etag, last_modified=last_modified, digest=digest)

    def _items(self, response: Response, kind: SourceKind) -> Iterator[ListingEntry | SourceLink]:
        if kind in (SourceKind.FEED, SourceKind.SITEMAP):
            try:
                yield from read_listing(response.body, response.url)
            except BadListing:
                # A retired feed's address often gives a page that lists the new ones.
                if kind is SourceKind.FEED and isinstance(response, HtmlResponse):
                    links = (item for item in self._classifier.on_page(response) if isinstance(item, SourceLink))
                    yield from (link for link in links if link.kind is kind)
                raise
        elif isinstance(response, HtmlResponse):
            items = self._classifier.on_page(response)
            yield from (item for item in items if kind is not SourceKind.HOME or isinstance(item, SourceLink))
        else:
            raise BadListing(FailureCode.NOT_HTML)

    async def _queue_some(self, items: Iterator[ListingEntry | SourceLink], state: _ReadState) -> bool:
        pages: list[FrontierPage] = []
        try:
            return await asyncio.to_thread(self._take, items, state, pages)
        finally:
            # A file that breaks off still gives what came before the break.
            if pages:
                state.new += await self._frontier.add(pages[:])
                state.last_pages = pages

    def _take(self, items: Iterator[ListingEntry | SourceLink], state: _ReadState, pages: list[FrontierPage]) -> bool:
        taken = 0
        for item in islice(items, _BATCH):
            taken += 1
            if isinstance(item, ListingEntry):
                if page := self._page(item, state):
                    pages.append(page)
            elif self._classifier.is_worth_reading(item):
                state.links[item.url] = item
                if len(state.links) > limits.SITEMAPS:
                    state.links.clear()
                    raise BadListing(FailureCode.TOO_LARGE)
        if state.link.kind is SourceKind.SITEMAP and state.dates:
            state.dates[:] = min(state.dates), max(state.dates)
        return taken == _BATCH

    def _page(self, entry: ListingEntry, state: _ReadState) -> FrontierPage | None:
        kind, url = state.link.kind, entry.url
        dated = entry.published or min(filter(None, (entry.modified, day_in_address(url))), default=None)
        dated = dated and min(dated, state.now)
        too_old = kind is not SourceKind.FEED and dated is not None and dated < self._since
        if not too_old and not self._classifier.may_be_article(url):
            return None
        likely = too_old or kind is not SourceKind.SITEMAP or self._classifier.looks_like_article(url)
        state.entries += 1
        state.gives_times |= entry.published is not None
        if dated:
            state.dates.append(dated)
        else:
            state.undated += likely
        if too_old:
            state.passed_over += 1
            return None
        url = self._classifier.in_homes_scheme(url)
        priority = self._priority(url, dated, likely, state)
        if not dated:
            dated = state.now if priority <= Priority.RECENT else state.link.dated
        return FrontierPage(
            self._client.portal.key(url), url, priority, dated and min(dated, state.now), entry.published
        )

    def _priority(self, url: str, dated: datetime | None, likely: bool, state: _ReadState) -> Priority:
        if state.link.kind is SourceKind.FEED:
            return Priority.FEED
        if state.link.kind is not SourceKind.SITEMAP:
            return Priority.RECENT
        # With no date, an entry is fresh if it was not there the last time.
        fresh = dated > state.now - RECENT if dated else state.before.read_at
        if fresh and not self._classifier.is_index(url):
            return Priority.RECENT
        if not likely:
            return Priority.UNLIKELY
        return Priority.BUSINESS if self._classifier.is_business(url) else Priority.ARCHIVE

    async def _summary(self, state: _ReadState) -> Source:
        before, dates = state.before, sorted(state.dates)
        gained = state.now if state.undated and (state.new or not before.read_at) else None
        newest = max(filter(None, (*dates[-1:], gained, before.newest if state.undated else None)), default=None)
        return Source(
            before.url,
            state.link.kind,
            entries=state.entries,
            oldest=await self._oldest(state, dates),
            newest=newest,
            floor=self._since if state.passed_over else None,
            gives_times=state.gives_times,
            links=tuple(state.links.values()),
        )

    async def _oldest(self, state: _ReadState, dates: list[datetime]) -> datetime | None:
        before = state.before
        if state.link.kind is SourceKind.SITEMAP:
            return dates[0] if dates and not state.undated else None
        if state.link.kind is not SourceKind.FEED:
            await self._frontier.fetch_fresh(state.new)
            return await self._frontier.typical_date(state.last_pages) or (dates[-1] if dates else None)
        # Not the very oldest, which may be pinned to the feed.
        start = dates[len(dates) // 10] if dates else state.now
        unbroken = before.read_at and (start <= before.read_at if dates else state.new < state.entries)
        return min(start, before.oldest) if unbroken and before.oldest else start


def _header(response: Response, name: str) -> str:
    value = (response.headers.get(name) or b"").decode("latin-1")
    return value if value.isascii() and value.isprintable() and len(value) < 200 else ""
