"""The stage that finds the tracked companies in stored articles."""

from functools import lru_cache

from scoring import mentions as names
from scoring.language import sentences
from scoring.pipeline import passages
from scoring.pipeline.count import recount
from store.news import articles, companies
from store.news.articles import StoredArticle
from store.postgres.connection import Connection
from store.postgres.locks import write_lock
from store.records import Company
from store.scoring import mentions
from store.scoring.mentions import MatchedArticle

BATCH = 2000


def match_next(conn: Connection, language: str) -> int:
    """Matches the newest waiting articles, and says how many. Zero when none is left."""
    queue_histories(conn, language)
    with conn.transaction():
        claimed = mentions.claim(conn, BATCH)
        if not claimed:
            return 0
        tracked = companies.tracked(conn)
        stored = articles.by_ids(conn, claimed)
        matcher = matcher_for(tuple(tracked), language)
        readings = [reading for each in stored.values() if (reading := read(each, matcher, language))]
        with write_lock(conn):
            # Whatever changed meanwhile may already have been matched again by a quicker worker.
            revisions = articles.revisions(conn, claimed) if companies.tracked(conn) == tracked else {}
            current = {article for article, revision in revisions.items() if revision == stored[article].revision}
            kept = [reading for reading in readings if reading.article in current]
            recount(conn, mentions.replace(conn, current, kept, str(sentences.VERSION)))
            mentions.queue(conn, claimed - current)
    return len(claimed)


def queue_histories(conn: Connection, language: str) -> None:
    """Queues the articles that a new or edited company, or a new version of the rules, could change.

    They are matched against all companies, so a longer name that arrives or leaves also re-matches the shorter.
    """
    version = f"{language} {sentences.VERSION} {names.VERSION}"
    if not companies.unsearched(conn, version):
        return
    with write_lock(conn):
        changed = companies.unsearched(conn, version)
        queries = [word_query(company, language) for company in changed if not company.archived]
        mentions.queue_history(conn, [company.id for company in changed], queries)
        companies.mark_searched(conn, [company.id for company in changed], version)


def word_query(company: Company, language: str) -> str:
    return articles.word_query(names.lookup_words(company, language))


@lru_cache(maxsize=2)
def matcher_for(tracked: tuple[Company, ...], language: str) -> names.Matcher:
    return names.Matcher(tracked, language)


def read(stored: StoredArticle, matcher: names.Matcher, language: str) -> MatchedArticle | None:
    """None if it mentions no company."""
    document = stored.document
    if not matcher.may_mention(document):
        return None
    spans = sentences.split_document(document, language)
    found = matcher.find(document, spans)
    return passages.read(stored.id, stored.revision, document, spans, found) if found else None
