"""One crawl of one portal, under its lock, from robots.txt to the diagnosis of its health."""

import asyncio
import logging
import math
import time
from contextlib import suppress
from datetime import timedelta

from crawler.discovery.survey import Discovery, Survey
from crawler.fetching.client import FetchFailed, HttpClient
from crawler.fetching.rate_limit import OutOfTime, RateLimiter
from crawler.health.covered_days import days_covered
from crawler.health.diagnosis import History, diagnose
from crawler.job import CrawlProgress, Phase, PortalResult
from crawler.portals.definition import Portal
from crawler.run.frontier_loop import CrawlContext, FrontierLoop
from crawler.run.threaded_connection import ThreadedConnection
from store.crawling import covered_days, crawls, frontier, health, portals, raw_pages, sources
from store.crawling.crawls import CrawlKind, CrawlRun
from store.crawling.failures import CrawlFailure, FailureCode
from store.crawling.frontier import FRESH, PageState, Priority
from store.crawling.health import Backfill, Diagnosis, HealthState
from store.postgres.connection import Connection, DatabaseDown
from store.records import day_of

log = logging.getLogger(__name__)

OVERTIME_SECONDS = 30
"""For a download or a sitemap that is under way at the deadline."""
_ENOUGH_TO_TIME = 20


async def crawl_portal(portal: Portal, context: CrawlContext, database: ThreadedConnection) -> PortalResult:
    await database(crawls.close_abandoned, portal.name, context.clock())
    run = await database(crawls.begin, portal.name, context.job.kind, context.clock())
    limiter = RateLimiter(portal.delay, await database(portals.take_rate_limit, portal.name), context.deadline)
    client = HttpClient(portal, context.downloader, limiter, context.clock, context.job.public_only)
    return await _PortalCrawl(context, database, client, run).run()


