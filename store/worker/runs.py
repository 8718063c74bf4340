"""What the workers have done, and whether they are alive."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from psycopg.types.json import Jsonb

from store.errors import Text, from_json, to_json
from store.postgres.connection import Connection, scalar, select


class Job(StrEnum):
    POLL = "poll"
    NIGHTLY = "nightly"
    PRUNE = "prune"
    RETRY = "retry"
    BACKUP = "backup"
    EXPORT = "export"


MAINTENANCE_JOBS = (Job.PRUNE, Job.RETRY, Job.BACKUP, Job.EXPORT)
"""They follow the nightly crawl."""


@dataclass(frozen=True, slots=True)
class JobRun:
    started_at: datetime
    finished_at: datetime | None
    error: str | None


@dataclass(frozen=True, slots=True)
class Heartbeat:
    name: str
    seen_at: datetime
    error: Text | None
    """Why it cannot score."""


def start(conn: Connection, job: Job, now: datetime) -> int:
    return int(scalar(conn, "INSERT INTO runs (job, started_at) VALUES (%s, %s) RETURNING id", [job, now]))


def finish(conn: Connection, run: int, now: datetime, error: str | None = None) -> None:
    conn.execute("UPDATE runs SET finished_at = %s, error = %s WHERE id = %s", [now, error, run])


def last_finished(conn: Connection, job: Job) -> JobRun | None:
    """A run that was killed or stopped halfway never finished."""
    source = "runs WHERE job = %s AND finished_at IS NOT NULL ORDER BY started_at DESC LIMIT 1"
    return next(iter(select(conn, JobRun, source, [job])), None)


def forget_before(conn: Connection, moment: datetime) -> None:
    conn.execute("DELETE FROM runs WHERE started_at < %s", [moment])


def beat(conn: Connection, heartbeat: Heartbeat) -> None:
    conn.execute(
        """INSERT INTO workers VALUES (%s, %s, %s)
           ON CONFLICT (name) DO UPDATE SET seen_at = excluded.seen_at, error = excluded.error""",
        [heartbeat.name, heartbeat.seen_at, Jsonb(to_json(heartbeat.error)) if heartbeat.error else None],
    )


def remove_heartbeat(conn: Connection, name: str) -> None:
    conn.execute("DELETE FROM workers WHERE name = %s", [name])


def live_workers(conn: Connection, now: datetime) -> list[Heartbeat]:
    """A worker reports every few seconds."""
    source = "workers WHERE seen_at > %s - interval '1 minute' ORDER BY name"
    return select(conn, Heartbeat, source, [now], error=from_json)


def last_heartbeat(conn: Connection) -> datetime | None:
    """A worker that is stopped properly takes its heartbeat with it."""
    seen: datetime | None = scalar(conn, "SELECT max(seen_at) FROM workers")
    return seen


def forget_silent_workers(conn: Connection, now: datetime) -> None:
    conn.execute("DELETE FROM workers WHERE seen_at < %s - interval '1 minute'", [now])
