"""Which articles are copies of each other, and the stories that they form."""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from store.postgres.connection import Connection, array_literal

_PERIOD = timedelta(days=32).total_seconds()


class Banded(NamedTuple):
    article: int
    published: datetime
    bands: Collection[int]


class Bucket(NamedTuple):
    """Other articles that share one band with an article: all of them, or in a crowd the nearest in time."""

    article: int
    band: int
    others: list[int]
    crowded: bool


def _period(moment: datetime) -> int:
    return int(moment.timestamp() // _PERIOD)


def add_bands(conn: Connection, articles: Collection[Banded]) -> None:
    conn.execute(
        """INSERT INTO minhash_bands
           SELECT (period << 32) | unnest(bands::bigint[]), published, article
           FROM unnest(%b::bigint[], %b::timestamptz[], %b::bigint[], %b::text[])
                AS given (article, published, period, bands)""",
        [
            [one.article for one in articles],
            [one.published for one in articles],
            [_period(one.published) for one in articles],
            [array_literal(one.bands) for one in articles],
        ],
    )


def buckets(conn: Connection, articles: Collection[Banded], window: timedelta, crowd: int) -> list[Bucket]:
    probes = [
        (one.article, one.published, period, array_literal(one.bands))
        for one in articles
        for period in {_period(one.published - window), _period(one.published + window)}
    ]
    rows = conn.execute(
        """WITH probes AS (
               SELECT article, published, (period << 32) | unnest(bands::bigint[]) AS band,
                      published - make_interval(secs => %(window)s) AS since,
                      published + make_interval(secs => %(window)s) AS until
               FROM unnest(%(ids)b::bigint[], %(times)b::timestamptz[], %(periods)b::bigint[], %(bands)b::text[])
                    AS given (article, published, period, bands)
           ), found AS MATERIALIZED (
               SELECT p.*, ARRAY(
                   SELECT b.article FROM minhash_bands b
                   WHERE b.band = p.band AND b.published BETWEEN since AND until AND b.article <> p.article
                   ORDER BY b.published, b.article LIMIT %(crowd)s + 1
               ) AS others FROM probes p
           )
           SELECT article, band, others, false FROM found WHERE cardinality(others) BETWEEN 1 AND %(crowd)s
           UNION ALL
           SELECT article, band, ARRAY(
               (SELECT b.article FROM minhash_bands b
                WHERE b.band = p.band AND (b.published, b.article) < (p.published, p.article) AND b.published >= since
                ORDER BY b.published DESC, b.article DESC LIMIT 2)
               UNION ALL
               (SELECT b.article FROM minhash_bands b
                WHERE b.band = p.band AND (b.published, b.article) > (p.published, p.article) AND b.published <= until
                ORDER BY b.published, b.article LIMIT 2)
           ), true FROM found p WHERE cardinality(others) > %(crowd)s""",
        dict(zip(("ids", "times", "periods", "bands"), map(list, zip(*probes, strict=True)), strict=True))
        | {"window": window.total_seconds(), "crowd": crowd},
        binary=True,
    )
    return [Bucket(*row) for row in rows.fetchall()]


def unlink(conn: Connection, ids: Collection[int]) -> set[tuple[int, int]]:
    """Forgets the articles' bands and copies, and returns the pairs that were linked."""
    conn.execute("DELETE FROM minhash_bands WHERE article = ANY(%s::bigint[])", [list(ids)])
    query = "DELETE FROM copies WHERE article = ANY(%s::bigint[]) RETURNING article, copy"
    pairs = conn.execute(query, [list(ids)]).fetchall()
    if pairs:
        conn.execute(
            "DELETE FROM copies WHERE (copy, article) IN (SELECT * FROM unnest(%b::bigint[], %b::bigint[]))",
            _columns(pairs),
        )
    return set(pairs)


def link(conn: Connection, pairs: Collection[tuple[int, int]]) -> None:
    conn.execute(
        "INSERT INTO copies SELECT * FROM unnest(%b::bigint[], %b::bigint[]) ON CONFLICT DO NOTHING",
        _columns([*pairs, *((copy, article) for article, copy in pairs)]),
    )


def links_of(conn: Connection, ids: Collection[int]) -> list[tuple[int, int]]:
    query = "SELECT article, copy FROM copies WHERE article = ANY(%s::bigint[])"
    return conn.execute(query, [list(ids)], binary=True).fetchall()


def stories_of(conn: Connection, ids: Collection[int]) -> dict[int, int]:
    query = "SELECT id, story FROM articles WHERE id = ANY(%s::bigint[])"
    return dict(conn.execute(query, [list(ids)], binary=True).fetchall())


def members(conn: Connection, stories: Collection[int]) -> dict[int, int]:
    """The story of each article in these stories."""
    query = "SELECT id, story FROM articles WHERE story = ANY(%s::bigint[]) AND story <> id"
    later = conn.execute(query, [list(stories)], binary=True).fetchall()
    return {story: story for story in stories} | dict(later)


def assign(conn: Connection, stories: Mapping[int, int]) -> None:
    for table, article in (("articles", "id"), ("counts", "article")):
        conn.execute(
            f"""UPDATE {table} SET story = given.story
                FROM unnest(%b::bigint[], %b::bigint[]) AS given (article, story)
                WHERE {table}.{article} = given.article AND {table}.story <> given.story""",
            _columns(stories.items()),
        )


def _columns(pairs: Collection[tuple[int, int]]) -> list[list[int]]:
    return [[pair[0] for pair in pairs], [pair[1] for pair in pairs]]
