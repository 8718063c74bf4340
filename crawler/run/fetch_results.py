"""What becomes of a page once it has been asked for, and storing that."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import psycopg

from crawler import limits
from crawler.extraction import Extracted, Skipped, SkipReason
from crawler.job import CrawlJob
from scoring.language.text import one_line
from scoring.pipeline.ingest import SaveOutcome, ingest_articles
from store.backoff import back_off
from store.crawling import crawls, frontier, raw_pages
from store.crawling.crawls import CrawlRun
from store.crawling.failures import FailureCode
from store.crawling.frontier import FRESH, TOO_OLD, FrontierPage, PageState, Priority
from store.crawling.raw_pages import RawPage
from store.news import articles
from store.news.identity import is_id_key
from store.postgres.connection import Connection
from store.postgres.locks import WriteLock, write_lock
from store.records import Article

_STILL_GROWING = timedelta(hours=6)
_SECOND_LOOK = timedelta(days=1)
_FURTHER_LOOKS = (timedelta(days=1), timedelta(days=7))
_LONGEST_RETRY = timedelta(days=7)
_PERMANENT = {
    FailureCode.OFF_PORTAL,
    FailureCode.PRIVATE_ADDRESS,
    FailureCode.TOO_LARGE,
    FailureCode.NOT_HTML,
    FailureCode.ROBOTS_FORBIDS,
}
_OF_THE_PAGE = {FailureCode.GONE, FailureCode.REDIRECT_LOOP, FailureCode.UNREADABLE}


@dataclass(frozen=True, slots=True)
class FetchResult:
    page: FrontierPage
    """As it stands afterwards."""
    extracted: Extracted | None = None
    raw: RawPage | None = None
    skipped: str | None = None
    error: FailureCode | None = None


def failed(page: FrontierPage, code: FailureCode, now: datetime) -> FetchResult:
    if code in _PERMANENT | _OF_THE_PAGE:
        # A feed or a news sitemap can be ahead of the portal's own cache.
        final = code in _PERMANENT or (code is FailureCode.GONE and page.priority not in FRESH)
        return skipped(page, code, final, now)
    attempts = min(page.attempts + 1, 1000)
    if page.state is not PageState.WAITING and attempts > limits.TRIES:
        return FetchResult(replace(page, due_at=None), error=code)
    reason = code if page.state is PageState.WAITING else page.reason
    due_at = now + back_off(attempts, limits.FIRST_RETRY, _LONGEST_RETRY)
    return FetchResult(replace(page, reason=reason, attempts=attempts, due_at=due_at), error=code)


def read(page: FrontierPage, outcome: Extracted | Skipped | None, raw: RawPage, job: CrawlJob) -> FetchResult:
    now = raw.fetched_at
    if not isinstance(outcome, Extracted):
        if outcome and outcome.reason is SkipReason.BOT_BLOCK:
            return failed(page, FailureCode.BLOCKED, now)
        result = (
            skipped(page, outcome.reason, outcome.reason.final, now)
            if outcome
            else failed(page, FailureCode.UNREADABLE, now)
        )
        return result if page.state is PageState.STORED else replace(result, raw=raw)
    published, first_time = outcome.article.published, page.state is not PageState.STORED
    too_old = published < job.since and page.priority is not Priority.FEED
    fetched = replace(page, dated=published, reason=TOO_OLD if too_old else None, attempts=0, due_at=None)
    if not first_time and outcome.article.paywalled:
        # A story that has gone behind the paywall since keeps its full text.
        return FetchResult(fetched)
    if first_time and job.floor and published < job.floor:
        put_back = replace(fetched, state=PageState.WAITING, priority=Priority.ARCHIVE, reason=TOO_OLD)
        return FetchResult(put_back, skipped=TOO_OLD)
    due_at = now + _SECOND_LOOK if first_time and now - published < _STILL_GROWING else None
    return FetchResult(replace(fetched, state=PageState.STORED, due_at=due_at), outcome, raw)


def skipped(page: FrontierPage, reason: str, final: bool, now: datetime) -> FetchResult:
    if page.state is PageState.STORED:
        return FetchResult(replace(page, due_at=None))
    looks = page.attempts if page.state is PageState.SKIPPED else 0
    due_at = None if final or looks >= len(_FURTHER_LOOKS) else now + _FURTHER_LOOKS[looks]
    set_aside = replace(page, state=PageState.SKIPPED, reason=str(reason), attempts=looks + 1, due_at=due_at)
    return FetchResult(set_aside, skipped=None if looks else str(reason))


def record(conn: Connection, run: CrawlRun, results: Sequence[FetchResult], now: datetime) -> None:
    """Articles, frontier and counts change in one transaction, so a killed crawl loses and doubles nothing."""
    try:
        with write_lock(conn, WriteLock.ARTICLES):
            counted = _record(conn, run, results, now)
    except (psycopg.DataError, psycopg.IntegrityError, psycopg.errors.ProgramLimitExceeded, ValueError):
        if len(results) == 1:
            if not (results[0].raw or results[0].extracted):
                raise
            results = [failed(replace(results[0].page, state=PageState.WAITING), FailureCode.UNREADABLE, now)]
        for result in results:
            record(conn, run, [result], now)
    else:
        run.stored, run.revised, run.errors = counted.stored, counted.revised, counted.errors
        run.fallback, run.skipped = counted.fallback, counted.skipped


def _record(conn: Connection, run: CrawlRun, results: Sequence[FetchResult], now: datetime) -> CrawlRun:
    frontier.save(conn, run.portal, [result.page for result in results])
    raw_pages.keep(conn, run.portal, [result.raw for result in results if result.raw and result.raw.packed])
    extracted = _by_key(conn, run, {result.page.key: result.extracted for result in results if result.extracted})
    saved = (
        ingest_articles(conn, [replace(each.article, key=key) for key, each in extracted.items()], now)
        if extracted
        else []
    )
    outcomes = [each.outcome for each in saved]
    counted = replace(
        run,
        stored=run.stored + outcomes.count(SaveOutcome.NEW),
        revised=run.revised + outcomes.count(SaveOutcome.REVISED),
        errors=run.errors + sum(result.error is not None for result in results),
        fallback=run.fallback + sum(each.fallback for each in extracted.values()),
        skipped=run.skipped + Counter(result.skipped for result in results if result.skipped),
    )
    if run.id:
        crawls.save(conn, counted)
    return counted


def _by_key(conn: Connection, run: CrawlRun, by_page: dict[str, Extracted]) -> dict[str, Extracted]:
    """An article that is stored keeps its key, even if its slug or the portal's id pattern has changed since."""
    stored = articles.by_keys(conn, [key for key, each in by_page.items() if key != each.article.key])
    renamed = _renamed(conn, run, [each.article for each in by_page.values() if not is_id_key(each.article.key)])
    return {
        key if key in stored else renamed.get(each.article.key, each.article.key): each for key, each in by_page.items()
    }


def _renamed(conn: Connection, run: CrawlRun, fetched: Sequence[Article]) -> dict[str, str]:
    """The earlier keys of articles with no id: only the words of the slug differ, and not the time or the text."""

    def signature(key: str, published: datetime) -> tuple[object, ...]:
        return key.rpartition("/")[0], *re.findall(r"\d+", key), published.timestamp()

    earlier = defaultdict(list)
    for key, published in frontier.stored_before(
        conn, run.portal, {each.published for each in fetched}, run.started_at
    ):
        earlier[signature(key, published)].append(key)
    renamed = {}
    for article in fetched:
        if (keys := earlier[signature(article.key, article.published)]) and article.key not in keys:
            for key, old in articles.by_keys(conn, keys).items():
                if one_line(old.article.text) == one_line(article.text):
                    renamed[article.key] = key
    return renamed
