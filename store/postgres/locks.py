"""Advisory locks. They hold across machines, and die with their connection."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum

from psycopg import errors

from store.errors import UserError
from store.postgres.connection import Connection, scalar

SAVE_WAIT = 10.0
"""The seconds for which a person's save waits for a lock."""


class WriteLock(StrEnum):
    """What a transaction is alone in changing. One that needs two takes them in this order, so none can deadlock."""

    ARTICLES = "articles"
    COMPANIES = "companies"
    COUNTS = "counts"
    """Counts, and what they are made from: mentions, corrections, tool versions and the state of tasks."""


@contextmanager
def write_lock(conn: Connection, lock: WriteLock, wait: float | None = None) -> Iterator[None]:
    """A transaction that holds the lock. Slow work belongs outside it, and a long job takes it once for each batch.

    With `wait`, it gives up after so many seconds.
    """
    try:
        with conn.transaction():
            if wait:
                conn.execute("SELECT set_config('lock_timeout', %s, true)", [f"{wait}s"])
            conn.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [f"writing {lock}"])
            yield
    except errors.LockNotAvailable:
        raise UserError("The database is busy with other work. Try again in a minute.") from None


def try_lock(conn: Connection, name: str) -> bool:
    """Takes a lock until `unlock` or the end of the connection, unless another connection has it."""
    return bool(scalar(conn, "SELECT pg_try_advisory_lock(hashtextextended(%s, 0))", [name]))


def unlock(conn: Connection, name: str) -> None:
    if not conn.closed:
        conn.execute("SELECT pg_advisory_unlock(hashtextextended(%s, 0))", [name])


@contextmanager
def lock_if_free(conn: Connection, name: str) -> Iterator[bool]:
    """Says whether the lock was free, and if so holds it for the block."""
    taken = try_lock(conn, name)
    try:
        yield taken
    finally:
        if taken:
            unlock(conn, name)
