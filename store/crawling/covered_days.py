"""The days that each portal's crawls cover, and the evidence for it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from store.crawling.frontier import UNTRIED, Priority
from store.postgres.connection import Connection, scalar

_FIRST_TRIES = 6
"""About five hours of them."""


@dataclass(frozen=True, slots=True)
class Evidence:
    articles: dict[date, int]
    """How many crawled articles each day has."""
    open_days: set[date]
    """Days with a page from a feed that is not fetched yet, one that has just failed, or many that gave nothing."""
    horizon: date
    """Unfetched pages from the archive may belong to any day up to this one."""


def evidence(conn: Connection, portal: str) -> Evidence:
    def by_day(condition: str) -> dict[date, int]:
        query = f"SELECT dated::date, count(*) FROM frontier WHERE portal = %s AND dated IS NOT NULL AND {condition}"
        return dict(conn.execute(f"{query} GROUP BY 1", [portal]).fetchall())

    articles = by_day("state = 'stored'")
    failing = "state = 'waiting' AND due_at IS NOT NULL"
    unreadable = "state = 'skipped' AND reason IN ('no_text', 'no_date', 'consent_wall', 'unreadable')"
    open_days = {*by_day(f"{UNTRIED} AND priority = 0"), *by_day(f"{failing} AND attempts < {_FIRST_TRIES}")}
    # Any large portal has a page a day that is broken for good, and many videos and galleries with no text.
    open_days |= {day for day, count in by_day(failing).items() if count > articles.get(day, 0) / 20}
    open_days |= {day for day, count in by_day(unreadable).items() if count > max(4, articles.get(day, 0))}
    untried = f"FROM frontier WHERE portal = %(portal)s AND {UNTRIED} AND priority = each"
    horizon = scalar(
        conn,
        f"""SELECT max(CASE WHEN EXISTS (SELECT {untried} AND dated IS NULL) THEN '9999-12-31'
                            ELSE (SELECT dated::date {untried} ORDER BY frontier.dated DESC NULLS LAST LIMIT 1) END)
            FROM generate_series(1, %(last)s::int) AS each""",
        {"portal": portal, "last": max(Priority)},
    )
    return Evidence(articles, open_days, horizon or date.min)


def cover(conn: Connection, portal: str, days: Collection[date], open_days: Collection[date]) -> None:
    conn.execute("INSERT INTO covered_days SELECT %s, unnest(%s::date[]) ON CONFLICT DO NOTHING", [portal, list(days)])
    conn.execute("DELETE FROM covered_days WHERE portal = %s AND day = ANY(%s::date[])", [portal, list(open_days)])
