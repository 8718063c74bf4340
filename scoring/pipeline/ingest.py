"""The one way in for articles, crawled or imported."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum
from itertools import dropwhile

from scoring.mentions import index_words
from scoring.stories.linking import link_copies
from store.news import articles as stored_articles
from store.postgres.connection import Connection
from store.postgres.locks import write_lock
from store.records import Article, document
from store.scoring import mentions

# Controls (PostgreSQL cannot hold NUL), lone surrogates, soft hyphens and zero-width marks, which split a name unseen.
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff\ud800-\udfff]")
# Normalising takes quadratic time on a pile of accents, and no letter has more than a few.
PILE = re.compile("([\u0300-\u036f]{8})[\u0300-\u036f]+")


class SaveOutcome(StrEnum):
    NEW = "new"
    REVISED = "revised"
    UNCHANGED = "unchanged"


@dataclass(frozen=True, slots=True)
class Ingested:
    id: int
    outcome: SaveOutcome


def ingest_articles(conn: Connection, articles: Sequence[Article], now: datetime) -> list[Ingested]:
    """Stores, indexes and queues a batch, and says what became of each. Of two with one key, the last stands."""
    given = {article.key: _tidy(article) for article in articles}
    with write_lock(conn):
        known = stored_articles.by_keys(conn, given)
        revised = {old.id: given[key] for key, old in known.items() if _tidy(old.article) != given[key]}
        new = stored_articles.insert(conn, [article for key, article in given.items() if key not in known], now)
        if revised:
            stored_articles.revise(conn, revised)
        if changed := new | revised:
            stored_articles.index(conn, {id_: _words(article) for id_, article in changed.items()})
            mentions.queue(conn, changed)
            link_copies(conn, changed)
    outcomes = {key: Ingested(old.id, SaveOutcome.UNCHANGED) for key, old in known.items()}
    outcomes |= {article.key: Ingested(id_, SaveOutcome.REVISED) for id_, article in revised.items()}
    outcomes |= {article.key: Ingested(id_, SaveOutcome.NEW) for id_, article in new.items()}
    return [outcomes[article.key] for article in articles]


def _words(article: Article) -> set[str]:
    return index_words(document(article.title, article.text))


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


def one_line(text: str) -> str:
    text = INVISIBLE.sub("", text)
    if not unicodedata.is_normalized("NFC", text):
        text = unicodedata.normalize("NFC", PILE.sub(r"\1", text))
    return " ".join(text.split())
