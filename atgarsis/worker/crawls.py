"""The worker's crawls, one at a time and the most urgent first."""

import logging
import threading
import time
from collections.abc import Collection
from datetime import timedelta

from atgarsis.settings import Settings
from atgarsis.wiring.crawling import Crawling, CrawlReport, select_portals
from atgarsis.worker import jobs, schedule
from store.backoff import back_off
from store.crawling.crawls import CrawlKind
from store.crawling.failures import FailureCode
from store.errors import Message, UserError
from store.postgres.connection import Database
from store.records import Clock
from store.worker import requests, runs
from store.worker.requests import RequestKind, WorkRequest
from store.worker.runs import Job

log = logging.getLogger(__name__)

REQUEST_KINDS = (RequestKind.CRAWL, RequestKind.ADD_ARTICLE)
FIRST_RETRY, LONGEST_RETRY = timedelta(seconds=4), timedelta(hours=1)
BACKFILL_PAUSE = 300
"""Seconds."""


class Crawls:
    def __init__(self, settings: Settings, database: Database, clock: Clock, stop: threading.Event) -> None:
        self._settings, self._database, self._clock, self._stop = settings, database, clock, stop
        self._interrupted = threading.Event()
        self._backfill_from = self._retry_from = 0.0
        self._unfinished: set[str] = set()
        """Portals whose crawl crashed, as all do on a full disk, or met a dying crawl's lock. They are tried soon."""
        self._failed_retries = 0
        # A mistake in ATGARSIS_PORTALS is refused at the start.
        select_portals(settings)

    def run_due(self) -> None:
        self._interrupted.clear()
        if self._stop.is_set():
            return
        with self._database.connection() as conn:
            asked = requests.waiting(conn, REQUEST_KINDS)
            last_night, last_poll = (runs.last_finished(conn, job) for job in (Job.NIGHTLY, Job.POLL))
        now = self._clock()
        # The nightly crawl reads the feeds too.
        latest = max(filter(None, (last_night, last_poll)), key=lambda run: run.started_at.timestamp(), default=None)
        if asked:
            jobs.answer(self._database, asked[0], self._clock, self._do)
        elif schedule.nightly_is_due(last_night, self._settings.nightly_at, now):
            self._record(Job.NIGHTLY, CrawlKind.NIGHTLY)
        elif schedule.interval_is_over(latest, timedelta(minutes=self._settings.poll_minutes), now):
            self._record(Job.POLL, CrawlKind.POLL)
        elif self._unfinished and time.monotonic() >= self._retry_from:
            self._retry()
        elif time.monotonic() >= self._backfill_from:
            self._backfill()

    def interrupt(self) -> None:
        """Ends the scheduled crawl under way. It keeps what it has stored, and goes on later."""
        self._interrupted.set()

    def _record(self, job: Job, kind: CrawlKind) -> None:
        jobs.record(self._database, job, self._clock, lambda: self._crawl(kind, None, self._interrupted))

    def _do(self, request: WorkRequest) -> Message:
        if request.job is RequestKind.CRAWL:
            return self._crawl(CrawlKind.NIGHTLY, [request.argument] if request.argument else None, self._stop)
        try:
            return self._crawling(self._stop).add_article(request.argument)
        except UserError:
            if self._stop.is_set():
                raise jobs.Stopped from None
            raise

    def _backfill(self) -> None:
        report = self._crawling(self._interrupted).backfill()
        if not report.more:
            self._backfill_from = time.monotonic() + BACKFILL_PAUSE
        self._unfinished.update(_crashed(report))

    def _retry(self) -> None:
        names = sorted(self._unfinished)
        jobs.outcome_of("crawl", lambda: self._crawl(CrawlKind.NIGHTLY, names, self._interrupted))
        pause = back_off(self._failed_retries + 1, FIRST_RETRY, LONGEST_RETRY)
        self._retry_from = time.monotonic() + pause.total_seconds()
        self._failed_retries = self._failed_retries + 1 if self._unfinished else 0

    def _crawl(self, kind: CrawlKind, names: Collection[str] | None, stop: threading.Event) -> Message:
        """Raises UserError if a portal failed."""
        enabled = select_portals(self._settings)
        chosen = enabled.only(names) if names else enabled
        if names and not chosen.names:
            raise UserError("{names} is not among the portals that are crawled (ATGARSIS_PORTALS).", names=names)
        report = self._crawling(stop).crawl(kind, chosen)
        if stop.is_set():
            raise jobs.Stopped
        self._backfill_from = 0
        failures = report.failures
        if kind is CrawlKind.NIGHTLY:
            self._unfinished -= {each.portal for each in report.outcomes}
            self._unfinished.update(report.busy)
            failures |= dict.fromkeys(report.busy, FailureCode.BUSY.words)
        self._unfinished.update(_crashed(report))
        outcome = Message("New articles: {count}.", count=report.stored)
        if failures:
            failed = [Message("{portal}: {why}", portal=name, why=why) for name, why in failures.items()]
            raise UserError("{outcome} {failures: }", outcome=outcome, failures=failed)
        log.info("Crawled. %s", outcome)
        return outcome

    def _crawling(self, stop: threading.Event) -> Crawling:
        return Crawling(self._settings, self._database, self._clock, stop)


def _crashed(report: CrawlReport) -> list[str]:
    return [outcome.portal for outcome in report.outcomes if outcome.diagnosis.reason is FailureCode.CRASHED]
