"""The worker's crawls, one at a time and the most urgent first."""

import logging
import threading
from collections.abc import Callable
from datetime import timedelta

from atgarsis.crawling import Crawling, Report
from atgarsis.settings import Settings
from atgarsis.worker import schedule
from atgarsis.worker.answering import answer
from store import requests, runs
from store.database import Database
from store.errors import UserError
from store.records import Clock
from store.requests import Job, Request

log = logging.getLogger(__name__)

JOBS = (Job.CRAWL, Job.ADD_ARTICLE)
BACKFILL_REST = timedelta(minutes=5)


class Crawls:
    def __init__(self, settings: Settings, database: Database, clock: Clock, stop: threading.Event) -> None:
        self._settings, self._database, self._clock, self._stop = settings, database, clock, stop
        self._crawling = Crawling(settings, database, clock, stop)
        self._give_way = threading.Event()
        self._backfill = Crawling(settings, database, clock, self._give_way)
        self._backfill_from = clock()

    def take_turn(self) -> None:
        with self._database.connection() as conn:
            asked = requests.waiting(conn, JOBS)
            last_night, last_poll = (runs.last_finished(conn, job) for job in (schedule.NIGHTLY, schedule.POLL))
        now = self._clock()
        # The nightly crawl reads the feeds too.
        latest = max(filter(None, (last_night, last_poll)), key=lambda run: run.started_at, default=None)
        if asked:
            answer(self._database, asked[0], self._clock, self._do)
        elif schedule.nightly_is_due(last_night, self._settings.nightly_at, now):
            self._record(schedule.NIGHTLY, self._crawling.nightly)
        elif schedule.interval_is_over(latest, timedelta(minutes=self._settings.poll_minutes), now):
            self._record(schedule.POLL, self._crawling.poll)
        elif now >= self._backfill_from:
            self._give_way.clear()
            if not self._stop.is_set() and not self._backfill.backfill().more:
                self._backfill_from = self._clock() + BACKFILL_REST

    def interrupt_backfill(self) -> None:
        self._give_way.set()

    def _record(self, job: str, crawl: Callable[[], Report]) -> None:
        schedule.record(self._database, job, self._clock, lambda: self._crawl(crawl))

    def _do(self, request: Request) -> str:
        if request.job is Job.ADD_ARTICLE:
            return self._crawling.add_article(request.argument)
        return self._crawl(self._crawling.nightly)

    def _crawl(self, crawl: Callable[[], Report]) -> str:
        self._crawling.mirror_portals()
        report = crawl()
        if self._stop.is_set():
            raise schedule.Stopped
        self._backfill_from = self._clock()
        outcome = " ".join(
            [f"New articles: {report.stored}.", *(f"{name}: {why}" for name, why in report.failures.items())]
        )
        log.info("Crawled. %s", outcome)
        if report.failures:
            raise UserError(outcome)
        return outcome
