"""The pages that sources have listed, in the order in which they are fetched."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum, StrEnum
from typing import Any

from store.crawling.failures import FailureCode
from store.postgres.connection import Connection, column, scalar, select

UNTRIED = "state = 'waiting' AND due_at IS NULL"
TOO_OLD = "too_old"
"""The reason of a page that was fetched and proved older than the window. Under --since, it waits for a longer one."""
_NUMBER = re.compile(r"(\d{1,18})\D*$")


class Priority(IntEnum):
    FEED = 0
    """Fetched even if it is older than the window."""
    RECENT = 1
    BUSINESS = 2
    ARCHIVE = 3
    UNLIKELY = 4
    """The address does not look like an article's."""


FRESH = (Priority.FEED, Priority.RECENT)


class PageState(StrEnum):
    WAITING = "waiting"
    STORED = "stored"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class FrontierPage:
    key: str
    url: str
    priority: Priority
    dated: datetime | None = None
    """When it was published, or until it is fetched the latest that this can be."""
    listed_at: datetime | None = None
    """The publication time that its source gave."""
    state: PageState = PageState.WAITING
    reason: str | None = None
    attempts: int = 0
    due_at: datetime | None = None
    """When to fetch it again."""


def add(conn: Connection, portal: str, pages: Sequence[FrontierPage]) -> int:
    """Queues the pages that are neither known nor stored, and counts them. Known ones gain what the listing adds."""
    pages = list({page.key: page for page in reversed(pages)}.values())
    given = """unnest(%(key)b::text[], %(url)b::text[], %(priority)b::int2[], %(dated)b::timestamptz[],
                      %(listed_at)b::timestamptz[], %(number)b::int8[])
               AS given (key, url, priority, dated, listed_at, number)"""
    numbers = [int(match[1]) if (match := _NUMBER.search(page.key[-40:])) else 0 for page in pages]
    added: int = scalar(
        conn,
        f"""WITH listed AS MATERIALIZED (
                SELECT given.*, (SELECT ctid FROM frontier WHERE key = given.key AND portal = %(portal)s) AS known
                FROM {given}
            ), requeued AS (
                UPDATE frontier AS old
                SET state = 'waiting', due_at = NULL, attempts = 0, url = new.url,
                    priority = least(old.priority, new.priority), listed_at = coalesce(new.listed_at, old.listed_at)
                FROM listed AS new
                WHERE old.ctid = new.known AND old.state <> 'stored' AND (
                    old.state = 'waiting' AND old.due_at IS NULL AND new.priority = 0 AND old.priority > 0
                    OR old.reason = 'no_date' AND old.listed_at IS NULL AND new.listed_at IS NOT NULL)
            ), moved AS (
                -- Two listings may spell a dead address in two ways, so only the first few spellings are tried.
                UPDATE frontier AS old SET url = new.url, due_at = 'epoch'
                FROM listed AS new
                WHERE old.ctid = new.known AND old.state <> 'stored' AND old.url <> new.url AND old.attempts < 3
                  AND old.reason IN ('gone', 'soft_404', 'redirect_loop', 'unreachable', 'off_portal')
            ), added AS (
                INSERT INTO frontier (portal, key, url, priority, listed_at, number, dated, state)
                SELECT %(portal)s, key, url, priority, listed_at, number, coalesce(published, dated),
                       CASE WHEN published IS NULL THEN 'waiting' ELSE 'stored' END
                FROM listed LEFT JOIN LATERAL (SELECT published FROM articles WHERE key = listed.key LIMIT 1) a ON true
                WHERE known IS NULL
                RETURNING state
            )
            SELECT count(*) FROM added WHERE state = 'waiting'""",
        _arrays(pages, "key", "url", "priority", "dated", "listed_at") | {"number": numbers, "portal": portal},
    )
    return added


def save(conn: Connection, portal: str, pages: Sequence[FrontierPage]) -> None:
    conn.execute(
        """UPDATE frontier
           SET (priority, dated, state, reason, attempts, due_at) =
               (given.priority, given.dated, given.state, given.reason, given.attempts, given.due_at)
           FROM unnest(%(key)s::text[], %(priority)s::int2[], %(dated)s::timestamptz[], %(state)s::text[],
                       %(reason)s::text[], %(attempts)s::int2[], %(due_at)s::timestamptz[])
                AS given (key, priority, dated, state, reason, attempts, due_at)
           WHERE frontier.key = given.key AND frontier.key = ANY(%(key)s::text[]) AND portal = %(portal)s""",
        _arrays(pages, "key", "priority", "dated", "state", "reason", "attempts", "due_at") | {"portal": portal},
    )


def _arrays(pages: Sequence[FrontierPage], *names: str) -> dict[str, Any]:
    return {name: [getattr(page, name) for page in pages] for name in names}


