"""One crawl of one portal, under its lock, from robots.txt to the verdict on its health."""

import asyncio
import logging
import math
import time
from contextlib import suppress
from datetime import timedelta

from crawler.discovery.survey import Discovery, Survey
from crawler.fetching.client import FetchFailed, Visitor
from crawler.fetching.rate_limit import OutOfTime, Pace
from crawler.health.covered_days import days_covered
from crawler.health.diagnosis import History, diagnose
from crawler.job import Outcome, Phase, Progress
from crawler.portals.definition import Portal
from crawler.run.frontier_loop import Harvest, Means
from crawler.run.threaded_connection import Ledger
from store.crawling import covered_days, crawls, frontier, health, portals, raw_pages, sources
from store.crawling.crawls import CrawlKind, Run
from store.crawling.failures import Failure, Trouble
from store.crawling.frontier import FRESH, PageState, Priority
from store.crawling.health import Backfill, State, Verdict
from store.postgres.connection import Connection, DatabaseDown
from store.records import day_of

log = logging.getLogger(__name__)

OVERTIME_SECONDS = 30
"""For a download or a sitemap that is under way at the deadline."""
_ENOUGH_TO_TIME = 20


async def crawl_portal(portal: Portal, means: Means, ledger: Ledger) -> Outcome:
    await ledger(crawls.close_abandoned, portal.name, means.clock())
    run = await ledger(crawls.begin, portal.name, means.job.kind, means.clock())
    pace = Pace(portal.delay, await ledger(portals.take_rest, portal.name), means.deadline)
    visitor = Visitor(portal, means.network, pace, means.clock, means.job.public_only)
    return await _PortalCrawl(means, ledger, visitor, run).run()


