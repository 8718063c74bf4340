"""A large import beside the other writers."""

from dataclasses import replace

import pytest

from scoring.companies import editing
from scoring.pipeline import corrections, ingest
from scoring.pipeline.ingest import SaveOutcome, ingest_articles
from store.errors import UserError
from store.news import articles, search
from store.postgres.connection import column, connect, scalar
from store.postgres.locks import WriteLock, write_lock
from store.review.corrections import Correction, CorrectionKind, Signature, history
from tests.invented_news import BAD, GOOD, NOW, SCOPE, article, process, publish, track


@pytest.fixture
def other(database_url, monkeypatch):
    monkeypatch.setattr(ingest, "BATCH", 2)
    for module in (corrections, editing):
        monkeypatch.setattr(module, "SAVE_WAIT", 0.2)
    with connect(database_url) as other:
        yield other


def news(count, text=GOOD):
    return [article(f"„Vėjūnos“ {n} naujiena", text, url=f"https://aidas.example/n{n}") for n in range(count)]


def texts(conn):
    return column(conn, "SELECT text FROM articles ORDER BY key")


def exclude(conn, id_):
    return corrections.correct(conn, Correction(id_, CorrectionKind.EXCLUSION, Signature("analitikė", NOW)))


def test_batches_are_committed_but_readers_see_all_or_none(conn, other):
    publish(conn, *news(1, BAD))
    seen = []

    def advance(_):
        activity = "SELECT state FROM pg_stat_activity WHERE pid = %s"
        seen.append((texts(other), scalar(other, activity, [conn.info.backend_pid])))

    ingest_articles(conn, news(6), NOW, advance=advance)
    assert seen == [([BAD], "idle")] * 3
    assert texts(other) == [GOOD] * 6


def test_an_import_that_is_stopped_leaves_nothing_and_does_not_leak_into_the_next(conn, other):
    def stop(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ingest_articles(conn, news(6), NOW, advance=stop)
    ingest_articles(conn, [article("Kita", BAD)], NOW)
    assert texts(other) == [BAD]
    assert scalar(conn, "SELECT count(*) FROM article_words") == 1


def test_what_others_store_meanwhile_is_merged_not_doubled(conn, other):
    publish(conn, news(2, "Senas tekstas.")[1])
    merged_with = {}

    def merge(batch, known):
        merged_with.update({key: each.text for key, each in known.items()})
        return batch

    outcomes = ingest_articles(conn, news(3), NOW, merge, lambda _: ingest_articles(other, news(2, BAD), NOW))
    assert [each.outcome for each in outcomes] == [SaveOutcome.REVISED, SaveOutcome.REVISED, SaveOutcome.NEW]
    assert (texts(conn), set(merged_with.values())) == ([GOOD] * 3, {BAD})
    assert scalar(conn, "SELECT count(*) FROM article_words") == 3
    found = search.every(conn, articles.word_query([[["augo"]]]), search.Filters(NOW.date(), NOW.date()))
    assert sorted(found) == sorted(each.id for each in outcomes) == column(conn, "SELECT id FROM articles ORDER BY 1")


def test_people_save_while_an_import_is_being_published(conn, other):
    company = track(conn, "Vėjūna")
    (first,) = publish(conn, *news(1, BAD))
    # Until this transaction ends, the import holds all that it holds just before its commit.
    with conn.transaction():
        ingest_articles(conn, news(6), NOW)
        exclude(other, first)
        editing.save_company(other, replace(company, aliases=("Girvaltis",)))
    process(conn)
    assert len(SCOPE.counted(SCOPE.load(conn, [company.id]))) == 5


def test_a_save_that_has_to_wait_gives_up_with_a_message_and_changes_nothing(conn, other):
    company = track(conn, "Vėjūna")
    (id_,) = publish(conn, *news(1))
    with write_lock(other, WriteLock.COMPANIES), write_lock(other, WriteLock.COUNTS):
        for save in (lambda: exclude(conn, id_), lambda: editing.save_company(conn, replace(company, name="Kita"))):
            with pytest.raises(UserError, match="busy with other work"):
                save()
    assert (history(conn), editing.choose_companies(conn)) == ([], [company])
    assert exclude(conn, id_)
