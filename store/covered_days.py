"""The days that each portal's crawls cover, and the evidence for it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from store.database import Connection, column, scalar
from store.frontier import UNTRIED, Priority


@dataclass(frozen=True, slots=True)
class Evidence:
    articles: dict[date, int]
    """How many crawled articles each day has."""
    open_days: set[date]
    """Days with a page that failed, or one from a feed that has not been fetched yet."""
    horizon: date
    """Unfetched pages from the archive may belong to any day up to this one."""


def evidence(conn: Connection, portal: str) -> Evidence:
    articles = conn.execute(
        "SELECT dated::date, count(*) FROM frontier WHERE portal = %s AND state = 'stored' GROUP BY 1", [portal]
    )
    open_days = column(
        conn,
        f"""SELECT dated::date FROM frontier WHERE portal = %(portal)s AND {UNTRIED} AND priority = 0
            UNION SELECT dated::date FROM frontier
                  WHERE portal = %(portal)s AND due_at IS NOT NULL AND state = 'waiting'""",
        {"portal": portal},
    )
    untried = f"FROM frontier WHERE portal = %(portal)s AND {UNTRIED} AND priority = each"
    horizon = scalar(
        conn,
        f"""SELECT max(CASE WHEN EXISTS (SELECT {untried} AND dated IS NULL) THEN '9999-12-31'
                            ELSE (SELECT dated::date {untried} ORDER BY frontier.dated DESC NULLS LAST LIMIT 1) END)
            FROM generate_series(1, %(last)s::int) AS each""",
        {"portal": portal, "last": max(Priority)},
    )
    return Evidence(dict(articles.fetchall()), set(open_days) - {None}, horizon or date.min)


def cover(conn: Connection, portal: str, days: Collection[date], open_days: Collection[date]) -> None:
    conn.execute("INSERT INTO covered_days SELECT %s, unnest(%s::date[]) ON CONFLICT DO NOTHING", [portal, list(days)])
    conn.execute("DELETE FROM covered_days WHERE portal = %s AND day = ANY(%s::date[])", [portal, list(open_days)])


def calendar(conn: Connection, first: date, last: date) -> dict[str, set[date]]:
    query = "SELECT portal, array_agg(day) FROM covered_days WHERE day BETWEEN %s AND %s GROUP BY portal"
    return {portal: set(days) for portal, days in conn.execute(query, [first, last])}
