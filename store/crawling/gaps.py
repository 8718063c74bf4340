"""Which days were crawled."""

from datetime import date, timedelta

from store.postgres.connection import Connection, scalar


def gaps(conn: Connection, first: date, last: date) -> dict[str, list[tuple[date, date]]]:
    """For each portal that is crawled, the runs of days that were not, with both ends included."""
    rows = conn.execute(
        """SELECT name, datemultirange(daterange(%(first)s, %(last)s, '[]')) - coalesce(
                      (SELECT range_agg(daterange(day, day, '[]')) FROM covered_days
                       WHERE portal = name AND day BETWEEN %(first)s AND %(last)s), '{}')
           FROM portals WHERE enabled ORDER BY name""",
        {"first": first, "last": last},
    )
    return {portal: [(gap.lower, gap.upper - timedelta(days=1)) for gap in missed] for portal, missed in rows}


def first_day(conn: Connection) -> date | None:
    """Since when the store is whole: the first day crawled or, where everything was imported, the first article's."""
    query = "SELECT coalesce((SELECT min(day) FROM covered_days), (SELECT min(published)::date FROM articles))"
    found: date | None = scalar(conn, query)
    return found