class _PortalCrawl:
    def __init__(self, means: Means, ledger: Ledger, visitor: Visitor, run: Run) -> None:
        self._means, self._job, self._ledger, self._visitor, self._run = means, means.job, ledger, visitor, run
        self._portal = visitor.portal.name
        self._harvest = Harvest(means, ledger, visitor, run, self._show_progress)
        self._discovery: Discovery | None = None
        self._total: int | None = None
        self._began = time.monotonic()

    async def run(self) -> Outcome:
        run, stopped = self._run, False
        hard_stop = None if math.isinf(self._means.deadline) else self._means.deadline + OVERTIME_SECONDS
        try:
            async with asyncio.timeout_at(hard_stop):
                await self._work()
        except (OutOfTime, TimeoutError):
            if self._job.url:
                run.trouble = Trouble.TIMEOUT
        except Failure as failure:
            run.trouble, run.detail = failure.trouble, failure.detail
        except asyncio.CancelledError:
            run.trouble, stopped = Trouble.INTERRUPTED, True
        except DatabaseDown:
            raise
        except Exception as error:
            log.exception("The crawl of %s crashed", self._portal)
            run.trouble, run.detail = Trouble.CRASHED, repr(error)[:300]
        run.finished_at = self._means.clock()
        await self._ledger(self._remember, last=True)
        if stopped or self._job.url:
            await self._ledger(crawls.save, run)
            verdict = Verdict(State.FAILING if run.trouble else State.OK, run.trouble, run.detail)
        else:
            verdict = await self._ledger(self._conclude)
        return Outcome(self._portal, verdict, run)

    async def _work(self) -> None:
        job, visitor, harvest = self._job, self._visitor, self._harvest
        self._show_progress()
        visitor.on_demand = lambda: self._ledger(self._remember, last=False)
        if job.url:
            return await self._add_article()
        visitor.robots_files = await self._ledger(portals.robots_files, self._portal)
        await visitor.rules(visitor.portal.home)
        if job.kind is CrawlKind.FULL:
            await self._ledger(frontier.hasten_retries, self._portal, self._means.clock())
        known = await self._ledger(sources.known, self._portal)
        self._discovery = discovery = Discovery(job, visitor, harvest, known, self._means.clock)
        await discovery.run(job.kind, await self._ledger(crawls.last_round, self._portal))
        # A sitemap that dates its whole archive today makes weeks of fresh pages, which only a poll goes on with here.
        while await harvest.fetch_next(FRESH if job.kind is CrawlKind.POLL else [Priority.FEED]):
            pass
        await harvest.fetch_due()
        if job.kind is not CrawlKind.POLL:
            await self._backfill(discovery)
        return None

    async def _backfill(self, discovery: Discovery) -> None:
        """A crawl that holds the lock for days keeps the worker's polls out, so it does their work too."""
        while True:
            self._total = self._harvest.visited + await self._ledger(
                frontier.count_untried, self._portal, self._job.since
            )
            next_poll = time.monotonic() + self._job.poll_seconds
            while time.monotonic() < next_poll:
                if not await self._harvest.fetch_next(list(Priority)):
                    return
            await self._ledger(self._conclude)
            self._visitor.forget_rules()
            with suppress(FetchFailed):
                await discovery.run(CrawlKind.POLL, None)
            await self._visitor.rules(self._visitor.portal.home)
            await self._harvest.fetch_due()

    async def _add_article(self) -> None:
        # This refuses a private address before the page is in the frontier, where another crawl would find it.
        await self._visitor.rules(self._job.url)
        page = await self._harvest.fetch_one(self._job.url)
        if page.state is not PageState.STORED:
            self._run.detail = page.reason or ""

    def _show_progress(self) -> None:
        done = self._harvest.visited
        phase = Phase.FETCHING if done or self._total else Phase.LISTING
        self._means.report(Progress(self._portal, phase, done, self._total or self._run.found or None))

    def _remember(self, conn: Connection, last: bool) -> None:
        with conn.transaction():
            portals.save_rest(conn, self._portal, self._visitor.pace.rest, last)
            for origin, file in list(self._visitor.robots_files.items()):
                if portals.save_robots_file(conn, self._portal, origin, file):
                    frontier.reopen_forbidden(conn, self._portal)

    def _conclude(self, conn: Connection) -> Verdict:
        run, portal, now = self._run, self._portal, self._means.clock()
        survey = self._discovery.survey if self._discovery else Survey()
        run.errors, survey.errors = run.errors + survey.errors + bool(run.trouble and not run.errors), 0
        with conn.transaction():
            crawls.save(conn, run)
            if self._harvest.met_old_pages:
                frontier.date_by_ids(conn, portal, self._job.since)
            evidence = covered_days.evidence(conn, portal)
            covered_days.cover(conn, portal, days_covered(survey, evidence, self._job.since, now), evidence.open_days)
            if survey.complete:
                failed_guesses = {url for url, source in survey.sources.items() if source.fault} & survey.guesses
                sources.mark_in_use(conn, portal, set(survey.roots) - failed_guesses)
            if run.trouble:
                verdict = Verdict(State.FAILING, run.trouble, run.detail)
            else:
                history = History(
                    crawls.recent_runs(conn, portal, 1000),
                    crawls.daily_yield(conn, portal, now - timedelta(days=90)),
                    bool(evidence.articles),
                    frontier.failing(conn, portal),
                    day_of(now),
                )
                verdict = diagnose(self._visitor.portal, survey, history)
            if verdict.state is State.FAILING and run.finished_at:
                run.trouble, run.detail = verdict.reason, verdict.detail
                crawls.save(conn, run)
            self._save_backfill(conn, survey)
            health.save_verdict(conn, portal, verdict, now)
        if self._harvest.visited:
            raw_pages.prune(conn, self._job.retention, now)
        return verdict

    def _save_backfill(self, conn: Connection, survey: Survey) -> None:
        since, visited = self._job.since, self._harvest.visited
        backfill = Backfill(
            frontier.count_settled(conn, self._portal, since),
            frontier.count_untried(conn, self._portal, since),
            len(survey.unread) + survey.behind + (not survey.complete),
            (time.monotonic() - self._began) / visited if visited >= _ENOUGH_TO_TIME else 0,
        )
        # A slice that got no further than robots.txt would get no further the next moment either.
        stuck = self._job.kind is CrawlKind.BACKFILL and not visited and self._visitor.pace.requests <= 1
        health.save_backfill(conn, self._portal, backfill, wanted=not backfill.finished and not stuck)
