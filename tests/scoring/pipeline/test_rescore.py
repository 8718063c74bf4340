"""A new version of a tone tool, from its first article to the switch."""

from dataclasses import replace
from datetime import timedelta

import pytest

from scoring.figures.sentences import explain
from scoring.language.tables import Upload
from scoring.pipeline import score
from scoring.pipeline.attempts import retry_set_aside
from scoring.pipeline.corrections import correct, undo
from scoring.pipeline.ingest import ingest_articles
from scoring.tone.tool import ToolUnavailable
from scoring.validation.answers import stored_answers
from scoring.validation.coding import import_codes
from scoring.validation.team import score_coded
from store.records import Prediction, Tone
from store.review import coding
from store.review.corrections import Correction, CorrectionKind, Signature
from store.scoring import tool_versions
from tests.invented_news import (
    BAD,
    GOOD,
    NOW,
    SCOPE,
    Failing,
    Keywords,
    article,
    begin_rescoring,
    match_all,
    process,
    publish,
    track,
)

SIGNED = Signature("analitikė", NOW)
FINED = "„Vėjūnai“ skirta bauda."


@pytest.fixture
def company(conn):
    return track(conn, "Vėjūna")


def news(days, text=GOOD):
    return [article(f"„Vėjūnos“ {n} naujiena", text, published=NOW - timedelta(days=4 * n)) for n in days]


def scores(conn, company, **changes):
    scope = replace(SCOPE, **changes)
    return scope.scores(scope.counted(scope.load(conn, [company.id]))).tolist()


def shown(conn):
    return tool_versions.shown(conn, "keywords").version


def test_a_version_that_fails_on_everything_does_not_take_over(conn, company):
    publish(conn, *news(range(3), BAD))
    process(conn, Failing(version="2"))
    assert (shown(conn), scores(conn, company)) == ("1", [25] * 3)
    retry_set_aside(conn)
    process(conn, Keywords(version="2"))
    assert (shown(conn), scores(conn, company)) == ("2", [25] * 3)


@pytest.mark.parametrize(("failures", "version"), [(1, "2"), (2, "1")])
def test_one_article_in_fifty_may_be_set_aside(conn, company, failures, version):
    publish(conn, *news(range(failures), BAD), *news(range(failures, 50)))
    process(conn, Failing(version="2"))
    assert shown(conn) == version


def test_what_the_old_version_failed_on_is_not_held_against_the_new(conn, company):
    publish(conn, *news([0, 1], BAD), *news([2]), tool=Failing())
    process(conn, Failing(version="2"))
    assert shown(conn) == "2"


def test_a_company_added_meanwhile_takes_nothing_from_the_others_figures(conn, company):
    publish(conn, article("„Vėjūnos“ ir „Girvalčio“ naujienos", GOOD))
    begin_rescoring(conn)
    rival = track(conn, "Girvaltis")
    match_all(conn)
    assert (shown(conn), scores(conn, company), scores(conn, rival)) == ("1", [75], [])


def test_the_switch_does_not_wait_for_a_backfill(conn, company):
    publish(conn, *news(range(score.BATCH + 1)))
    ingest_articles(conn, news(range(40, 140)), NOW)
    match_all(conn)
    begin_rescoring(conn, batches=1)
    assert shown(conn) == "1"
    begin_rescoring(conn, batches=1)
    assert (shown(conn), len(scores(conn, company))) == ("2", 2 * score.BATCH)


class Discerning(Keywords):
    """Nothing is ever positive or negative toward a company."""

    def predict(self, passages):
        answers = zip(passages, super().predict(passages), strict=True)
        return [Prediction(Tone.NEUTRAL, 0) if passage.target else answer for passage, answer in answers]


def test_a_correction_keeps_the_focused_tone_that_it_had_reached(conn, company):
    (story,) = publish(conn, article("Naujienos", FINED))
    process(conn, Discerning("other"))
    correction = Correction(story, CorrectionKind.TONE, SIGNED, sentence=FINED, tone=Tone.POSITIVE)
    made = correct(conn, correction)
    for version in "23":
        process(conn, Discerning(version=version))
        assert (shown(conn), scores(conn, company, focused=True)) == (version, [100])
    assert explain(conn, [story], "keywords")[story].sentences[1].toward[company.id].tone == Tone.POSITIVE
    assert scores(conn, company, focused=True, corrected=False) == [50]
    assert scores(conn, company, focused=True, tool="other") == [50]
    second = correct(conn, replace(correction, tone=Tone.NEGATIVE))
    assert scores(conn, company, focused=True) == [0]
    for each in (second, made):
        undo(conn, each, SIGNED)
    assert scores(conn, company, focused=True) == [50]


def test_a_correction_that_had_not_reached_the_focused_tone_still_does_not(conn, company):
    (story,) = publish(conn, article("Naujienos", FINED), tool=Discerning())
    correct(conn, Correction(story, CorrectionKind.TONE, SIGNED, sentence=FINED, tone=Tone.POSITIVE))
    process(conn, Discerning(version="2"))
    assert scores(conn, company, focused=True) == [50]


@pytest.fixture
def coded(conn):
    """Gives the tool's tones of two coded texts that are in no article."""
    table = f"text,coder,tone\n{GOOD},Ona,positive\n{BAD},Ona,negative\n"
    import_codes(conn, Upload("kodai.csv", table.encode()), "Ona", "lt", NOW)
    score_coded(conn, [Keywords()])
    return lambda: [answer and answer.tone for answer in stored_answers(conn, "keywords", coding.items(conn))]


def test_coded_texts_are_scored_before_the_switch(conn, coded):
    process(conn, Keywords(version="2"))
    assert (shown(conn), coded()) == ("2", [Tone.POSITIVE, Tone.NEGATIVE])


def test_the_switch_waits_for_a_tool_that_is_down_but_not_for_one_coded_text(conn, coded):
    tool = Failing(version="2")
    tool.failure = ToolUnavailable("no model")
    with pytest.raises(ToolUnavailable):
        process(conn, tool)
    assert shown(conn) == "1"
    process(conn, Failing(version="2"))
    assert (shown(conn), coded()) == ("2", [Tone.POSITIVE, None])
