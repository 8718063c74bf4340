"""What is due. It follows from the recorded runs, so downtime, sleep and a change of worker need no special case."""

from datetime import UTC, datetime, time, timedelta

from apscheduler.triggers.cron import CronTrigger

from store.records import VILNIUS, day_of
from store.worker.runs import JobRun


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
