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
from crawler.discovery.links import Addresses
from crawler.discovery.listing_dates import day_in_address
from crawler.discovery.listings import BadListing, Entry, read_listing
from crawler.fetching.client import LARGE_SITEMAP, PAGE, SITEMAP, Allowance, FetchFailed, Visitor
from store.crawling.failures import Trouble
from store.crawling.frontier import Page, Priority
from store.crawling.sources import Link, Source, SourceKind
from store.records import Clock

RECENT = timedelta(days=3)
_LONGEST_REST = timedelta(hours=12)
_BATCH = 5000
_LARGE_SITEMAP_ENTRIES = 50_000
_one_large_sitemap = asyncio.Lock()
"""For all the portals of the process, whose memory it bounds."""


class Frontier(Protocol):
    async def add(self, pages: Sequence[Page]) -> int:
        """Returns how many are new."""

    async def fetch_fresh(self, most: int) -> None: ...

    async def typical_date(self, pages: Sequence[Page]) -> datetime | None:
        """Of those that have been fetched."""

    async def remember(self, source: Source) -> None: ...


@dataclass(slots=True)
class _Reading:
    link: Link
    before: Source
    now: datetime
    entries: int = 0
    new: int = 0
    undated: int = 0
    passed_over: int = 0
    gives_times: bool = False
    dates: list[datetime] = field(default_factory=list)
    links: dict[str, Link] = field(default_factory=dict)
    last_pages: list[Page] = field(default_factory=list)


