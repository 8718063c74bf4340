"""The worker's process: APScheduler's jobs in their threads, and scoring in the main one, where Ctrl-C reaches it."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from apscheduler.schedulers.background import BackgroundScheduler

from atgarsis.settings import Settings
from atgarsis.wiring.alerts import Alerting
from atgarsis.wiring.database import revive_database
from atgarsis.worker import crawls
from atgarsis.worker.maintenance import Maintenance
from atgarsis.worker.requests import answer
from atgarsis.worker.schedule import Stopped
from atgarsis.worker.scoring import Scorer
from scoring.validation.team import score_coded
from store.errors import Message, Text, UserError, message_of
from store.postgres import maintenance
from store.postgres.connection import Database, DatabaseDown
from store.postgres.locks import attempt_lock
from store.postgres.server import NO_ROOM, PrivateServer
from store.records import Clock
from store.worker import requests, runs
from store.worker.requests import RequestKind, WorkRequest

log = logging.getLogger(__name__)

TICK = 2
"""Seconds between looks for work."""
STUCK_MINUTES = 30
"""Of one batch, the model's first download included."""


class Worker:
    def __init__(self, settings: Settings, database: Database, clock: Clock) -> None:
        self._settings, self._database, self._clock = settings, database, clock
        self._name = f"{socket.gethostname()}:{os.getpid()}"
        self._stop = threading.Event()
        self._scorer = Scorer(settings, clock)
        self._crawls = crawls.Crawls(settings, database, clock, self._stop)
        self._chores = Maintenance(settings, database, clock, self._stop)
        self._batch_began = time.monotonic()
        self._complaints: dict[str, Text] = {}

    def run(self) -> None:
        """Until `stop` or KeyboardInterrupt."""
        # A turn that comes while the last is still running is skipped, as it should be, with a warning.
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"coalesce": True, "misfire_grace_time": None})
        for name, job, seconds in self._jobs():
            scheduler.add_job(self._survive, "interval", [name, job], seconds=seconds, next_run_time=datetime.now(UTC))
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
        self._crawls.give_way()

    def _jobs(self) -> list[tuple[str, Callable[[], object], int]]:
        return [
            ("database", self._watch_database, TICK),
            ("heartbeat", self._beat, TICK),
            ("crawling", lambda: self._alone("crawling", self._crawls.take_turn), TICK),
            ("chores", lambda: self._alone("chores", self._chores.take_turn), 2 * TICK),
            *self._alert_jobs(),
        ]

    def _alert_jobs(self) -> list[tuple[str, Callable[[], object], int]]:
        if not (self._settings.mail_to or self._settings.webhook_url):
            return []
        alerting = Alerting(self._settings, self._database, self._clock, self._stop.is_set)
        return [("alerts", lambda: self._alone("alerts", alerting.take_turn), 5)]

    def _watch_database(self) -> None:
        revive_database(self._settings)
        if not self._settings.database_url and PrivateServer(self._settings.home).has_no_room():
            raise UserError("{reason}", reason=NO_ROOM)

    def _score(self) -> bool:
        self._batch_began = time.monotonic()
        self._alone("validating", self._answer_validation)
        with self._database.connection() as conn:
            return bool(self._scorer.step(conn))

    def _answer_validation(self) -> None:
        """In the scoring thread, since it uses the same models."""
        with self._database.connection() as conn:
            asked = requests.waiting(conn, [RequestKind.VALIDATE])
        if asked:
            answer(self._database, asked[0], self._clock, self._validate)

    def _validate(self, request: WorkRequest) -> Message:
        # If a coded text killed the process, another try would too, and nothing would be scored again.
        if request.started_at:
            raise UserError("The worker stopped before it had finished. Ask again to go on from there.")
        with self._database.connection() as conn:
            return score_coded(conn, self._scorer.tools)

    def _beat(self) -> None:
        troubles = self._scorer.troubles.values()
        tools = Message("{troubles: }", troubles=troubles) if troubles else ""
        self._complain("tone", tools)
        trouble = self._complaints.get("scoring")
        if time.monotonic() - self._batch_began > STUCK_MINUTES * 60:
            trouble = Message("One batch has taken over {minutes} minutes.", minutes=STUCK_MINUTES)
        with self._database.connection() as conn:
            runs.beat(conn, runs.Heartbeat(self._name, self._clock(), tools or trouble or None))
            maintenance.forget_silent_workers(conn, self._clock())
            if requests.waiting(conn, crawls.JOBS):
                self._crawls.give_way()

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
            self._complain(
                name, Message("The database is not available: {reason}", reason=" ".join(str(error).split()))
            )
        except Exception as error:
            expected = isinstance(error, UserError | OSError)
            complaint = message_of(error) if expected else Message("It failed: {error}", error=repr(error)[:300])
            self._complain(name, complaint, unexpected=not expected)
        else:
            self._complain(name, "")
            return outcome
        self._stop.wait(TICK)
        return None

    def _complain(self, name: str, complaint: Text, unexpected: bool = False) -> None:
        """Logs a fault when it begins, not at every turn."""
        if complaint and complaint != self._complaints.get(name):
            log.error("%s: %s", name.capitalize(), complaint, exc_info=unexpected)
        self._complaints[name] = complaint
