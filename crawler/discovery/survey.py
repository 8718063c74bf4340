"""Which of a portal's sources to read now, and what takes over from one that is dead or frozen."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from urllib.parse import urljoin

from crawler import limits
from crawler.discovery.links import LinkClassifier
from crawler.discovery.listings import absolute
from crawler.discovery.source_reader import RECENT, Frontier, SourceReader
from crawler.fetching.client import HttpClient
from crawler.job import CrawlJob
from store.crawling.crawls import CrawlKind
from store.crawling.failures import FailureCode
from store.crawling.sources import Source, SourceKind, SourceLink
from store.records import Clock

FEED, SITEMAP, SECTION, NEXT_PAGE = SourceKind.FEED, SourceKind.SITEMAP, SourceKind.SECTION, SourceKind.NEXT_PAGE
_USUAL_ADDRESSES = {FEED: ("/rss", "/feed/", "/rss.xml"), SITEMAP: ("/sitemap.xml", "/sitemap_index.xml")}
_POLLED_ENTRIES = 10_000
_FIRST_PAGES = 20
"""Fetched before the next source is read. More could keep that one waiting for days."""
_REREAD_AFTER = timedelta(days=7)
_SETTLED_AFTER = timedelta(days=2)


@dataclass(slots=True)
class Survey:
    """What is known of a portal's sources after one pass over them."""

    sources: dict[str, Source] = field(default_factory=dict)
    roots: list[str] = field(default_factory=list)
    guesses: set[str] = field(default_factory=set)
    """Addresses that nobody named; it is no fault if they fail."""
    unread: list[SourceLink] = field(default_factory=list)
    """Left for the backfill."""
    out_of_window: list[SourceLink] = field(default_factory=list)
    failed_sitemaps: list[SourceLink] = field(default_factory=list)
    behind: int = 0
    """Sitemaps that the last nightly crawl had no time to read again."""
    errors: int = 0
    complete: bool = False

    def working(self, *kinds: SourceKind) -> list[Source]:
        return [source for source in self.sources.values() if source.kind in kinds and not source.failure]

    def frozen(self, urls: Iterable[str]) -> list[Source]:
        listings = (self.sources[url] for url in urls if url in self.sources)
        return [source for source in listings if not (source.failure or source.links or is_live(source))]

    @property
    def faulty(self) -> list[Source]:
        return [source for source in self.sources.values() if source.failure and source.url not in self.guesses]


def is_live(source: Source) -> bool:
    """A feed can answer 200 for years with the same items."""
    return bool(not source.failure and source.newest and source.read_at and source.read_at - source.newest < RECENT)


