"""The portals as their definitions last named them, and what a portal has asked of the crawler."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

from store.postgres.connection import Connection, scalar


@dataclass(frozen=True, slots=True)
class RateLimitState:
    """Seconds. They are kept by the database's clock, so they hold from one machine to another."""

    delay: float = 0
    since_request: float = float("inf")
    pause: float = 0
    """What is left of a Retry-After."""


@dataclass(frozen=True, slots=True)
class RobotsFile:
    text: str
    read_at: datetime


def replace_all(conn: Connection, homes: Mapping[str, str], enabled: Collection[str]) -> None:
    with conn.transaction():
        conn.execute("LOCK portals IN EXCLUSIVE MODE")
        conn.execute("DELETE FROM portals")
        rows = [(name, home, name in enabled) for name, home in homes.items()]
        conn.cursor().executemany("INSERT INTO portals (name, home, enabled) VALUES (%s, %s, %s)", rows)


def lock_name(portal: str) -> str:
    return f"crawling {portal}"


def take_rate_limit(conn: Connection, portal: str) -> RateLimitState:
    """Until `save_rate_limit` says otherwise, the next crawl must assume that a request was made just now."""
    conn.execute(
        "INSERT INTO crawl_states (portal, last_request_at) VALUES (%s, 'epoch') ON CONFLICT DO NOTHING", [portal]
    )
    state = read_rate_limit(conn, portal)
    conn.execute("UPDATE crawl_states SET last_request_at = NULL WHERE portal = %s", [portal])
    return state


def read_rate_limit(conn: Connection, portal: str) -> RateLimitState:
    row = conn.execute(
        """SELECT delay, greatest(0, date_part('epoch', clock_timestamp() - last_request_at)),
                  greatest(0, date_part('epoch', paused_until - clock_timestamp()))
           FROM crawl_states WHERE portal = %s""",
        [portal],
    ).fetchone()
    return RateLimitState(*row or ())


def has_been_crawled(conn: Connection) -> bool:
    """False also for a database that has no tables yet."""
    return bool(scalar(conn, "SELECT to_regclass('crawl_states')") and scalar(conn, "SELECT count(*) FROM portals"))


def save_rate_limit(conn: Connection, portal: str, state: RateLimitState, last: bool) -> None:
    conn.execute(
        """UPDATE crawl_states SET delay = %s, paused_until = clock_timestamp() + make_interval(secs => %s),
                  last_request_at = CASE WHEN %s THEN clock_timestamp() - make_interval(secs => %s) END
           WHERE portal = %s""",
        [state.delay, state.pause, last, state.since_request, portal],
    )


def robots_files(conn: Connection, portal: str) -> dict[str, RobotsFile]:
    rows = conn.execute("SELECT origin, text, read_at FROM robots_files WHERE portal = %s", [portal])
    return {origin: RobotsFile(text, read_at) for origin, text, read_at in rows}


def save_robots_file(conn: Connection, portal: str, origin: str, file: RobotsFile) -> bool:
    """Says whether it has changed."""
    before = scalar(conn, "SELECT text FROM robots_files WHERE portal = %s AND origin = %s", [portal, origin])
    conn.execute(
        """INSERT INTO robots_files VALUES (%s, %s, %s, %s)
           ON CONFLICT (portal, origin) DO UPDATE SET text = excluded.text, read_at = excluded.read_at""",
        [portal, origin, file.text, file.read_at],
    )
    return before not in (None, file.text)
