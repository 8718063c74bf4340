"""Advisory locks. They hold across machines, and die with their connection."""

from collections.abc import Iterator
from contextlib import contextmanager

from store.postgres.connection import Connection, scalar


@contextmanager
def write_lock(conn: Connection) -> Iterator[None]:
    """A transaction that is alone in changing articles, companies and what is derived from them.

    Slow work (fetching, matching, the model) happens outside it, so one lock costs little and rules out deadlocks.
    """
    with conn.transaction():
        conn.execute("SELECT pg_advisory_xact_lock(hashtextextended('writing', 0))")
        yield


def try_lock(conn: Connection, name: str) -> bool:
    """Takes a lock until `unlock` or the end of the connection, unless another connection has it."""
    return bool(scalar(conn, "SELECT pg_try_advisory_lock(hashtextextended(%s, 0))", [name]))


def unlock(conn: Connection, name: str) -> None:
    if not conn.closed:
        conn.execute("SELECT pg_advisory_unlock(hashtextextended(%s, 0))", [name])


@contextmanager
def attempt_lock(conn: Connection, name: str) -> Iterator[bool]:
    """Says whether the lock was free, and if so holds it for the block."""
    taken = try_lock(conn, name)
    try:
        yield taken
    finally:
        if taken:
            unlock(conn, name)
