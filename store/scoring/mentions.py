"""The sentences of matched articles, and the companies' mentions in them."""

from collections.abc import Collection
from dataclasses import dataclass

from store.news.articles import WITH_WORDS, word_index
from store.postgres.connection import Connection, column, copy_rows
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


def candidates(conn: Connection, companies: Collection[int], word_queries: Collection[str]) -> list[int]:
    """The articles that mention the companies now, and those whose words say that they might."""
    with word_index(conn):
        return column(
            conn,
            """SELECT article FROM mentions WHERE company = ANY(%s::int[])
               UNION SELECT unnest(ARRAY(SELECT article FROM article_words WHERE words @@ query))
                     FROM unnest(%s::tsquery[]) AS query""",
            [list(companies), list(word_queries)],
        )


def newest_with_words(conn: Connection, word_query: str, limit: int) -> tuple[int, list[int]]:
    """How many articles have the words, and the newest of them."""
    with word_index(conn):
        rows = conn.execute(
            f"SELECT id, count(*) OVER () FROM articles WHERE {WITH_WORDS} ORDER BY published DESC LIMIT %(limit)s",
            {"words": word_query, "limit": limit},
        ).fetchall()
    return (rows[0][1] if rows else 0), [row[0] for row in rows]


def replace(
    conn: Connection, articles: Collection[int], matched: Collection[MatchedArticle], splitter: str
) -> set[int]:
    """Puts `matched` in place of what the articles had. Returns those to recount: they had or have a mention."""
    had = column(conn, "DELETE FROM sentences WHERE article = ANY(%s::bigint[]) RETURNING article", [list(articles)])
    copy_rows(
        conn,
        "sentences",
        {"article": "int8", "revision": "int4", "splitter": "text"}
        | {"starts": "int4[]", "ends": "int4[]", "passages": "int8[]"},
        (
            (each.article, each.revision, splitter, *map(list, zip(*each.sentences, strict=True)), list(each.passages))
            for each in matched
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
            for each in matched
            for mention in each.mentions
        ),
    )
    return {*had, *(each.article for each in matched)}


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