class Discovery:
    def __init__(
        self, job: CrawlJob, client: HttpClient, frontier: Frontier, known: dict[str, Source], clock: Clock
    ) -> None:
        self.survey = Survey()
        self._job, self._client, self._frontier, self._known, self._clock = job, client, frontier, known, clock
        self._portal = client.portal
        self._classifier = LinkClassifier(self._portal, job.language)
        self._reader = SourceReader(client, frontier, self._classifier, job.since, clock)
        self._live: dict[str, bool] = {}
        self._gained: set[str] = set()

    async def run(self, kind: CrawlKind, round_began: datetime | None, most_sitemaps: int = limits.SITEMAPS) -> Survey:
        """A backfill carries on the round of sitemaps that the last nightly crawl began."""
        self.survey, self._live, self._gained = Survey(), {}, set()
        self._kind, self._round_began, self._sitemaps_left = kind, round_began, most_sitemaps
        self._has_feed = False
        feeds = await self._walk_all(self._portal.feeds, FEED)
        if not (feeds and all(feeds)):
            await self._fall_back(FEED, await self._on_home(FEED))
        self._has_feed = any(self._live.values())
        sitemaps = await self._walk_all(self._portal.sitemaps, SITEMAP)
        if not (sitemaps and all(sitemaps) and all(feeds)):
            named = [absolute(self._portal.home, url) for url in (await self._client.rules(self._portal.home)).sitemaps]
            await self._fall_back(SITEMAP, named or await self._on_home(SITEMAP))
        await self._walk_sections()
        self.survey.complete = True
        return self.survey

    async def _fall_back(self, kind: SourceKind, urls: list[str]) -> None:
        await self._walk_all([url for url in urls if self._classifier.is_worth_reading(SourceLink(url, kind))], kind)
        for path in _USUAL_ADDRESSES[kind]:
            url = urljoin(self._portal.home, path)
            if self.survey.working(kind) or any(link.kind is kind for link in self.survey.unread):
                return
            if url not in self._live and not self._hangs():
                self.survey.guesses.add(url)
                await self._walk_all([url], kind)

    def _hangs(self) -> bool:
        return any(
            source.failure is FailureCode.TIMEOUT
            for source in self.survey.sources.values()
            if source.url in self.survey.guesses
        )

    async def _on_home(self, kind: SourceKind) -> list[str]:
        """The home page is read here for its links to feeds and sitemaps alone, so it is a source apart."""
        self.survey.guesses.add(url := f"{self._portal.home}#links")
        source = self.survey.sources.get(url) or await self._read(SourceLink(url, SourceKind.HOME), depth=0)
        found = [each.url for each in source.links if each.kind is kind] if source else []
        self.survey.guesses.update(found)
        return found

    async def _walk_all(self, urls: Iterable[str], kind: SourceKind) -> list[bool]:
        urls = list(urls)
        self.survey.roots += urls
        return [await self._walk(SourceLink(url, kind), depth=0) for url in urls]

    async def _walk(self, link: SourceLink, depth: int) -> bool:
        """Whether this source, or one below it, has anything recent. One that waits to be read counts as if it had."""
        if link.url in self._live:
            return self._live[link.url]
        self._live[link.url] = False
        if link.dated and link.dated < self._job.since:
            self.survey.out_of_window.append(link)
            return False
        source = await self._read(link, depth)
        live = is_live(source) if source else not link.dated or self._clock() - link.dated < RECENT
        if (
            source
            and depth < (limits.SITEMAP_DEPTH if link.kind is SITEMAP else 1)
            and len(self._live) < limits.SITEMAPS
        ):
            live |= await self._walk_children(source, depth + 1)
        self._live[link.url] = live
        return live

    async def _walk_children(self, index: Source, depth: int) -> bool:
        """An index that calls even its newest sitemap too old is believed only once one of them proves so."""
        live, doubted, since = False, True, self._job.since
        for child in sorted(index.links, key=self._newest_first):
            doubted &= bool(child.dated and child.dated < since)
            live |= await self._walk(child._replace(dated=None) if doubted else child, depth)
            read = self.survey.sources.get(child.url)
            doubted &= bool(read and read.oldest and read.newest and read.newest >= since)
        return live

    def _newest_first(self, link: SourceLink) -> float:
        return -(link.dated or self._job.since).timestamp()

    async def _walk_sections(self) -> None:
        if any(live for url, live in self._live.items() if not self._is_feed(url)):
            return
        sections = list(self._portal.sections)
        if not self._has_feed:
            home = await self._read(SourceLink(self._portal.home, SECTION), depth=0)
            found = [link.url for link in home.links if link.kind is SECTION] if home else []
            self.survey.guesses.update({self._portal.home, *found} - {*sections})
            sections = [self._portal.home, *sections, *found]
        self.survey.roots += sections
        first_pages = [
            self.survey.sources.get(url) or await self._read(SourceLink(url, SECTION), depth=0)
            for url in dict.fromkeys(sections)
        ]
        for page in first_pages:
            await self._turn_pages(page)

    def _is_feed(self, url: str) -> bool:
        return url in self.survey.sources and self.survey.sources[url].kind is FEED

    async def _turn_pages(self, page: Source | None) -> None:
        for _ in range(limits.PAGES_OF_A_SECTION):
            if not page or not page.oldest or page.oldest < self._job.since:
                return
            link = next((link for link in page.links if link.kind is NEXT_PAGE), None)
            if link and link.url not in self._known and page.kind is NEXT_PAGE and page.url not in self._gained:
                link = self._furthest_page(page) or link
            if not link or link.url in self.survey.sources:
                return
            self.survey.guesses.add(link.url)
            page = await self._read(link, depth=1, pushed=page.url in self._gained)

    def _furthest_page(self, page: Source) -> SourceLink | None:
        """Where pages go by a cursor, each new article renames them all, and the whole section would be read anew."""
        listing, reached = page.url.partition("?")[0] + "?", page.oldest
        known = (each for each in self._known.values() if each.kind is NEXT_PAGE and each.url.startswith(listing))
        further = [(each.oldest, each.url) for each in known if each.oldest and reached and each.oldest < reached]
        unseen = further and min(further)[1] not in self.survey.sources
        return SourceLink(min(further)[1], NEXT_PAGE) if unseen else None

    async def _read(self, link: SourceLink, depth: int, pushed: bool = False) -> Source | None:
        """The source, read anew if that is due; None if it has never been read and this is not the time."""
        source = self._known.get(link.url) or Source(link.url, link.kind)
        if self._is_due(link, source, depth, pushed):
            self._sitemaps_left -= link.kind is SITEMAP
            source, new = await self._reader.read(link, source)
            self._known[link.url] = source
            self.survey.errors += bool(source.failure) and link.url not in self.survey.guesses
            if new:
                self._gained.add(link.url)
            await self._frontier.fetch_fresh(min(new, _FIRST_PAGES))
        elif not source.failure and (not source.read_at or self._reader.is_cut_short(source)):
            self.survey.unread.append(link)
            return None
        self.survey.sources[link.url] = source
        self.survey.behind += link.kind is SITEMAP and not source.failure and self._is_behind(link, source, depth)
        if source.failure and depth and link.kind is SITEMAP:
            self.survey.failed_sitemaps.append(link)
        return source

    def _is_due(self, link: SourceLink, source: Source, depth: int, pushed: bool) -> bool:
        kind, now = self._kind, self._clock()
        if link.kind is SITEMAP and self._sitemaps_left <= 0:
            return False
        if source.retry_at:
            return kind is CrawlKind.FULL or source.retry_at <= now
        if not source.read_at or self._reader.is_cut_short(source):
            if kind is not CrawlKind.POLL or link.kind not in (SITEMAP, NEXT_PAGE):
                return True
            return link.kind is SITEMAP and not self._has_feed and not (link.dated and now - link.dated > RECENT)
        if link.kind is NEXT_PAGE:
            # New articles push older ones over to the next page.
            return pushed
        if kind is CrawlKind.FULL:
            return True
        if link.kind is not SITEMAP:
            worth_polling = source.entries or link.kind is not SECTION
            return kind is CrawlKind.NIGHTLY or (kind is CrawlKind.POLL and bool(worth_polling))
        if kind is CrawlKind.POLL:
            wanted = source.entries <= _POLLED_ENTRIES and (not self._has_feed or source.gives_times)
            return wanted and _is_changing(link, source, depth)
        return self._is_behind(link, source, depth)

    def _is_behind(self, link: SourceLink, source: Source, depth: int) -> bool:
        if not (self._round_began and source.read_at and source.read_at < self._round_began):
            return False
        return _is_changing(link, source, depth) or self._round_began - source.read_at > _REREAD_AFTER


def _is_changing(link: SourceLink, source: Source, depth: int) -> bool:
    latest = max(filter(None, (link.dated, source.newest)), default=None)
    settled = latest and source.read_at and latest < source.read_at - _SETTLED_AFTER
    return bool(not depth or source.links or not settled)
