"""Heavy work that the dashboard asks the worker for."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from psycopg.types.json import Jsonb

from store.errors import Text, UserError, from_json, to_json
from store.postgres.connection import Connection, select

MOST_WAITING = 100
LONGEST_ARGUMENT = 2000


class RequestKind(StrEnum):
    CRAWL = "crawl"
    """The argument is a portal's name, or empty for all."""
    ADD_ARTICLE = "add_article"
    """The argument is its address."""
    VALIDATE = "validate"
    """Runs the tools over what the team has coded."""


@dataclass(frozen=True, slots=True)
class WorkRequest:
    id: int
    job: RequestKind
    argument: str
    asked_by: str
    asked_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    outcome: Text | None
    failed: bool


def ask(conn: Connection, job: RequestKind, argument: str, who: str, now: datetime) -> None:
    """Asking again for what is already waiting changes nothing."""
    if len(argument.encode()) > LONGEST_ARGUMENT:
        raise UserError("That is longer than {limit} characters.", limit=LONGEST_ARGUMENT)
    if len(waiting(conn, list(RequestKind))) >= MOST_WAITING:
        raise UserError(
            "{limit} requests are already waiting for the worker. Try again when they are done.", limit=MOST_WAITING
        )
    conn.execute(
        "INSERT INTO requests (job, argument, asked_by, asked_at) VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING",
        [job, argument, who, now],
    )


def waiting(conn: Connection, jobs: Collection[RequestKind]) -> list[WorkRequest]:
    """Oldest first, those that a killed worker had started included."""
    return _select(conn, "finished_at IS NULL AND job = ANY(%s) ORDER BY id", list(jobs))


def recent(conn: Connection, jobs: Collection[RequestKind], limit: int = 10) -> list[WorkRequest]:
    return _select(conn, "job = ANY(%s) ORDER BY id DESC LIMIT %s", list(jobs), limit)


def _select(conn: Connection, clause: str, *params: object) -> list[WorkRequest]:
    return select(conn, WorkRequest, f"requests WHERE {clause}", params, job=RequestKind, outcome=from_json)


def start(conn: Connection, request: int, now: datetime) -> None:
    conn.execute("UPDATE requests SET started_at = %s WHERE id = %s", [now, request])


def finish(conn: Connection, request: int, now: datetime, outcome: Text, failed: bool) -> None:
    query = "UPDATE requests SET finished_at = %s, outcome = %s, failed = %s WHERE id = %s"
    conn.execute(query, [now, Jsonb(to_json(outcome)), failed, request])
