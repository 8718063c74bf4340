"""Fetched pages, kept compressed for a while so that they can be extracted again."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from store.postgres.connection import Connection, copy_rows, scalar

_TYPES = {"portal": "text", "key": "text", "url": "text", "fetched_at": "timestamptz", "html": "bytea"}


@dataclass(frozen=True, slots=True)
class RawPage:
    key: str
    url: str
    """After redirects."""
    fetched_at: datetime
    packed: bytes


@dataclass(frozen=True, slots=True)
class Retention:
    days: int
    gigabytes: float


def keep(conn: Connection, portal: str, pages: Sequence[RawPage]) -> None:
    conn.execute("DELETE FROM raw_pages WHERE portal = %s AND key = ANY(%s)", [portal, [page.key for page in pages]])
    copy_rows(conn, "raw_pages", _TYPES, ((portal, page.key, page.url, page.fetched_at, page.packed) for page in pages))


def after(conn: Connection, portal: str, key: str, limit: int) -> list[RawPage]:
    query = "SELECT key, url, fetched_at, html FROM raw_pages WHERE portal = %s AND key > %s ORDER BY key LIMIT %s"
    return [RawPage(*row) for row in conn.execute(query, [portal, key, limit], binary=True)]


def count(conn: Connection, portal: str) -> int:
    return int(scalar(conn, "SELECT count(*) FROM raw_pages WHERE portal = %s", [portal]))


def prune(conn: Connection, retention: Retention, now: datetime) -> None:
    """Drops the pages that are too old, and the oldest of those that take too much room."""
    conn.execute(
        """DELETE FROM raw_pages WHERE ctid = ANY(ARRAY(
               SELECT ctid FROM (SELECT ctid, fetched_at, sum(length(html)) OVER (ORDER BY fetched_at DESC) AS taken
                                 FROM raw_pages) AS pages
               WHERE fetched_at < %s OR taken > %s))""",
        [now - timedelta(days=retention.days), retention.gigabytes * 1e9],
    )