class _PortalCrawl:
    def __init__(self, context: CrawlContext, database: ThreadedConnection, client: HttpClient, run: CrawlRun) -> None:
        self._context, self._job, self._database, self._client, self._run = context, context.job, database, client, run
        self._portal = client.portal.name
        self._loop = FrontierLoop(context, database, client, run, self._show_progress)
        self._discovery: Discovery | None = None
        self._total: int | None = None
        self._began = time.monotonic()

    async def run(self) -> PortalResult:
        run, stopped = self._run, False
        hard_stop = None if math.isinf(self._context.deadline) else self._context.deadline + OVERTIME_SECONDS
        try:
            async with asyncio.timeout_at(hard_stop):
                await self._work()
        except (OutOfTime, TimeoutError):
            if self._job.url:
                run.failure = FailureCode.TIMEOUT
        except CrawlFailure as failure:
            run.failure, run.detail = failure.code, failure.detail
        except asyncio.CancelledError:
            run.failure, stopped = FailureCode.INTERRUPTED, True
        except DatabaseDown:
            raise
        except Exception as error:
            log.exception("The crawl of %s crashed", self._portal)
            run.failure, run.detail = FailureCode.CRASHED, repr(error)[:300]
        run.finished_at = self._context.clock()
        await self._database(self._save_limits, last=True)
        if stopped or self._job.url:
            await self._database(crawls.save, run)
            diagnosis = Diagnosis(HealthState.FAILING if run.failure else HealthState.OK, run.failure, run.detail)
        else:
            diagnosis = await self._database(self._save_outcome)
        return PortalResult(self._portal, diagnosis, run)

    async def _work(self) -> None:
        job, client, loop = self._job, self._client, self._loop
        self._show_progress()
        client.on_limits_changed = lambda: self._database(self._save_limits, last=False)
        if job.url:
            return await self._add_article()
        client.robots_files = await self._database(portals.robots_files, self._portal)
        await client.rules(client.portal.home)
        if job.kind is CrawlKind.FULL:
            await self._database(frontier.make_retries_due, self._portal, self._context.clock())
        known = await self._database(sources.known, self._portal)
        self._discovery = discovery = Discovery(job, client, loop, known, self._context.clock)
        await discovery.run(job.kind, await self._database(crawls.last_round, self._portal))
        # A sitemap that dates its whole archive today makes weeks of fresh pages, which only a poll goes on with here.
        while await loop.fetch_next(FRESH if job.kind is CrawlKind.POLL else [Priority.FEED]):
            pass
        await loop.fetch_due()
        if job.kind is not CrawlKind.POLL:
            await self._backfill(discovery)
        return None

    async def _backfill(self, discovery: Discovery) -> None:
        """A crawl that holds the lock for days keeps the worker's polls out, so it does their work too."""
        while True:
            self._total = self._loop.visited + await self._database(
                frontier.count_untried, self._portal, self._job.since
            )
            next_poll = time.monotonic() + self._job.poll_seconds
            while time.monotonic() < next_poll:
                if not await self._loop.fetch_next(list(Priority)):
                    return
            await self._database(self._save_outcome)
            self._client.forget_rules()
            with suppress(FetchFailed):
                await discovery.run(CrawlKind.POLL, None)
            await self._client.rules(self._client.portal.home)
            await self._loop.fetch_due()

    async def _add_article(self) -> None:
        # This refuses a private address before the page is in the frontier, where another crawl would find it.
        await self._client.rules(self._job.url)
        page = await self._loop.fetch_one(self._job.url)
        if page.state is not PageState.STORED:
            self._run.detail = page.reason or ""

    def _show_progress(self) -> None:
        done = self._loop.visited
        phase = Phase.FETCHING if done or self._total else Phase.LISTING
        self._context.report(CrawlProgress(self._portal, phase, done, self._total or self._run.found or None))

    def _save_limits(self, conn: Connection, last: bool) -> None:
        with conn.transaction():
            portals.save_rate_limit(conn, self._portal, self._client.limiter.state, last)
            for origin, file in list(self._client.robots_files.items()):
                if portals.save_robots_file(conn, self._portal, origin, file):
                    frontier.reopen_forbidden(conn, self._portal)

    def _save_outcome(self, conn: Connection) -> Diagnosis:
        run, portal, now = self._run, self._portal, self._context.clock()
        survey = self._discovery.survey if self._discovery else Survey()
        run.errors, survey.errors = run.errors + survey.errors + bool(run.failure and not run.errors), 0
        with conn.transaction():
            crawls.save(conn, run)
            if self._loop.met_old_pages:
                frontier.date_by_ids(conn, portal, self._job.since)
            evidence = covered_days.evidence(conn, portal)
            covered_days.cover(conn, portal, days_covered(survey, evidence, self._job.since, now), evidence.open_days)
            if survey.complete:
                failed_guesses = {url for url, source in survey.sources.items() if source.failure} & survey.guesses
                sources.mark_in_use(conn, portal, set(survey.roots) - failed_guesses)
            if run.failure:
                diagnosis = Diagnosis(HealthState.FAILING, run.failure, run.detail)
            else:
                history = History(
                    crawls.recent_runs(conn, portal, 1000),
                    crawls.daily_yield(conn, portal, now - timedelta(days=90)),
                    bool(evidence.articles),
                    frontier.failing(conn, portal),
                    day_of(now),
                )
                diagnosis = diagnose(self._client.portal, survey, history)
            if diagnosis.state is HealthState.FAILING and run.finished_at:
                run.failure, run.detail = diagnosis.reason, diagnosis.detail
                crawls.save(conn, run)
            self._save_backfill(conn, survey)
            health.save_diagnosis(conn, portal, diagnosis, now)
        if self._loop.visited:
            raw_pages.prune(conn, self._job.retention, now)
        return diagnosis

    def _save_backfill(self, conn: Connection, survey: Survey) -> None:
        since, visited = self._job.since, self._loop.visited
        backfill = Backfill(
            frontier.count_done(conn, self._portal, since),
            frontier.count_untried(conn, self._portal, since),
            len(survey.unread) + survey.behind + (not survey.complete),
            (time.monotonic() - self._began) / visited if visited >= _ENOUGH_TO_TIME else 0,
        )
        # A slice that got no further than robots.txt would get no further the next moment either.
        stuck = self._job.kind is CrawlKind.BACKFILL and not visited and self._client.limiter.requests <= 1
        health.save_backfill(conn, self._portal, backfill, wanted=not backfill.finished and not stuck)
