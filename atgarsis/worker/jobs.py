"""Doing one scheduled job, or one of the dashboard's requests, and recording how it ended."""

import logging
from collections.abc import Callable

from store.errors import Message, Text, UserError, message_of
from store.postgres.connection import Database, DatabaseDown
from store.records import Clock
from store.worker import requests, runs
from store.worker.requests import WorkRequest
from store.worker.runs import Job

log = logging.getLogger(__name__)


class Stopped(Exception):
    """The worker is shutting down, or has something more urgent. The run stays unfinished, and so is still due."""


def record(database: Database, job: Job, clock: Clock, work: Callable[[], object]) -> None:
    """Does the work as a recorded run. One that fails is finished too: it waits for its next turn."""
    with database.connection() as conn:
        run = runs.start(conn, job, clock())
    outcome, failed = outcome_of(job, work)
    with database.connection() as conn:
        runs.finish(conn, run, clock(), str(outcome) if failed else None)


def answer(database: Database, request: WorkRequest, clock: Clock, work: Callable[[WorkRequest], Message]) -> None:
    with database.connection() as conn:
        requests.start(conn, request.id, clock())
    outcome, failed = outcome_of(f"request {request.id}", lambda: work(request))
    with database.connection() as conn:
        requests.finish(conn, request.id, clock(), outcome, failed)


def outcome_of(name: str, work: Callable[[], object]) -> tuple[Text, bool]:
    """What the work returned, and whether it failed. Only a stop or a lost database leaves it to be done again."""
    try:
        outcome = work()
        return outcome if isinstance(outcome, Message) else "", False
    except (Stopped, DatabaseDown):
        raise
    except (UserError, OSError) as error:
        log.error("%s: %s", name.capitalize(), error)
        return message_of(error), True
    except Exception:
        # Left unfinished, it would be tried again every few seconds, ahead of everything else.
        log.exception("%s failed", name.capitalize())
        return Message("It failed unexpectedly. The worker's log has the details."), True