def _select(conn: Connection, condition: str, params: Sequence[Any]) -> list[FrontierPage]:
    source = f"frontier WHERE portal = %s AND {condition}"
    return select(conn, FrontierPage, source, params, priority=Priority, state=PageState)


def by_keys(conn: Connection, portal: str, keys: Collection[str]) -> list[FrontierPage]:
    return _select(conn, "key = ANY(%s)", [portal, list(keys)])


def untried(
    conn: Connection, portal: str, priorities: Sequence[Priority], since: datetime, floor: datetime | None, limit: int
) -> list[FrontierPage]:
    """The next pages of the first priority that has any: newest first, then those with no date, highest id first."""
    order = "ORDER BY dated DESC NULLS LAST, number DESC LIMIT %s"
    for priority in priorities:
        earliest = (floor or "-infinity") if priority is Priority.FEED else since
        where = f"{UNTRIED} AND priority = %s AND dated"
        pages = _select(conn, f"{where} >= %s {order}", [portal, priority, earliest, limit])
        if pages := pages or _select(conn, f"{where} IS NULL {order}", [portal, priority, limit]):
            return pages
    return []


def due_again(conn: Connection, portal: str, now: datetime, limit: int) -> list[FrontierPage]:
    """Pages that have failed for months come last, or they would use up the failures that a crawl allows."""
    return _select(conn, "due_at <= %s ORDER BY attempts, due_at LIMIT %s", [portal, now, limit])


def stored_before(
    conn: Connection, portal: str, published: Collection[datetime], moment: datetime
) -> list[tuple[str, datetime]]:
    """The keys and times of the articles published at any of these times."""
    query = """SELECT key, published FROM articles
               WHERE published = ANY(%s::timestamptz[]) AND portal = %s AND stored_at < %s"""
    return conn.execute(query, [list(published), portal, moment]).fetchall()


def make_retries_due(conn: Connection, portal: str, now: datetime) -> None:
    conn.execute(
        "UPDATE frontier SET due_at = %s WHERE portal = %s AND state = 'waiting' AND due_at > %s", [now, portal, now]
    )


def reopen_forbidden(conn: Connection, portal: str) -> None:
    conn.execute(
        "UPDATE frontier SET state = 'waiting' WHERE portal = %s AND state = 'skipped' AND reason = %s",
        [portal, FailureCode.ROBOTS_FORBIDS],
    )


def date_by_ids(conn: Connection, portal: str, since: datetime, sample: int = 200) -> None:
    """Ends the backfill of an archive with no dates, which would otherwise go through decades.

    Ids grow with time. Once many pages in a row were too old, and no lower id was recent, the lower ones are old too.
    """
    conn.execute(
        f"""WITH numbered AS NOT MATERIALIZED (SELECT * FROM frontier WHERE portal = %(portal)s AND number >= 100000),
            lowest AS (SELECT number, dated FROM numbered WHERE reason = %(reason)s ORDER BY number LIMIT %(sample)s),
            edge AS (
                SELECT min(number) AS id, max(dated) AS latest FROM lowest
                HAVING count(*) = %(sample)s AND max(dated) < %(since)s AND max(number) < coalesce(
                    (SELECT min(number) FROM numbered WHERE state = 'stored' AND dated >= %(since)s), 0)
            )
            UPDATE frontier SET dated = latest FROM edge
            WHERE portal = %(portal)s AND {UNTRIED} AND dated IS NULL AND number BETWEEN 100000 AND id""",
        {"portal": portal, "since": since, "sample": sample, "reason": TOO_OLD},
    )


def refresh_statistics(conn: Connection) -> None:
    """After a large sitemap, the planner would otherwise sort the whole table for each batch."""
    conn.execute("ANALYZE (SKIP_LOCKED) frontier (portal, state, priority, dated, due_at)")


def count_untried(conn: Connection, portal: str, since: datetime) -> int:
    query = f"""SELECT count(*) FROM frontier
                WHERE portal = %s AND {UNTRIED} AND (priority = 0 OR dated IS NULL OR dated >= %s)"""
    return int(scalar(conn, query, [portal, since]))


def count_done(conn: Connection, portal: str, since: datetime) -> int:
    query = "SELECT count(*) FROM frontier WHERE portal = %s AND state <> 'waiting' AND (dated IS NULL OR dated >= %s)"
    return int(scalar(conn, query, [portal, since]))


def failing(conn: Connection, portal: str) -> list[str]:
    """The reason of each page that waits for another try."""
    query = "SELECT reason FROM frontier WHERE portal = %s AND state = 'waiting' AND due_at IS NOT NULL"
    return column(conn, query, [portal])
