"""Trying a portal's definition: its sources and a few articles, with nothing stored."""

import asyncio
from collections.abc import Iterator, Sequence
from datetime import datetime

from crawler.discovery.survey import Discovery, Survey, is_live
from crawler.fetching.client import HttpClient
from crawler.fetching.rate_limit import OutOfTime, RateLimiter
from crawler.health.diagnosis import source_failure, source_warning
from crawler.job import PortalResult
from crawler.portals.definition import Portal
from crawler.run.fetch_results import FetchResult
from crawler.run.frontier_loop import CrawlContext, fetch_page
from crawler.run.threaded_connection import ThreadedConnection
from store.crawling.crawls import CrawlKind
from store.crawling.failures import CrawlFailure, FailureCode
from store.crawling.frontier import FrontierPage
from store.crawling.health import Diagnosis, HealthState
from store.crawling.portals import RateLimitState, read_rate_limit
from store.crawling.sources import Source, SourceKind
from store.records import VILNIUS

_SITEMAPS, _ARTICLES, _MOST_PAGES = 5, 3, 6
_LONGEST_HANDOVER = 30
_SELECT_BODY = "set `body` under [selectors] to the element that holds the article's text"
_ADVICE: dict[str, str] = {
    FailureCode.UNREACHABLE: "check `home` and this machine's connection",
    FailureCode.BLOCKED: "ask the portal to admit the crawler, or leave it out of ATGARSIS_PORTALS",
    FailureCode.ROBOTS_FORBIDS: "ask the portal to admit the crawler, or leave it out of ATGARSIS_PORTALS",
    FailureCode.ROBOTS_UNREADABLE: "try later; if it redirects to another site, make that site `home`",
    FailureCode.OFF_PORTAL: "if that site is the portal's own, add it to `hosts`",
    FailureCode.RATE_LIMITED: "lengthen `delay`",
    FailureCode.NO_SOURCES: "name a feed, a sitemap or a section page under `feeds`, `sitemaps` or `sections`",
    FailureCode.RULES_STALE: _SELECT_BODY,
    "no_text": _SELECT_BODY,
    "no_date": "set `published` under [selectors] to the element that shows the date",
    "listing": "add sections that hold no articles to `excluded_sections`",
    "other_language": "add the other languages' sections to `excluded_sections`",
}


class _Sample:
    """A frontier that keeps only its first few pages."""

    def __init__(self) -> None:
        self.pages: list[FrontierPage] = []

    async def add(self, pages: Sequence[FrontierPage]) -> int:
        unique = {page.key: page for page in (*pages, *self.pages)}
        self.pages = sorted(unique.values(), key=lambda page: page.priority)[:_MOST_PAGES]
        return len(pages)

    async def fetch_fresh(self, most: int) -> None:
        pass

    async def typical_date(self, pages: Sequence[FrontierPage]) -> datetime | None:
        return None

    async def remember(self, source: Source) -> None:
        pass


async def check_portal(portal: Portal, context: CrawlContext, database: ThreadedConnection | None) -> PortalResult:
    state = await database(read_rate_limit, portal.name) if database else RateLimitState()
    client = HttpClient(portal, context.downloader, RateLimiter(portal.delay, state, context.deadline), context.clock)
    sample, tried = _Sample(), list[FetchResult]()
    discovery = Discovery(context.job, client, sample, {}, context.clock)
    try:
        await client.rules(portal.home)
        await discovery.run(CrawlKind.FULL, None, _SITEMAPS)
        for page in sample.pages:
            if sum(bool(result.extracted) for result in tried) < _ARTICLES:
                tried.append(await fetch_page(page, client, context))
        diagnosis = _diagnose(portal, discovery.survey, tried)
        if database:
            # The next crawl will not know when the last request was.
            await asyncio.sleep(min(client.limiter.delay, _LONGEST_HANDOVER))
    except CrawlFailure as failure:
        diagnosis = Diagnosis(HealthState.FAILING, failure.code, failure.detail)
    except (OutOfTime, asyncio.CancelledError):
        diagnosis = Diagnosis(
            HealthState.FAILING, FailureCode.TIMEOUT, f"at a request every {client.limiter.delay:g} s"
        )
    notes = [*_sources(discovery.survey), *map(_article, tried)]
    if client.limiter.delay > portal.delay:
        notes.insert(0, f"robots.txt asks for {client.limiter.delay:g} s between requests")
    notes += (f"To change: {advice}." for advice in dict.fromkeys(_advice(portal, discovery.survey, tried, diagnosis)))
    return PortalResult(portal.name, diagnosis, notes=tuple(notes))


def _diagnose(portal: Portal, survey: Survey, tried: Sequence[FetchResult]) -> Diagnosis:
    articles = [result.extracted for result in tried if result.extracted]
    if diagnosis := source_failure(survey):
        return diagnosis
    if not articles:
        code = next((result.error for result in tried if result.error), FailureCode.YIELD_COLLAPSED)
        return Diagnosis(HealthState.FAILING, code, f"none of {len(tried)} pages gave an article")
    if any(article.fallback for article in articles):
        return Diagnosis(HealthState.DEGRADED, FailureCode.RULES_STALE)
    return source_warning(portal, survey) or Diagnosis(HealthState.OK)


def _sources(survey: Survey) -> Iterator[str]:
    for source in survey.sources.values():
        if source.url in survey.guesses and not source.entries:
            continue
        if source.failure:
            state = str(source.failure.words)
        elif source.kind is SourceKind.SITEMAP and source.links:
            state = f"{len(source.links):,} sitemaps"
        else:
            newest = (
                f", the newest of {source.newest.astimezone(VILNIUS):%Y-%m-%d}"
                if source.oldest and source.newest
                else ""
            )
            state = f"{source.entries:,} pages{newest}"
        yield f"{source.kind} {source.url}: {state}"


def _article(result: FetchResult) -> str:
    if not result.extracted:
        return f"page {result.page.url}: skipped, {result.page.reason}"
    article = result.extracted.article
    facts = [f"{article.published.astimezone(VILNIUS):%Y-%m-%d %H:%M}", f"{len(article.text.split())} words"]
    facts += [flag for flag in ("paywalled", "sponsored", "press_release") if getattr(article, flag)]
    return f"article {result.page.url}: “{article.title}”, {', '.join(facts)}"


def _advice(portal: Portal, survey: Survey, tried: Sequence[FetchResult], diagnosis: Diagnosis) -> Iterator[str]:
    causes = [diagnosis.reason, *(result.page.reason for result in tried)]
    yield from (_ADVICE[cause] for cause in causes if cause in _ADVICE and diagnosis.state is not HealthState.OK)
    for key, kind, named in (
        ("feeds", SourceKind.FEED, portal.feeds),
        ("sitemaps", SourceKind.SITEMAP, portal.sitemaps),
    ):
        working = [source.url for source in survey.working(kind) if is_live(source) or source.links]
        found = next((url for url in working if url not in named), None)
        for url in named:
            if url in survey.sources and url not in working:
                yield f"in `{key}`, replace {url}" + (f" with {found}" if found else " or remove it")
    if (
        survey.complete
        and survey.working(SourceKind.FEED)
        and not survey.working(SourceKind.SITEMAP, SourceKind.SECTION)
    ):
        yield "to reach older articles than the feed's, add `sitemaps` or `sections`"
