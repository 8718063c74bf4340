"""Articles on their way in. They wait in a table that only this connection sees, until all are published at once."""

from collections.abc import Collection, Iterable
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple

from store.news.articles import COLUMNS, FIELDS
from store.postgres.connection import Connection, column, copy_rows
from store.records import Article

TYPES = dict.fromkeys(FIELDS, "text") | {"published": "timestamptz"}
TYPES |= dict.fromkeys(("paywalled", "sponsored", "press_release"), "bool")
TYPES |= {"id": "int8", "entry": "int8", "replaces": "int4", "words": "text"}
_values = attrgetter(*FIELDS)


class Staged(NamedTuple):
    article: Article
    id: int
    entry: int
    """A new id, which marks its words. For a new article it is also `id`."""
    replaces: int
    """The stored revision that it was compared with. Zero for a new article."""
    words: Collection[str]


def begin(conn: Connection) -> None:
    columns = ", ".join(f"{name} {type_}" for name, type_ in TYPES.items())
    conn.execute(f"CREATE TEMPORARY TABLE IF NOT EXISTS staged ({columns}); TRUNCATE staged")


def new_ids(conn: Connection, count: int) -> list[int]:
    return column(conn, "SELECT nextval('articles_id_seq') FROM generate_series(1, %s::int)", [count])


def add(conn: Connection, staged: Iterable[Staged]) -> None:
    rows = ((*_values(each.article), each.id, each.entry, each.replaces, " ".join(each.words)) for each in staged)
    copy_rows(conn, "staged", TYPES, rows)


def index_words(conn: Connection, keys: Collection[str] | None = None) -> None:
    """Of those articles or of all. It is the slow part of publishing, and needs its transaction but no lock."""
    conn.execute(
        """INSERT INTO article_words (article, entry, words)
           SELECT id, entry, array_to_tsvector(string_to_array(words, ' ')) FROM staged
           WHERE %(keys)s::text[] IS NULL OR key = ANY(%(keys)s)""",
        {"keys": None if keys is None else list(keys)},
    )


def remove_outdated(conn: Connection) -> list[str]:
    """Takes out the articles that someone else has added or revised since they were staged, and gives their keys."""
    return column(
        conn,
        """WITH outdated AS (DELETE FROM staged WHERE replaces <> (SELECT revision FROM articles WHERE key = staged.key)
                             RETURNING key, id, entry),
                unindexed AS (DELETE FROM article_words WHERE article = ANY(ARRAY(SELECT id FROM outdated))
                                                          AND entry IN (SELECT entry FROM outdated))
           SELECT key FROM outdated""",
    )


def publish(conn: Connection, now: datetime) -> list[int]:
    """Under the articles lock, after `index_words` and `remove_outdated`. Returns the articles' ids."""
    conn.execute(
        f"""INSERT INTO articles (id, story, stored_at, {COLUMNS})
            SELECT id, id, %s, {COLUMNS} FROM staged WHERE replaces = 0""",
        [now],
    )
    staged = ", ".join(f"staged.{name}" for name in FIELDS)
    conn.execute(
        f"""UPDATE articles SET ({COLUMNS}) = ({staged}), revision = replaces + 1
            FROM staged WHERE articles.id = staged.id AND replaces > 0
                          AND articles.id = ANY(ARRAY(SELECT id FROM staged WHERE replaces > 0))"""
    )
    conn.execute(
        """DELETE FROM article_words WHERE article = ANY(ARRAY(SELECT id FROM staged WHERE replaces > 0))
                                       AND NOT EXISTS (SELECT FROM staged WHERE entry = article_words.entry)"""
    )
    return column(conn, "SELECT id FROM staged")
