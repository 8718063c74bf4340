"""The one way in for articles, crawled or imported."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum
from itertools import dropwhile

from more_itertools import chunked

from scoring.language.text import one_line
from scoring.mentions import index_words
from store.news import articles as stored_articles
from store.news import staging
from store.news.staging import Staged
from store.postgres.connection import Connection
from store.postgres.locks import WriteLock, write_lock
from store.records import Article, document
from store.scoring import tasks

BATCH = 1000
PUBLISH_WAIT = 120.0
"""Seconds. More than other saves get, since an import has done minutes of work by then."""


class SaveOutcome(StrEnum):
    NEW = "new"
    REVISED = "revised"
    UNCHANGED = "unchanged"


@dataclass(frozen=True, slots=True)
class Ingested:
    id: int
    outcome: SaveOutcome


Merge = Callable[[list[Article], Mapping[str, Article]], list[Article]]
"""Given a batch and, by key, those of it that are stored: the articles to store."""


def ingest_articles(
    conn: Connection,
    articles: Sequence[Article],
    now: datetime,
    merge: Merge = lambda given, _: given,
    advance: Callable[[int], None] = lambda _: None,
) -> list[Ingested]:
    """Stores, indexes and queues all or none, and says what became of each. Of two with one key, the last stands.

    Batches go to a table that no reader sees, each committed unless the caller has a transaction open, and are then
    published together.
    """
    given = {article.key: article for article in articles}
    outcomes: dict[str, Ingested] = {}
    staging.begin(conn)
    for batch in chunked(given.values(), BATCH):
        outcomes |= _stage(conn, batch, merge)
        advance(len(batch))
    with conn.transaction():
        staging.index_words(conn)
        with write_lock(conn, WriteLock.ARTICLES, PUBLISH_WAIT):
            for keys in chunked(staging.remove_outdated(conn), BATCH):
                outcomes |= _stage(conn, [given[key] for key in keys], merge)
                staging.index_words(conn, keys)
            tasks.add(conn, tasks.LINKING, staging.publish(conn, now))
    return [outcomes[article.key] for article in articles]


def _stage(conn: Connection, batch: list[Article], merge: Merge) -> dict[str, Ingested]:
    known = stored_articles.by_keys(conn, [article.key for article in batch])
    outcomes, staged = {}, []
    merged = merge(batch, {key: stored.article for key, stored in known.items()})
    for article, entry in zip(map(_tidy, merged), staging.new_ids(conn, len(batch)), strict=True):
        old = known.get(article.key)
        if old and _tidy(old.article) == article:
            outcomes[article.key] = Ingested(old.id, SaveOutcome.UNCHANGED)
            continue
        id_, revision = (old.id, old.revision) if old else (entry, 0)
        outcomes[article.key] = Ingested(id_, SaveOutcome.REVISED if old else SaveOutcome.NEW)
        staged.append(Staged(article, id_, entry, revision, index_words(document(article.title, article.text))))
    staging.add(conn, staged)
    return outcomes


def _tidy(article: Article) -> Article:
    title = one_line(article.title)
    paragraphs = list(filter(None, map(one_line, article.text.splitlines())))
    return replace(
        article,
        # Python holds a time in the hour that October repeats unequal to any in another zone.
        published=article.published.astimezone(UTC),
        title=title,
        # A title repeated above the text would count twice, and pass for the first paragraph.
        text="\n".join(list(dropwhile(title.__eq__, paragraphs)) or paragraphs),
        author=one_line(article.author),
        section=one_line(article.section),
    )
