"""The queue of articles to match, and the sentences and mentions found in them."""

from collections.abc import Collection
from dataclasses import dataclass

from store.news.articles import WITH_WORDS, word_index
from store.postgres.connection import Connection, column, copy_rows, scalar
from store.records import Mention, Reference, Span


@dataclass(frozen=True, slots=True)
class MatchedArticle:
    """An article as split and matched."""

    article: int
    revision: int
    sentences: tuple[Span, ...]
    passages: tuple[int, ...]
    """The key of each sentence's tone."""
    mentions: tuple[Mention, ...]
    toward: dict[int, tuple[int, ...]]
    """By company, the key of the tone toward it of each sentence about it."""


def queue(conn: Connection, articles: Collection[int]) -> None:
    conn.execute(
        "INSERT INTO unmatched (article, published) SELECT id, published FROM articles WHERE id = ANY(%s::bigint[])",
        [list(articles)],
    )


def queue_history(conn: Connection, companies: Collection[int], word_queries: Collection[str]) -> None:
    """Queues the articles that mention the companies now, and those whose words say that they might."""
    with word_index(conn):
        candidates = column(
            conn,
            """SELECT article FROM mentions WHERE company = ANY(%s::int[])
               UNION SELECT unnest(ARRAY(SELECT article FROM article_words WHERE words @@ query))
                     FROM unnest(%s::tsquery[]) AS query""",
            [list(companies), list(word_queries)],
        )
    waiting = "SELECT unnest(%b::bigint[]) EXCEPT SELECT article FROM unmatched"
    queue(conn, column(conn, waiting, [candidates]))


def newest_with_words(conn: Connection, word_query: str, limit: int) -> tuple[int, list[int]]:
    """How many articles have the words, and the newest of them."""
    with word_index(conn):
        rows = conn.execute(
            f"SELECT id, count(*) OVER () FROM articles WHERE {WITH_WORDS} ORDER BY published DESC LIMIT %(limit)s",
            {"words": word_query, "limit": limit},
        ).fetchall()
    return (rows[0][1] if rows else 0), [row[0] for row in rows]


def claim(conn: Connection, limit: int) -> set[int]:
    """Takes the newest articles off the queue. They return to it unless the caller's transaction commits."""
    query = """DELETE FROM unmatched
               WHERE id = ANY(ARRAY(SELECT id FROM unmatched ORDER BY published DESC LIMIT %s FOR UPDATE SKIP LOCKED))
               RETURNING article"""
    return set(column(conn, query, [limit]))


def waiting(conn: Connection) -> int:
    return int(scalar(conn, "SELECT count(*) FROM unmatched"))


def replace(
    conn: Connection, articles: Collection[int], readings: Collection[MatchedArticle], splitter: str
) -> set[int]:
    """Puts the readings in place of what the articles had. Returns the articles that had or have a mention."""
    had = column(conn, "DELETE FROM sentences WHERE article = ANY(%s::bigint[]) RETURNING article", [list(articles)])
    copy_rows(
        conn,
        "sentences",
        {"article": "int8", "revision": "int4", "splitter": "text"}
        | {"starts": "int4[]", "ends": "int4[]", "passages": "int8[]"},
        (
            (each.article, each.revision, splitter, *map(list, zip(*each.sentences, strict=True)), list(each.passages))
            for each in readings
        ),
    )
    copy_rows(
        conn,
        "mentions",
        {"article": "int8", "company": "int4", "prominent": "bool", "places": "int4[]", "passages": "int8[]"},
        (
            (
                each.article,
                mention.company,
                mention.prominent,
                [list(map(int, reference)) for reference in mention.references],
                list(each.toward[mention.company]),
            )
            for each in readings
            for mention in each.mentions
        ),
    )
    return {*had, *(each.article for each in readings)}


def matched_articles(conn: Connection, articles: Collection[int]) -> dict[int, MatchedArticle]:
    """Of those articles that mention a company."""
    rows = conn.execute(
        """SELECT article, revision, starts, ends, sentences.passages,
                  (SELECT json_agg(json_build_array(company, prominent, places, mentions.passages) ORDER BY company)
                   FROM mentions WHERE mentions.article = sentences.article)
           FROM sentences WHERE article = ANY(%s::bigint[])""",
        [list(articles)],
        binary=True,
    ).fetchall()
    return {
        article: MatchedArticle(
            article,
            revision,
            tuple(map(Span, starts, ends)),
            tuple(passages),
            tuple(
                Mention(company, tuple(Reference(at, start, end, bool(named)) for at, start, end, named in places), top)
                for company, top, places, _ in found
            ),
            {company: tuple(toward) for company, _, _, toward in found},
        )
        for article, revision, starts, ends, passages, found in rows
    }


def articles_with_any(conn: Connection) -> list[int]:
    return column(conn, "SELECT article FROM sentences ORDER BY article")
