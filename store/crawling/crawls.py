"""The record of each crawl of each portal."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum

from psycopg.types.json import Jsonb

from store.crawling.failures import FailureCode
from store.errors import Text
from store.postgres.connection import Connection, scalar, select


class CrawlKind(StrEnum):
    POLL = "poll"
    NIGHTLY = "nightly"
    BACKFILL = "backfill"
    FULL = "full"
    """`atgarsis crawl`: everything, with no limit of time."""
    ARTICLE = "article"


@dataclass
class CrawlRun:
    """Its counts grow as the crawl goes on."""

    portal: str
    kind: CrawlKind
    started_at: datetime
    finished_at: datetime | None = None
    found: int = 0
    """Pages not listed before."""
    stored: int = 0
    revised: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    errors: int = 0
    fallback: int = 0
    """Articles whose body the portal's own selector missed."""
    failure: FailureCode | None = None
    detail: Text = ""
    id: int = 0


def begin(conn: Connection, portal: str, kind: CrawlKind, now: datetime) -> CrawlRun:
    query = "INSERT INTO crawls (portal, kind, started_at) VALUES (%s, %s, %s) RETURNING id"
    return CrawlRun(portal, kind, now, id=scalar(conn, query, [portal, kind, now]))


def save(conn: Connection, run: CrawlRun) -> None:
    values = vars(run) | {"skipped": Jsonb(dict(run.skipped)), "detail": str(run.detail)}
    changes = ", ".join(f"{name} = %({name})s" for name in values if name != "id")
    conn.execute(f"UPDATE crawls SET {changes} WHERE id = %(id)s", values)


def close_abandoned(conn: Connection, portal: str, now: datetime) -> None:
    """For the holder of the portal's lock, to whom any run still open is one that was killed."""
    query = "UPDATE crawls SET finished_at = %s, failure = %s WHERE portal = %s AND finished_at IS NULL"
    conn.execute(query, [now, FailureCode.INTERRUPTED, portal])


def recent_runs(conn: Connection, portal: str, limit: int = 50) -> list[CrawlRun]:
    """Newest first."""
    return _runs(conn, "portal = %s ORDER BY id DESC LIMIT %s", portal, limit)


def latest_runs(conn: Connection) -> dict[str, CrawlRun]:
    """Of each portal that has been crawled."""
    latest = "id = ANY(ARRAY(SELECT (SELECT max(id) FROM crawls WHERE portal = name) FROM portals))"
    return {run.portal: run for run in _runs(conn, latest)}


def _runs(conn: Connection, condition: str, *params: object) -> list[CrawlRun]:
    source = f"crawls WHERE {condition}"
    return select(conn, CrawlRun, source, params, kind=CrawlKind, skipped=Counter, failure=FailureCode)


def last_round(conn: Connection, portal: str) -> datetime | None:
    """When the latest pass over all of the portal's sitemaps began."""
    query = "SELECT started_at FROM crawls WHERE portal = %s AND kind IN ('nightly', 'full') ORDER BY id DESC LIMIT 1"
    began: datetime | None = scalar(conn, query, [portal])
    return began


def daily_yield(conn: Connection, portal: str, since: datetime) -> dict[date, int]:
    """Fresh articles stored on each day on which the worker crawled."""
    query = """SELECT started_at::date, sum(stored)::int FROM crawls
               WHERE portal = %s AND started_at >= %s AND kind IN ('poll', 'nightly') GROUP BY 1"""
    return dict(conn.execute(query, [portal, since]).fetchall())


def forget_before(conn: Connection, moment: datetime) -> None:
    conn.execute("DELETE FROM crawls WHERE started_at < %s", [moment])