class SourceReader:
    def __init__(self, visitor: Visitor, frontier: Frontier, addresses: Addresses, since: datetime, clock: Clock):
        self._visitor, self._frontier, self._addresses = visitor, frontier, addresses
        self._since, self._clock = since, clock
        portal = visitor.portal
        reach = portal.site, portal.hosts, portal.excluded_hosts, portal.excluded_sections
        self._definition = hashlib.sha256(repr(reach).encode()).hexdigest()[:8]

    def is_cut_short(self, source: Source) -> bool:
        """It was last read for a shorter window than this crawl's, or for other hosts and sections."""
        return not source.digest.startswith(self._definition) or bool(source.floor and self._since < source.floor)

    async def read(self, link: Link, before: Source) -> tuple[Source, int]:
        """The source as it now stands, and how many new pages it gave."""
        reading = _Reading(link, before, self._clock())
        try:
            source = replace(await self._read(reading), read_at=reading.now, failures=0, retry_at=None, fault=None)
        except (FetchFailed, BadListing) as failure:
            rest = limits.back_off(before.failures + 1, _LONGEST_REST)
            source = replace(before, failures=before.failures + 1, retry_at=reading.now + rest, fault=failure.trouble)
            if reading.links:
                source = replace(source, links=tuple(reading.links.values()))
        await self._frontier.remember(source)
        return source, reading.new

    async def _read(self, reading: _Reading) -> Source:
        if reading.link.kind is not SourceKind.SITEMAP:
            return await self._read_within(PAGE, reading)
        if reading.before.entries <= _LARGE_SITEMAP_ENTRIES:
            try:
                return await self._read_within(SITEMAP, reading)
            except FetchFailed as failure:
                if failure.trouble is not Trouble.TOO_LARGE:
                    raise
        async with _one_large_sitemap:
            return await self._read_within(LARGE_SITEMAP, reading)

    async def _read_within(self, allowance: Allowance, reading: _Reading) -> Source:
        before, kind = reading.before, reading.link.kind
        known = not before.fault and not self.is_cut_short(before)
        conditions = {"If-None-Match": before.etag, "If-Modified-Since": before.last_modified} if known else {}
        response = await self._visitor.get(before.url, allowance, {k: v for k, v in conditions.items() if v})
        digest = self._definition + hashlib.sha256(response.body).hexdigest()
        if response.status == 304 or (known and digest == before.digest):
            return before
        items = self._items(response, kind)
        while await self._queue_some(items, reading):
            pass
        etag, last_modified = (_header(response, name) for name in ("ETag", "Last-Modified"))
        return replace(await self._summary(reading), etag=etag, last_modified=last_modified, digest=digest)

    def _items(self, response: Response, kind: SourceKind) -> Iterator[Entry | Link]:
        if kind in (SourceKind.FEED, SourceKind.SITEMAP):
            try:
                yield from read_listing(response.body, response.url)
            except BadListing:
                # A retired feed's address often gives a page that lists the new ones.
                if kind is SourceKind.FEED and isinstance(response, HtmlResponse):
                    links = (item for item in self._addresses.on_page(response) if isinstance(item, Link))
                    yield from (link for link in links if link.kind is kind)
                raise
        elif isinstance(response, HtmlResponse):
            items = self._addresses.on_page(response)
            yield from (item for item in items if kind is not SourceKind.HOME or isinstance(item, Link))
        else:
            raise BadListing(Trouble.NOT_HTML)

    async def _queue_some(self, items: Iterator[Entry | Link], reading: _Reading) -> bool:
        pages: list[Page] = []
        try:
            return await asyncio.to_thread(self._take, items, reading, pages)
        finally:
            # A file that breaks off still gives what came before the break.
            if pages:
                reading.new += await self._frontier.add(pages[:])
                reading.last_pages = pages

    def _take(self, items: Iterator[Entry | Link], reading: _Reading, pages: list[Page]) -> bool:
        taken = 0
        for item in islice(items, _BATCH):
            taken += 1
            if isinstance(item, Entry):
                if page := self._page(item, reading):
                    pages.append(page)
            elif self._addresses.is_worth_reading(item):
                reading.links[item.url] = item
                if len(reading.links) > limits.SITEMAPS:
                    reading.links.clear()
                    raise BadListing(Trouble.TOO_LARGE)
        if reading.link.kind is SourceKind.SITEMAP and reading.dates:
            reading.dates[:] = min(reading.dates), max(reading.dates)
        return taken == _BATCH

    def _page(self, entry: Entry, reading: _Reading) -> Page | None:
        kind, url = reading.link.kind, entry.url
        dated = entry.published or min(filter(None, (entry.modified, day_in_address(url))), default=None)
        dated = dated and min(dated, reading.now)
        too_old = kind is not SourceKind.FEED and dated is not None and dated < self._since
        if not too_old and not self._addresses.may_be_article(url):
            return None
        likely = too_old or kind is not SourceKind.SITEMAP or self._addresses.looks_like_article(url)
        reading.entries += 1
        reading.gives_times |= entry.published is not None
        if dated:
            reading.dates.append(dated)
        else:
            reading.undated += likely
        if too_old:
            reading.passed_over += 1
            return None
        url = self._addresses.in_homes_scheme(url)
        priority = self._priority(url, dated, likely, reading)
        if not dated:
            dated = reading.now if priority <= Priority.RECENT else reading.link.dated
        return Page(self._visitor.portal.key(url), url, priority, dated and min(dated, reading.now), entry.published)

    def _priority(self, url: str, dated: datetime | None, likely: bool, reading: _Reading) -> Priority:
        if reading.link.kind is SourceKind.FEED:
            return Priority.FEED
        if reading.link.kind is not SourceKind.SITEMAP:
            return Priority.RECENT
        # With no date, an entry is fresh if it was not there the last time.
        fresh = dated > reading.now - RECENT if dated else reading.before.read_at
        if fresh and not self._addresses.is_index(url):
            return Priority.RECENT
        if not likely:
            return Priority.UNLIKELY
        return Priority.BUSINESS if self._addresses.is_business(url) else Priority.ARCHIVE

    async def _summary(self, reading: _Reading) -> Source:
        before, dates = reading.before, sorted(reading.dates)
        gained = reading.now if reading.undated and (reading.new or not before.read_at) else None
        newest = max(filter(None, (*dates[-1:], gained, before.newest if reading.undated else None)), default=None)
        return Source(
            before.url,
            reading.link.kind,
            entries=reading.entries,
            oldest=await self._oldest(reading, dates),
            newest=newest,
            floor=self._since if reading.passed_over else None,
            gives_times=reading.gives_times,
            links=tuple(reading.links.values()),
        )

    async def _oldest(self, reading: _Reading, dates: list[datetime]) -> datetime | None:
        before = reading.before
        if reading.link.kind is SourceKind.SITEMAP:
            return dates[0] if dates and not reading.undated else None
        if reading.link.kind is not SourceKind.FEED:
            await self._frontier.fetch_fresh(reading.new)
            return await self._frontier.typical_date(reading.last_pages) or (dates[-1] if dates else None)
        # Not the very oldest, which may be pinned to the feed.
        start = dates[len(dates) // 10] if dates else reading.now
        unbroken = before.read_at and (start <= before.read_at if dates else reading.new < reading.entries)
        return min(start, before.oldest) if unbroken and before.oldest else start


def _header(response: Response, name: str) -> str:
    value = (response.headers.get(name) or b"").decode("latin-1")
    return value if value.isascii() and value.isprintable() and len(value) < 200 else ""
