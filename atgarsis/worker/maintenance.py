"""What follows the nightly crawl."""

import threading
from collections.abc import Callable
from datetime import datetime, timedelta

from atgarsis.operations import backups
from atgarsis.operations.nightly_exports import write_exports
from atgarsis.settings import Settings
from atgarsis.worker import jobs, schedule
from scoring.pipeline.attempts import retry_set_aside
from scoring.pipeline.tools import retire_other_tools
from store.crawling import crawls, raw_pages, sources
from store.crawling.raw_pages import Retention
from store.postgres.connection import Connection, Database
from store.records import Clock
from store.scoring import backlog
from store.worker import runs
from store.worker.runs import Job

LONGEST_WAIT_FOR_SCORING = timedelta(hours=2)
"""The tables wait for the night's articles to be scored, but a backfill can take days."""
RETRY_AFTER = timedelta(hours=1)
RUNS_KEPT = timedelta(days=180)


class Maintenance:
    def __init__(self, settings: Settings, database: Database, clock: Clock, stop: threading.Event) -> None:
        self._settings, self._database, self._clock, self._stop = settings, database, clock, stop
        self._work: dict[Job, Callable[[], object]] = {Job.PRUNE: self._prune, Job.RETRY: self._retry}
        if backups.are_nightly(settings):
            self._work[Job.BACKUP] = self._back_up
        # The demonstration would overwrite real tables with invented ones.
        if (folder := settings.export_folder) and not settings.demo:
            self._work[Job.EXPORT] = lambda: write_exports(settings, folder, database, clock)

    def run_due(self) -> None:
        for job, work in self._work.items():
            with self._database.connection() as conn:
                due = self._is_due(conn, job)
            if due and not self._stop.is_set():
                jobs.record(self._database, job, self._clock, work)

    def _is_due(self, conn: Connection, job: Job) -> bool:
        night, last, now = runs.last_finished(conn, Job.NIGHTLY), runs.last_finished(conn, job), self._clock()
        if not night or not night.finished_at:
            return False
        if last and last.started_at.timestamp() >= night.finished_at.timestamp():
            return bool(last.error) and schedule.interval_is_over(last, RETRY_AFTER, now)
        if job != Job.EXPORT or schedule.interval_is_over(night, LONGEST_WAIT_FOR_SCORING, now):
            return True
        return not backlog.backlog(conn, self._settings.tone_tool_names[0])

    def _prune(self) -> None:
        with self._database.connection() as conn:
            prune(conn, self._settings, self._clock())

    def _retry(self) -> None:
        with self._database.connection() as conn:
            # A command that was run once with another tool has left that tool in use.
            retire_other_tools(conn, self._settings.tone_tool_names)
            retry_set_aside(conn)

    def _back_up(self) -> None:
        def raise_if_stopped() -> None:
            if self._stop.is_set():
                raise jobs.Stopped

        backups.back_up_nightly(self._settings, self._database.url, self._clock(), raise_if_stopped)


def prune(conn: Connection, settings: Settings, now: datetime) -> None:
    """Raw pages, old records of runs and crawls, and sources that nothing leads to any more."""
    for table in (runs, crawls, sources):
        table.forget_before(conn, now - RUNS_KEPT)
    raw_pages.prune(conn, Retention(settings.raw_page_days, settings.raw_page_gigabytes), now)
