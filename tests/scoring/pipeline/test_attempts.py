"""One article that makes a stage fail is set aside, and holds up no other."""

from dataclasses import replace

import pytest
from psycopg.errors import ProgramLimitExceeded

from scoring.companies.editing import save_company
from scoring.figures.completeness import completeness_of
from scoring.figures.sentences import explain
from scoring.language import sentences
from scoring.pipeline.attempts import retry_set_aside, run_tasks
from scoring.pipeline.ingest import ingest_articles
from scoring.stories import linking
from store.postgres.connection import DatabaseDown, connect
from store.scoring import labels, tasks, tool_versions
from store.scoring.backlog import backlog
from store.scoring.counts import Flag
from store.scoring.labels import Label
from tests.invented_news import BAD, GOOD, NOW, SCOPE, Failing, article, match_all, process, publish, track

POISON = "Šis sakinys nuodingas."


@pytest.fixture
def company(conn):
    return track(conn, "Vėjūna")


@pytest.fixture
def poisoned(monkeypatch):
    """Makes a function fail on a text with POISON, and gives the texts that it was called with."""

    def patch(module, name, error=None):
        sound, calls = getattr(module, name), []

        def failing(*texts):
            calls.append(texts)
            if any(POISON in text for text in texts):
                raise error or ValueError("cannot read it")
            return sound(*texts)

        monkeypatch.setattr(module, name, failing)
        return calls

    return patch


def news(count):
    return [article(f"„Vėjūnos“ {n} naujiena", GOOD) for n in range(count)]


def counted(conn, company):
    return set(SCOPE.counted(SCOPE.load(conn, [company.id])).article.tolist())


@pytest.mark.parametrize("error", [ValueError("cannot read it"), ProgramLimitExceeded("cannot read it")])
def test_an_article_that_fails_in_matching_is_set_aside_until_a_retry(conn, company, poisoned, monkeypatch, error):
    calls = poisoned(sentences, "split_document", error)
    bad, *good = publish(conn, article("„Vėjūnos“ bėdos", POISON), *news(200))
    assert counted(conn, company) == set(good)
    assert len(calls) < 3 * 200
    assert not backlog(conn, "keywords")
    assert completeness_of(conn, SCOPE, NOW.date()).unmatchable == 1
    (failure,) = tasks.failures(conn, tasks.UNMATCHED)
    assert (failure.article, failure.step) == (bad, "match")
    assert "cannot read it" in explain(conn, [bad], "keywords")[bad].error
    monkeypatch.undo()
    assert retry_set_aside(conn) == 1
    process(conn)
    assert counted(conn, company) == {bad, *good}


def test_an_article_that_fails_in_linking_is_not_counted_as_a_story_of_its_own(conn, company, poisoned, monkeypatch):
    poisoned(linking, "Wording")
    bad, *good = publish(conn, article("„Vėjūnos“ bėdos", POISON), *news(3))
    save_company(conn, replace(company, aliases=("Girvaltis",)))
    process(conn)
    assert counted(conn, company) == set(good)
    assert [(each.article, each.step) for each in tasks.failures(conn, tasks.UNMATCHED)] == [(bad, "link")]
    assert completeness_of(conn, SCOPE, NOW.date()).unmatchable == 1
    monkeypatch.undo()
    retry_set_aside(conn)
    process(conn)
    assert counted(conn, company) == {bad, *good}


def test_a_revision_that_cannot_be_matched_leaves_the_figure_and_the_next_one_returns(conn, company, poisoned):
    poisoned(sentences, "split_document")
    (first,) = news(1)
    (id_,) = publish(conn, first)
    for text in (POISON, f"{POISON} Vėl."):
        publish(conn, replace(first, text=text))
    assert len(tasks.failures(conn, tasks.UNMATCHED)) == 1
    assert SCOPE.load(conn, [company.id]).flags.tolist() == [Flag.SET_ASIDE]
    publish(conn, first)
    assert (counted(conn, company), tasks.failures(conn, tasks.UNMATCHED)) == ({id_}, [])


def test_an_outage_is_held_against_no_article(conn, company, poisoned):
    poisoned(sentences, "split_document", DatabaseDown("No space left on device"))
    ingest_articles(conn, [article("„Vėjūnos“ bėdos", POISON)], NOW)
    for _ in range(tasks.MAX_TRIES + 1):
        with pytest.raises(DatabaseDown):
            match_all(conn)
    assert (backlog(conn, "keywords").unmatched, tasks.failures(conn, tasks.UNMATCHED)) == (1, [])


def test_an_article_that_kills_the_matcher_waits_for_a_person(conn, database_url, company, monkeypatch):
    bad, *good = (each.id for each in ingest_articles(conn, [article("„Vėjūnos“ bėdos", POISON), *news(5)], NOW))
    split_document = sentences.split_document

    def die_on_it(text, language):
        if POISON in text:
            conn.execute("SELECT pg_terminate_backend(%s, 5000)", [worker.info.backend_pid])
        return split_document(text, language)

    monkeypatch.setattr(sentences, "split_document", die_on_it)
    for _ in range(tasks.MAX_TRIES):
        with pytest.raises(DatabaseDown), connect(database_url) as worker:
            match_all(worker)
    process(conn)
    assert counted(conn, company) == set(good)
    assert [(each.article, each.error) for each in tasks.failures(conn, tasks.UNMATCHED)] == [(bad, None)]
    assert (retry_set_aside(conn), retry_set_aside(conn, afresh=True)) == (0, 1)


def test_a_database_that_dies_while_saving_is_held_against_no_article(conn, database_url, company, monkeypatch):
    (stored,) = ingest_articles(conn, news(1), NOW)
    with monkeypatch.context() as patch:
        patch.setattr(
            labels, "save", lambda worker, *_: worker.execute("SELECT pg_terminate_backend(pg_backend_pid())")
        )
        for _ in range(tasks.MAX_TRIES + 1):
            with pytest.raises(DatabaseDown), connect(database_url) as worker:
                process(worker)
    process(conn)
    assert counted(conn, company) == {stored.id}


def test_an_article_that_a_tool_failed_on_is_scored_once_it_is_revised(conn, company):
    (first,) = news(1)
    (id_,) = publish(conn, replace(first, text=BAD), tool=Failing())
    assert counted(conn, company) == set()
    publish(conn, first, tool=Failing())
    assert counted(conn, company) == {id_}


def test_another_kind_of_label_needs_no_new_table(conn, company):
    """An invented tool for quotes uses the same versions, queue, tries and labels, and leaves the tones alone."""
    bad, good = publish(conn, *news(2))
    version = tool_versions.register(conn, "quotes", "keywords", "1", reads_target=False)
    tasks.add(conn, version.queue, [bad, good])
    quote = Label(1, 0.5, None, {"speaker": [0, 7]})

    def find_quotes(batch):
        if bad in {task.article for task in batch}:
            raise ValueError("cannot read it")
        labels.save(conn, version.id, "quote", {task.article: quote for task in batch})
        return lambda: tasks.finish(conn, version.queue, batch)

    while tasks.count(conn, [version.queue]):
        with tasks.claim(conn, version.queue, 10) as claimed:
            run_tasks(conn, claimed, find_quotes)
    assert labels.load(conn, version.id, "quote", [bad, good]) == {good: quote}
    assert [(each.article, each.step) for each in tasks.failures(conn, [version.queue])] == [(bad, "keywords")]
    assert counted(conn, company) == {bad, good}
