"""The worker's process: APScheduler's jobs in their threads, and scoring in the main one, where Ctrl-C reaches it."""

import logging
import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from apscheduler.schedulers.background import BackgroundScheduler

from atgarsis.alerting import Alerting
from atgarsis.settings import Settings
from atgarsis.wiring import revive_database
from atgarsis.worker import crawls
from atgarsis.worker.chores import do_chores
from atgarsis.worker.schedule import Stopped
from atgarsis.worker.scoring import Scorer
from store import requests, runs
from store.database import Database, DatabaseDown
from store.errors import UserError
from store.locks import attempt_lock
from store.records import VILNIUS, Clock

log = logging.getLogger(__name__)

TICK = 2
"""Seconds between looks for work."""


class Worker:
    def __init__(self, settings: Settings, database: Database, clock: Clock) -> None:
        self._settings, self._database, self._clock = settings, database, clock
        self._name = f"{socket.gethostname()}:{os.getpid()}"
        self._stop = threading.Event()
        self._scorer = Scorer(settings, clock)
        self._crawls = crawls.Crawls(settings, database, clock, self._stop)
        self._idle = False
        self._complaints: dict[str, str] = {}

    def run(self) -> None:
        """Until `stop` or KeyboardInterrupt."""
        # A turn that comes while the last is still running is skipped, as it should be, with a warning.
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        scheduler = BackgroundScheduler(timezone=VILNIUS, job_defaults={"coalesce": True, "misfire_grace_time": None})
        for name, job, seconds in self._jobs():
            scheduler.add_job(self._survive, "interval", [name, job], seconds=seconds)
        scheduler.start()
        log.info("The worker is running. Tone: %s.", ", ".join(self._settings.tone_tool_names))
        try:
            while not self._stop.is_set():
                if not self._survive("scoring", self._score):
                    self._stop.wait(TICK)
        finally:
            self.stop()
            scheduler.shutdown()
            with suppress(DatabaseDown), self._database.connection() as conn:
                runs.sign_off(conn, self._name)

    def stop(self) -> None:
        self._stop.set()
        self._crawls.interrupt_backfill()

    def _jobs(self) -> list[tuple[str, Callable[[], object], int]]:
        return [
            ("heartbeat", self._beat, TICK),
            ("crawling", lambda: self._alone("crawling", self._crawls.take_turn), TICK),
            ("chores", lambda: self._alone("chores", self._chores), 30),
            *self._alert_jobs(),
        ]

    def _alert_jobs(self) -> list[tuple[str, Callable[[], object], int]]:
        if not (self._settings.mail_to or self._settings.webhook_url):
            return []
        alerting = Alerting(self._settings, self._database, self._clock, self._stop.is_set)
        return [("alerts", lambda: self._alone("alerts", alerting.take_turn), 10)]

    def _score(self) -> bool:
        with self._database.connection() as conn:
            self._idle = not self._scorer.step(conn)
        return not self._idle

    def _beat(self) -> None:
        trouble = " ".join(self._scorer.troubles.values())
        self._complain("tone", trouble)
        with self._database.connection() as conn:
            runs.beat(conn, runs.Heartbeat(self._name, self._clock(), trouble or None))
            if requests.waiting(conn, crawls.JOBS):
                self._crawls.interrupt_backfill()

    def _chores(self) -> None:
        do_chores(self._settings, self._database, self._clock, self._idle)

    def _alone(self, name: str, job: Callable[[], object]) -> None:
        """Of several workers, one at a time does this."""
        with self._database.connection() as conn, attempt_lock(conn, f"worker {name}") as ours:
            if ours:
                job()

    def _survive(self, name: str, job: Callable[[], object]) -> object:
        """No failure ends the worker: the job has another turn."""
        try:
            outcome = job()
        except Stopped:
            return None
        except DatabaseDown as error:
            self._complain(name, f"The database is not available: {error}")
            with suppress(UserError, OSError):
                revive_database(self._settings)
        except Exception as error:
            self._complain(name, str(error), unexpected=not isinstance(error, UserError))
        else:
            self._complain(name, "")
            return outcome
        self._stop.wait(TICK)
        return None

    def _complain(self, name: str, complaint: str, unexpected: bool = False) -> None:
        """Logs a fault when it begins, not at every turn."""
        if complaint and complaint != self._complaints.get(name):
            log.error("%s: %s", name.capitalize(), complaint, exc_info=unexpected)
        self._complaints[name] = complaint
