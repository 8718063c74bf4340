"""What is due. It follows from the recorded runs, so downtime, sleep and a change of worker need no special case."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta

from apscheduler.triggers.cron import CronTrigger

from store.errors import Message, Text, UserError, message_of
from store.postgres.connection import Database, DatabaseDown
from store.records import VILNIUS, Clock, day_of
from store.worker import runs
from store.worker.runs import Job, JobRun

log = logging.getLogger(__name__)


class Stopped(Exception):
    """The worker is shutting down, or has something more urgent. The run stays unfinished, and so is still due."""


def nightly_is_due(last: JobRun | None, at: time, now: datetime) -> bool:
    """Once however many nights were missed, and once a day even when the clocks repeat or skip the hour."""
    if last is None:
        return True
    started = last.started_at.astimezone(VILNIUS)
    tonight_is_done = started.time() >= at
    midnight = datetime.combine(day_of(started) + timedelta(days=tonight_is_done), time(), VILNIUS)
    due: datetime = CronTrigger(hour=at.hour, minute=at.minute, timezone=VILNIUS).get_next_fire_time(None, midnight)
    return now.astimezone(UTC) >= due.astimezone(UTC)


def interval_is_over(last: JobRun | None, interval: timedelta, now: datetime) -> bool:
    return last is None or now.astimezone(UTC) - last.started_at.astimezone(UTC) >= interval


def record(database: Database, job: Job, clock: Clock, work: Callable[[], object]) -> None:
    """Does the work as a recorded run. One that fails is finished too: it waits for its next turn."""
    with database.connection() as conn:
        run = runs.start(conn, job, clock())
    outcome, failed = attempt(job, work)
    with database.connection() as conn:
        runs.finish(conn, run, clock(), str(outcome) if failed else None)


def attempt(name: str, work: Callable[[], object]) -> tuple[Text, bool]:
    """What the work outcome, and whether it failed. Only a stop or a lost database leaves it to be done again."""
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
