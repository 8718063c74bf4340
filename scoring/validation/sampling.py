"""Drawing a random sample of the coverage for people to code."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from random import Random

from more_itertools import chunked, map_reduce

from scoring.figures.scope import Scope
from scoring.language.sentences import split_document
from scoring.language.text import text_key
from store.errors import UserError
from store.news import articles
from store.news.articles import StoredArticle
from store.postgres.connection import Connection
from store.records import day_of
from store.review import coding
from store.review.coding import CodingItem, Unit
from store.scoring.counts import UNSCORED

LARGEST_DRAW = 2000
ARTICLES_AT_ONCE = 200


def draw(conn: Connection, unit: Unit, size: int, language: str, who: str, now: datetime, random: Random) -> int:
    """Adds up to `size` items to the sample, and says how many. No tool's label has any part in the choice.

    A figure gives every article the same weight, however long. So does the sample: it takes an article at random,
    then one of its sentences, and comes back to an article only when all have had their turn.
    """
    if not 1 <= size <= LARGEST_DRAW:
        raise UserError("Draw from 1 to {limit:,} items at a time.", limit=LARGEST_DRAW)
    # What a figure leaves out by default, except for waiting on a tool.
    left_out = Scope(day_of(now), tool="").left_out & ~UNSCORED
    pool = coding.articles_without(conn, left_out)
    taken = map_reduce(coding.items(conn, unit, drawn_only=True), lambda item: item.article, lambda item: item.key, set)
    with conn.transaction():
        drawn = islice(_at_random(conn, unit, pool, taken, language, random), size)
        return sum(coding.add_item(conn, item, who, now) is not None for item in drawn)


def _at_random(
    conn: Connection, unit: Unit, pool: list[int], taken: dict[int | None, set[str]], language: str, random: Random
) -> Iterator[CodingItem]:
    while pool:
        fewest = min(len(taken.get(article, ())) for article in pool)
        turn = [article for article in pool if len(taken.get(article, ())) == fewest]
        random.shuffle(turn)
        spent = set()
        for batch in chunked(turn, ARTICLES_AT_ONCE):
            stored = articles.by_ids(conn, batch)
            for article in batch:
                own = taken.setdefault(article, set())
                # An edited article is still the same headline or article to code.
                choices = _items(stored[article], unit, language) if unit is Unit.SENTENCE or not own else []
                if left := [item for item in choices if item.key not in own]:
                    yield (item := random.choice(left))
                    own.add(item.key)
                else:
                    spent.add(article)
        pool = [article for article in pool if article not in spent]


def _items(stored: StoredArticle, unit: Unit, language: str) -> list[CodingItem]:
    document, title = stored.document, stored.article.title
    spans = split_document(document, language)
    sentences = [document[start:end] for start, end in spans]
    if unit is Unit.SENTENCE:
        texts = [(sentence, [sentence]) for sentence in sentences]
    elif unit is Unit.HEADLINE:
        texts = [(title, [document[start:end] for start, end in spans if end <= len(title)])]
    else:
        texts = [(document.strip(), sentences)]
    day = day_of(stored.article.published)
    return [CodingItem(unit, stored.id, text_key(text), text, parts, day) for text, parts in texts if parts]
