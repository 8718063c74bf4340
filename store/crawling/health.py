"""How each portal is doing, and how far its backfill has come."""

from collections.abc import Collection
from dataclasses import astuple, dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from psycopg.types.json import Jsonb

from store.crawling.crawls import CrawlRun, latest_runs
from store.crawling.failures import FailureCode
from store.errors import Text, from_json, to_json
from store.postgres.connection import Connection, column

STALE_AFTER = timedelta(days=2)


class HealthState(StrEnum):
    NEW = "new"
    OK = "ok"
    DEGRADED = "degraded"
    FAILING = "failing"


@dataclass(frozen=True, slots=True)
class Diagnosis:
    state: HealthState
    reason: FailureCode | None = None
    detail: Text = ""

    @property
    def words(self) -> Text:
        return self.reason.explain(self.detail) if self.reason else ""


@dataclass(frozen=True, slots=True)
class Backfill:
    done: int = 0
    waiting: int = 0
    unread_sitemaps: int = 0
    """While there are any, `waiting` and `time_left` are too low."""
    seconds_a_page: float = 0

    @property
    def finished(self) -> bool:
        return not self.waiting and not self.unread_sitemaps

    @property
    def share(self) -> float:
        return self.done / (self.done + self.waiting + self.unread_sitemaps) if self.done else 0

    @property
    def time_left(self) -> timedelta | None:
        known = self.waiting and self.seconds_a_page
        return timedelta(seconds=round(self.waiting * self.seconds_a_page)) if known else None


@dataclass(frozen=True, slots=True)
class PortalHealth:
    name: str
    home: str
    enabled: bool
    state: HealthState
    reason: FailureCode | None
    detail: Text
    last_success: datetime | None
    last_run: CrawlRun | None
    backfill: Backfill


def portal_health(conn: Connection, now: datetime) -> list[PortalHealth]:
    rows = conn.execute(
        """SELECT name, home, enabled, coalesce(state, 'new'), reason, detail, last_success,
                  pages_done, pages_waiting, unread_sitemaps, seconds_a_page
           FROM portals LEFT JOIN crawl_states ON portal = name ORDER BY NOT enabled, name"""
    ).fetchall()
    portals, latest = [], latest_runs(conn)
    for name, home, enabled, state, reason, detail, last_success, *counts in rows:
        last_run = latest.get(name)
        diagnosis = (HealthState(state), reason and FailureCode(reason), from_json(detail) or "")
        last_crawled = (last_run.finished_at or last_run.started_at) if last_run else now
        if enabled and now - max(last_crawled, last_success or last_crawled) > STALE_AFTER:
            diagnosis = (HealthState.FAILING, FailureCode.NOT_CRAWLED, "")
        backfill = Backfill(*(count or 0 for count in counts))
        portals.append(PortalHealth(name, home, enabled, *diagnosis, last_success, last_run, backfill))
    return portals


def save_diagnosis(conn: Connection, portal: str, diagnosis: Diagnosis, now: datetime) -> None:
    """A failing portal's backfill is paused until a poll or the nightly crawl finds it working again."""
    conn.execute(
        """INSERT INTO crawl_states AS old (portal, state, reason, detail, last_success, wants_backfill)
           VALUES (%(portal)s, %(state)s, %(reason)s, %(detail)s, CASE WHEN %(well)s THEN %(now)s END, %(well)s)
           ON CONFLICT (portal) DO UPDATE SET state = excluded.state, reason = excluded.reason,
               detail = excluded.detail, last_success = coalesce(excluded.last_success, old.last_success),
               wants_backfill = old.wants_backfill AND %(well)s""",
        {"state": diagnosis.state, "reason": diagnosis.reason, "detail": Jsonb(to_json(diagnosis.detail))}
        | {"portal": portal, "now": now, "well": diagnosis.state is not HealthState.FAILING},
    )


def save_backfill(conn: Connection, portal: str, backfill: Backfill, wanted: bool) -> None:
    conn.execute(
        """UPDATE crawl_states SET pages_done = %s, pages_waiting = %s, unread_sitemaps = %s,
                  seconds_a_page = coalesce(nullif(%s::float8, 0), nullif(seconds_a_page, 0), delay),
                  wants_backfill = %s
           WHERE portal = %s""",
        [*astuple(backfill), wanted, portal],
    )


def needing_backfill(conn: Connection, portals: Collection[str]) -> list[str]:
    query = """SELECT name FROM unnest(%s::text[]) AS name LEFT JOIN crawl_states ON portal = name
               WHERE wants_backfill IS NOT false"""
    return column(conn, query, [list(portals)])
