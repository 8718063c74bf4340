from dataclasses import replace

import psycopg
import pytest

from scoring.companies.editing import save_company
from scoring.figures.reputation import headline
from scoring.figures.sentences import explain
from scoring.pipeline.corrections import correct, orphans, undo
from store.errors import UserError
from store.records import Tone
from store.review.corrections import Correction, CorrectionKind, Signature
from tests.invented_news import BAD, NOW, PLAIN, SCOPE, Keywords, article, process, publish, track

SIGNED = Signature("analitikė", NOW, "ironija")
STORY = article("„Vėjūnos“ ir „Girvalčio“ naujienos", BAD, PLAIN, "„Vėjūnai“ skirta bauda.")


@pytest.fixture
def company(conn):
    return track(conn, "Vėjūna")


@pytest.fixture
def story(conn, company):
    return publish(conn, STORY)[0]


def ari(conn, company, **changes):
    scope = replace(SCOPE, **changes)
    figure = headline(scope.load(conn, [company.id]), scope)
    return figure and figure.mean


def test_a_tone_is_corrected_seen_without_and_undone(conn, company, story):
    made = correct(conn, Correction(story, CorrectionKind.TONE, SIGNED, sentence=BAD, tone=Tone.POSITIVE))
    assert (ari(conn, company), ari(conn, company, corrected=False)) == (50, 25)
    verdict = explain(conn, [story], "keywords")[story].sentences[1].overall
    assert (verdict.tone, verdict.by_tool.tone, verdict.correction.made) == (Tone.POSITIVE, Tone.NEGATIVE, SIGNED)
    for _ in range(2):
        undo(conn, made, replace(SIGNED, who="redaktorė"))
    assert ari(conn, company) == 25
    assert [each.undone.who for each in explain(conn, [story], "keywords")[story].corrections] == ["redaktorė"]


def test_the_focused_figure_follows_the_sentence_unless_it_has_its_own_correction(conn, company, story):
    sentence = Correction(story, CorrectionKind.TONE, SIGNED, sentence="„Vėjūnai“ skirta bauda.", tone=Tone.NEUTRAL)
    correct(conn, sentence)
    assert ari(conn, company, focused=True) == 50
    correct(conn, replace(sentence, company=company.id, tone=Tone.POSITIVE))
    assert (ari(conn, company, focused=True), ari(conn, company)) == (75, 37.5)


def test_a_correction_outlives_rescoring_and_revision_and_is_listed_when_its_sentence_goes(conn, company, story):
    correct(conn, Correction(story, CorrectionKind.TONE, SIGNED, sentence=BAD, tone=Tone.POSITIVE))
    publish(conn, replace(STORY, text=f"{PLAIN}\n{PLAIN}\nSkirta  bauda!"), tool=Keywords(version="2"))
    assert (ari(conn, company), orphans(conn, "lt")) == (62.5, [])
    publish(conn, replace(STORY, text=PLAIN))
    assert [each.sentence for each in orphans(conn, "lt")] == [BAD]


def test_not_this_company_lasts_through_archiving_and_spares_the_others(conn, company, story):
    rival = track(conn, "Girvaltis")
    correct(conn, Correction(story, CorrectionKind.NOT_THIS_COMPANY, SIGNED, company.id))
    for archived in (True, False):
        save_company(conn, replace(company, archived=archived))
        process(conn)
    assert (ari(conn, company), ari(conn, company, corrected=False), ari(conn, rival)) == (None, None, 25)


def test_an_excluded_article_returns_in_the_view_without_corrections(conn, company, story):
    correct(conn, Correction(story, CorrectionKind.EXCLUSION, SIGNED))
    assert (ari(conn, company), ari(conn, company, corrected=False)) == (None, 25)


def test_corrections_are_signed_and_never_deleted(conn, story):
    with pytest.raises(UserError, match="who made it"):
        correct(conn, Correction(story, CorrectionKind.EXCLUSION, replace(SIGNED, who=" ")))
    with pytest.raises(psycopg.errors.RaiseException, match="only ever added"):
        conn.execute("DELETE FROM corrections")
