"""The worker's process: APScheduler's jobs in their threads, and scoring in the main one, where Ctrl-C reaches it."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from apscheduler.schedulers.background import BackgroundScheduler

from atgarsis.settings import Settings
from atgarsis.wiring.alerts import Alerting
from atgarsis.wiring.database import restart_private_server, unavailable
from atgarsis.worker import crawls
from atgarsis.worker.jobs import Stopped, answer
from atgarsis.worker.maintenance import Maintenance
from atgarsis.worker.scoring import Scorer
from scoring.validation.team import score_coded
from store.errors import Message, Text, UserError, message_of
from store.postgres.connection import Database, DatabaseDown
from store.postgres.locks import lock_if_free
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
        self._maintenance = Maintenance(settings, database, clock, self._stop)
        self._batch_began = time.monotonic()
        self._errors: dict[str, Text] = {}

    def run(self) -> None:
        """Until KeyboardInterrupt."""
        # A run that comes while the last is still running is skipped, as it should be, with a warning.
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"coalesce": True, "misfire_grace_time": None})
        for name, job, seconds in self._jobs():
            scheduler.add_job(
                self._run_logging_errors, "interval", [name, job], seconds=seconds, next_run_time=datetime.now(UTC)
            )
        scheduler.start()
        log.info("The worker is running. Tone: %s.", ", ".join(self._settings.tone_tool_names))
        try:
            while True:
                if not self._run_logging_errors("scoring", self._score):
                    self._stop.wait(TICK)
        finally:
            self._stop.set()
            self._crawls.interrupt()
            scheduler.shutdown()
            with suppress(DatabaseDown), self._database.connection() as conn:
                runs.remove_heartbeat(conn, self._name)

    def _jobs(self) -> Iterator[tuple[str, Callable[[], object], int]]:
        """Each with its name, and the seconds between its runs."""
        yield "database", self._watch_database, TICK
        yield "heartbeat", self._send_heartbeat, TICK
        yield "crawling", partial(self._run_exclusively, "crawling", self._crawls.run_due), TICK
        yield "maintenance", partial(self._run_exclusively, "maintenance", self._maintenance.run_due), 2 * TICK
        if self._settings.mail_to or self._settings.webhook_url:
            alerting = Alerting(self._settings, self._database, self._clock, self._stop.is_set)
            yield "alerts", partial(self._run_exclusively, "alerts", alerting.run_due), 5

    def _watch_database(self) -> None:
        restart_private_server(self._settings)
        if not self._settings.database_url and PrivateServer(self._settings.home).has_no_room():
            raise UserError("{reason}", reason=NO_ROOM)

    def _score(self) -> bool:
        self._batch_began = time.monotonic()
        self._run_exclusively("validating", self._answer_validation)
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

    def _send_heartbeat(self) -> None:
        tool_errors = self._scorer.errors.values()
        tools = Message("{errors: }", errors=tool_errors) if tool_errors else ""
        self._log_new_error("tone", tools)
        error = self._errors.get("scoring")
        if time.monotonic() - self._batch_began > STUCK_MINUTES * 60:
            error = Message("One batch has taken over {minutes} minutes.", minutes=STUCK_MINUTES)
        with self._database.connection() as conn:
            runs.beat(conn, runs.Heartbeat(self._name, self._clock(), tools or error or None))
            runs.forget_silent_workers(conn, self._clock())
            if requests.waiting(conn, crawls.REQUEST_KINDS):
                self._crawls.interrupt()

    def _run_exclusively(self, name: str, job: Callable[[], object]) -> None:
        """Of several workers, one at a time does this."""
        with self._database.connection() as conn, lock_if_free(conn, f"worker {name}") as ours:
            if ours:
                job()

    def _run_logging_errors(self, name: str, job: Callable[[], object]) -> object:
        """No failure ends the worker: the job runs again."""
        try:
            outcome = job()
        except Stopped:
            return None
        except DatabaseDown as error:
            self._log_new_error(name, unavailable(error).message)
        except Exception as error:
            expected = isinstance(error, UserError | OSError)
            message = message_of(error) if expected else Message("It failed: {error}", error=repr(error)[:300])
            self._log_new_error(name, message, unexpected=not expected)
        else:
            self._log_new_error(name, "")
            return outcome
        self._stop.wait(TICK)
        return None

    def _log_new_error(self, name: str, message: Text, unexpected: bool = False) -> None:
        """Logs a fault when it begins, not at every run."""
        if message and message != self._errors.get(name):
            log.error("%s: %s", name.capitalize(), message, exc_info=unexpected)
        self._errors[name] = message
