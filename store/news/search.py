"""Articles by their words, the newest first."""

from dataclasses import asdict, dataclass
from datetime import date

from store.news.articles import WITH_WORDS, word_index
from store.postgres.connection import Connection, column, snapshot

PROBED_PER_HIT = 100
"""A word in fewer than one of so many recent articles is rare enough to be looked up in the index."""

FILTERS = """published >= %(first)s::date AND published < %(last)s::date + 1
             AND (%(portals)s::text[] IS NULL OR portal = ANY(%(portals)s))"""
OF_COMPANY = " AND id IN (SELECT article FROM counts WHERE company = %(company)s AND NOT not_this_company)"


@dataclass(frozen=True, slots=True)
class Filters:
    first: date
    last: date
    portals: list[str] | None = None
    company: int | None = None


@dataclass(frozen=True, slots=True)
class Found:
    articles: list[int]
    total: int | None
    """None where there are more than were asked for, and too many to count at once."""


def newest(conn: Connection, words: str, filters: Filters, wanted: int) -> Found:
    """Of the articles that match a tsquery.

    The index gives no order, and sorting all that a common word is in takes seconds. But the newest articles have
    such a word often enough, so they are tried first.
    """
    recent = f"SELECT id, published FROM articles WHERE {_where(filters)} ORDER BY published DESC, id DESC"
    values = asdict(filters) | {"words": words, "probed": PROBED_PER_HIT * wanted}
    with snapshot(conn):
        all_probed = not column(conn, f"{recent} OFFSET %(probed)s LIMIT 1", values)
        hits = column(
            conn,
            f"""SELECT id FROM ({recent} LIMIT %(probed)s) AS recent
                WHERE (SELECT words @@ %(words)s::tsquery FROM article_words WHERE article = id)
                ORDER BY published DESC, id DESC LIMIT %(most)s""",
            values | {"most": None if all_probed else wanted + 1},
        )
        if not all_probed:
            if len(hits) > wanted:
                return Found(hits[:wanted], None)
            hits = every(conn, words, filters)
    return Found(hits[:wanted], len(hits))


def every(conn: Connection, words: str, filters: Filters) -> list[int]:
    query = f"SELECT id FROM articles WHERE {WITH_WORDS} AND {_where(filters)} ORDER BY published DESC, id DESC"
    with word_index(conn):
        return column(conn, query, asdict(filters) | {"words": words})


def _where(filters: Filters) -> str:
    return FILTERS + (OF_COMPANY if filters.company else "")


def portals(conn: Connection) -> list[str]:
    """Every portal with an article, crawled or imported. It takes a step through the index for each."""
    return column(
        conn,
        """WITH RECURSIVE known (name) AS (
               SELECT min(portal) FROM articles
               UNION ALL
               SELECT (SELECT min(portal) FROM articles WHERE portal > name) FROM known WHERE name IS NOT NULL)
           SELECT name FROM known WHERE name IS NOT NULL""",
    )
