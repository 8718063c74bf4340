from datetime import timedelta

import pytest

from scoring.figures.sentences import explain
from scoring.pipeline import score
from scoring.pipeline.attempts import retry_set_aside
from scoring.pipeline.ingest import ingest_articles
from scoring.pipeline.tools import register_tool
from scoring.tone.tool import ToolUnavailable
from store.postgres.connection import connect
from store.records import Prediction, Tone
from store.scoring import counts, tasks, tool_versions
from tests.invented_news import (
    BAD,
    GOOD,
    NOW,
    PLAIN,
    SCOPE,
    Failing,
    Keywords,
    article,
    match_all,
    process,
    publish,
    track,
)


@pytest.fixture
def company(conn):
    return track(conn, "Vėjūna")


def news(count):
    return [article(f"„Vėjūnos“ {n} naujiena", GOOD, published=NOW - timedelta(days=4 * n)) for n in range(count)]


def scores(conn, company):
    return SCOPE.scores(SCOPE.counted(SCOPE.load(conn, [company.id]))).tolist()


def backlog(conn):
    return counts.progress(conn, tool_versions.shown(conn, "keywords").id)


def test_only_articles_about_a_company_are_scored_and_a_repeated_sentence_once(conn, company):
    tool = Keywords()
    publish(conn, *news(40), article("Orai", PLAIN), tool=tool)
    texts = [passage.text for passage in tool.asked]
    assert (texts.count(GOOD), texts.count(PLAIN)) == (1, 0)
    assert scores(conn, company) == [75] * 40


def test_articles_matched_before_any_tool_ran_are_scored(conn, company):
    ingest_articles(conn, news(2), NOW)
    match_all(conn)
    process(conn)
    assert scores(conn, company) == [75, 75]


def test_figures_switch_to_a_new_version_only_when_it_is_complete(conn, company):
    class Gloomy(Keywords):
        def predict(self, passages):
            return [Prediction(Tone.NEGATIVE, -1)] * len(passages)

    publish(conn, *news(score.BATCH + 1))
    tool = Gloomy(version="2")
    score.score_next(conn, tool, register_tool(conn, tool))
    assert set(scores(conn, company)) == {75}
    process(conn, tool)
    assert scores(conn, company) == [0] * (score.BATCH + 1)
    assert [version.version for version in tool_versions.every(conn)] == ["2"]


def test_an_article_that_keeps_failing_is_set_aside_with_its_error_and_tried_again_later(conn, company):
    bad, *_ = publish(conn, article("„Vėjūnos“ bėdos", BAD), *news(3), tool=Failing())
    assert backlog(conn) == counts.Progress(scored=3, pending=0, set_aside=1)
    assert "cannot read it" in explain(conn, [bad], "keywords")[bad].error
    retry_set_aside(conn)
    process(conn)
    assert backlog(conn) == counts.Progress(scored=4, pending=0, set_aside=0)


def test_a_tool_that_cannot_run_leaves_the_articles_pending_however_often(conn, company):
    tool = Failing()
    tool.failure = ToolUnavailable("no model")
    ingest_articles(conn, [article("„Vėjūnos“ bėdos", BAD)], NOW)
    for _ in range(tasks.MAX_TRIES + 1):
        with pytest.raises(ToolUnavailable):
            process(conn, tool)
    assert backlog(conn) == counts.Progress(scored=0, pending=1, set_aside=0)


def test_two_workers_claim_different_articles_the_newest_first(conn, database_url, company):
    version = register_tool(conn, Keywords())
    ids = [each.id for each in ingest_articles(conn, news(5), NOW)]
    match_all(conn)
    with connect(database_url) as other:
        with tasks.claim(conn, version.queue, 2) as first, tasks.claim(other, version.queue, 2) as second:
            assert [{task.article for task in each} for each in (first, second)] == [{*ids[:2]}, {*ids[2:4]}]
        with tasks.claim(other, version.queue, 9) as again:
            assert {task.article for task in again} == set(ids)
