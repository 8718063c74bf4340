"""Stored articles and their index of words."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from datetime import datetime
from typing import NamedTuple

from store.postgres.connection import Connection, column, scalar
from store.records import Article, document

FIELDS = [field.name for field in fields(Article)]
COLUMNS = ", ".join(FIELDS)


@dataclass(frozen=True, slots=True)
class StoredArticle:
    id: int
    story: int
    revision: int
    stored_at: datetime
    article: Article

    @property
    def document(self) -> str:
        return document(self.article.title, self.article.text)


class Heading(NamedTuple):
    """An article without its text."""

    id: int
    url: str
    portal: str
    published: datetime
    title: str
    stored_at: datetime


def headings(conn: Connection, ids: Collection[int]) -> dict[int, Heading]:
    query = f"SELECT {', '.join(Heading._fields)} FROM articles WHERE id = ANY(%s::bigint[])"
    return {row[0]: Heading(*row) for row in conn.execute(query, [list(ids)], binary=True).fetchall()}


def by_ids(conn: Connection, ids: Collection[int]) -> dict[int, StoredArticle]:
    return {stored.id: stored for stored in _select(conn, "id = ANY(%s::bigint[])", ids)}


def by_keys(conn: Connection, keys: Collection[str]) -> dict[str, StoredArticle]:
    return {stored.article.key: stored for stored in _select(conn, "key = ANY(%s)", keys)}


def of_story(conn: Connection, story: int) -> list[StoredArticle]:
    """The copies of a story, the first to be published first."""
    ids = column(conn, "SELECT id FROM articles WHERE story = %s AND story <> id", [story])
    return sorted(by_ids(conn, [story, *ids]).values(), key=lambda copy: (copy.article.published, copy.id))


def _select(conn: Connection, condition: str, values: Collection[object]) -> list[StoredArticle]:
    query = f"SELECT id, story, revision, stored_at, {COLUMNS} FROM articles WHERE {condition}"
    rows = conn.execute(query, [list(values)], binary=True).fetchall()
    return [StoredArticle(row[0], row[1], row[2], row[3], Article(*row[4:])) for row in rows]


def revisions(conn: Connection, ids: Collection[int]) -> dict[int, int]:
    return dict(conn.execute("SELECT id, revision FROM articles WHERE id = ANY(%s::bigint[])", [list(ids)]).fetchall())


def stored_between(conn: Connection, after: datetime, until: datetime, published_after: datetime) -> list[int]:
    query = "SELECT id FROM articles WHERE published > %s AND stored_at > %s AND stored_at <= %s"
    return column(conn, query, [published_after, after, until])


# An array, not a join: the planner expects thousands of rows for any word, and would read every article to join them.
WITH_WORDS = "id = ANY(ARRAY(SELECT article FROM article_words WHERE words @@ %(words)s::tsquery))"


def word_query(names: Collection[Collection[Collection[str]]]) -> str:
    """A tsquery for any of the names, a name needing each of its words, and a word being any of its forms."""

    def quoted(form: str) -> str:
        return "'" + form.replace("\\", "\\\\").replace("'", "''") + "'"

    return " | ".join(" & ".join(f"({' | '.join(map(quoted, forms))})" for forms in name) for name in names if name)


@contextmanager
def word_index(conn: Connection) -> Iterator[None]:
    """Queries inside use the index of words. The planner takes a name's many forms for common, and reads every row."""
    with conn.transaction():
        conn.execute("SET LOCAL enable_seqscan = off")
        yield
        conn.execute("SET LOCAL enable_seqscan = on")


def any_stored(conn: Connection) -> bool:
    return bool(scalar(conn, "SELECT EXISTS (SELECT FROM articles)"))
