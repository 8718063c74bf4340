"""Trying a portal's definition: its sources and a few articles, with nothing stored."""

import asyncio
from collections.abc import Iterator, Sequence
from datetime import datetime

from crawler.discovery.survey import Discovery, Survey, is_live
from crawler.fetching.client import Visitor
from crawler.fetching.rate_limit import OutOfTime, Pace
from crawler.health.diagnosis import doubt_sources, judge_sources
from crawler.job import Outcome
from crawler.portals.definition import Portal
from crawler.run.fetch_results import Visit
from crawler.run.frontier_loop import Means, visit_page
from crawler.run.threaded_connection import Ledger
from store.crawling.crawls import CrawlKind
from store.crawling.failures import Failure, Trouble
from store.crawling.frontier import Page
from store.crawling.health import State, Verdict
from store.crawling.portals import Rest, read_rest
from store.crawling.sources import Source, SourceKind
from store.records import VILNIUS

_SITEMAPS, _ARTICLES, _MOST_PAGES = 5, 3, 6
_LONGEST_HANDOVER = 30
_SELECT_BODY = "set `body` under [selectors] to the element that holds the article's text"
_ADVICE: dict[str, str] = {
    Trouble.UNREACHABLE: "check `home` and this machine's connection",
    Trouble.BLOCKED: "ask the portal to admit the crawler, or leave it out of ATGARSIS_PORTALS",
    Trouble.ROBOTS_FORBIDS: "ask the portal to admit the crawler, or leave it out of ATGARSIS_PORTALS",
    Trouble.ROBOTS_UNREADABLE: "try later; if it redirects to another site, make that site `home`",
    Trouble.OFF_PORTAL: "if that site is the portal's own, add it to `hosts`",
    Trouble.RATE_LIMITED: "lengthen `delay`",
    Trouble.NO_SOURCES: "name a feed, a sitemap or a section page under `feeds`, `sitemaps` or `sections`",
    Trouble.RULES_STALE: _SELECT_BODY,
    "no_text": _SELECT_BODY,
    "no_date": "set `published` under [selectors] to the element that shows the date",
    "listing": "add sections that hold no articles to `excluded_sections`",
    "other_language": "add the other languages' sections to `excluded_sections`",
}


class _Sample:
    """A frontier that keeps only its first few pages."""

    def __init__(self) -> None:
        self.pages: list[Page] = []

    async def add(self, pages: Sequence[Page]) -> int:
        unique = {page.key: page for page in (*pages, *self.pages)}
        self.pages = sorted(unique.values(), key=lambda page: page.priority)[:_MOST_PAGES]
        return len(pages)

    async def fetch_fresh(self, most: int) -> None:
        pass

    async def typical_date(self, pages: Sequence[Page]) -> datetime | None:
        return None

    async def remember(self, source: Source) -> None:
        pass


async def check_portal(portal: Portal, means: Means, ledger: Ledger | None) -> Outcome:
    rest = await ledger(read_rest, portal.name) if ledger else Rest()
    visitor = Visitor(portal, means.network, Pace(portal.delay, rest, means.deadline), means.clock)
    sample, tried = _Sample(), list[Visit]()
    discovery = Discovery(means.job, visitor, sample, {}, means.clock)
    try:
        await visitor.rules(portal.home)
        await discovery.run(CrawlKind.FULL, None, _SITEMAPS)
        for page in sample.pages:
            if sum(bool(visit.extracted) for visit in tried) < _ARTICLES:
                tried.append(await visit_page(page, visitor, means))
        verdict = _verdict(portal, discovery.survey, tried)
        if ledger:
            # The next crawl will not know when the last request was.
            await asyncio.sleep(min(visitor.pace.delay, _LONGEST_HANDOVER))
    except Failure as failure:
        verdict = Verdict(State.FAILING, failure.trouble, failure.detail)
    except (OutOfTime, asyncio.CancelledError):
        verdict = Verdict(State.FAILING, Trouble.TIMEOUT, f"at a request every {visitor.pace.delay:g} s")
    findings = [*_sources(discovery.survey), *map(_article, tried)]
    if visitor.pace.delay > portal.delay:
        findings.insert(0, f"robots.txt asks for {visitor.pace.delay:g} s between requests")
    findings += (f"To change: {advice}." for advice in dict.fromkeys(_advice(portal, discovery.survey, tried, verdict)))
    return Outcome(portal.name, verdict, findings=tuple(findings))


def _verdict(portal: Portal, survey: Survey, tried: Sequence[Visit]) -> Verdict:
    articles = [visit.extracted for visit in tried if visit.extracted]
    if verdict := judge_sources(survey):
        return verdict
    if not articles:
        trouble = next((visit.error for visit in tried if visit.error), Trouble.YIELD_COLLAPSED)
        return Verdict(State.FAILING, trouble, f"none of {len(tried)} pages gave an article")
    if any(article.fallback for article in articles):
        return Verdict(State.DEGRADED, Trouble.RULES_STALE)
    return doubt_sources(portal, survey) or Verdict(State.OK)


def _sources(survey: Survey) -> Iterator[str]:
    for source in survey.sources.values():
        if source.url in survey.guesses and not source.entries:
            continue
        if source.fault:
            state = source.fault.words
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


def _article(visit: Visit) -> str:
    if not visit.extracted:
        return f"page {visit.page.url}: skipped, {visit.page.reason}"
    article = visit.extracted.article
    facts = [f"{article.published.astimezone(VILNIUS):%Y-%m-%d %H:%M}", f"{len(article.text.split())} words"]
    facts += [flag for flag in ("paywalled", "sponsored", "press_release") if getattr(article, flag)]
    return f"article {visit.page.url}: “{article.title}”, {', '.join(facts)}"


def _advice(portal: Portal, survey: Survey, tried: Sequence[Visit], verdict: Verdict) -> Iterator[str]:
    causes = [verdict.reason, *(visit.page.reason for visit in tried)]
    yield from (_ADVICE[cause] for cause in causes if cause in _ADVICE and verdict.state is not State.OK)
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
