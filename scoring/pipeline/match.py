"""The stage that finds the tracked companies in stored articles."""

from collections.abc import Sequence
from functools import lru_cache, partial

from scoring import mentions as names
from scoring.language import sentences
from scoring.pipeline import passages
from scoring.pipeline.attempts import Save, run_tasks
from scoring.pipeline.count import recount
from store.news import articles, companies
from store.news.articles import StoredArticle
from store.postgres.connection import Connection
from store.postgres.locks import WriteLock, write_lock
from store.records import Company
from store.scoring import mentions, tasks
from store.scoring.mentions import MatchedArticle
from store.scoring.tasks import MATCHING, Task

BATCH = 2000


def match_next(conn: Connection, language: str) -> int:
    """Matches the newest waiting articles, and says how many. Zero when none is left for this worker."""
    queue_histories(conn, language)
    with tasks.claim(conn, MATCHING, BATCH) as claimed:
        if claimed:
            # A matcher that cannot be built is no article's fault.
            tracked = companies.tracked(conn)
            run_tasks(conn, claimed, partial(_match, conn, tracked, matcher_for(tuple(tracked), language), language))
    return len(claimed)


def _match(
    conn: Connection, tracked: list[Company], matcher: names.Matcher, language: str, batch: Sequence[Task]
) -> Save:
    stored = articles.by_ids(conn, {task.article for task in batch})
    matched = [found for each in stored.values() if (found := match_article(each, matcher, language))]

    def save() -> None:
        with write_lock(conn, WriteLock.COUNTS):
            tasks.finish(conn, MATCHING, batch)
            if companies.tracked(conn) != tracked:
                tasks.add(conn, MATCHING, stored)
                return
            # An article revised meanwhile has a new task, which a quicker worker may already have done.
            current = {id_ for id_, now in articles.revisions(conn, stored).items() if now == stored[id_].revision}
            kept = [each for each in matched if each.article in current]
            recount(conn, mentions.replace(conn, current, kept, str(sentences.VERSION)))

    return save


def queue_histories(conn: Connection, language: str) -> None:
    """Queues the articles that a new or edited company, or a new version of the rules, could change.

    They are matched against all companies, so a longer name that arrives or leaves also re-matches the shorter.
    """
    version = f"{language} {sentences.VERSION} {names.VERSION}"
    if not companies.unsearched(conn, version):
        return
    # Matches by the old names are saved before this lock is free, or not at all. So the search below finds them.
    with write_lock(conn, WriteLock.COUNTS):
        changed = set(companies.unsearched(conn, version))
    queries = [word_query(company, language) for company in changed if not company.archived]
    candidates = mentions.candidates(conn, [company.id for company in changed], queries)
    tasks.add(conn, MATCHING, tasks.without_task(conn, candidates))
    with write_lock(conn, WriteLock.COMPANIES):
        unedited = changed.intersection(companies.unsearched(conn, version))
        companies.mark_searched(conn, [company.id for company in unedited], version)


def word_query(company: Company, language: str) -> str:
    return articles.word_query(names.lookup_words(company, language))


@lru_cache(maxsize=2)
def matcher_for(tracked: tuple[Company, ...], language: str) -> names.Matcher:
    return names.Matcher(tracked, language)


def match_article(stored: StoredArticle, matcher: names.Matcher, language: str) -> MatchedArticle | None:
    """None if it mentions no company."""
    document = stored.document
    if not matcher.may_mention(document):
        return None
    spans = sentences.split_document(document, language)
    found = matcher.find(document, spans)
    return passages.matched_article(stored.id, stored.revision, document, spans, found) if found else None
