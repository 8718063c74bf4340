from collections import Counter
from dataclasses import replace
from random import Random

import psycopg
import pytest

from scoring.figures.reputation import headline
from scoring.language.tables import Upload
from scoring.pipeline.corrections import correct
from scoring.tone.lexicons.business import business_lexicon
from scoring.tone.model.manifest import benchmark_result
from scoring.tone.tool import ToolUnavailable
from scoring.validation.coding import Imported, code, import_codes, still_to_code
from scoring.validation.error_rates import error_corrected, error_rates
from scoring.validation.report import report
from scoring.validation.sampling import draw
from scoring.validation.team import score_coded, spreads, team_study
from scoring.validation.tool_accuracy import AccuracySource, tool_accuracy
from store.errors import UserError
from store.news import companies
from store.records import Tone
from store.review import coding
from store.review.coding import Unit
from store.review.corrections import Correction, CorrectionKind, Signature
from store.scoring import tool_versions
from store.scoring.tasks import Stage
from tests.invented_news import NOW, SCOPE, Keywords, article, process, publish, track
from tests.scoring.validation.coverage import code_a_sample, cover


def drawn(conn, size, unit=Unit.SENTENCE, seed=1):
    return draw(conn, unit, size, "lt", "Ona", NOW, Random(seed))


def imported(conn, text):
    return import_codes(conn, Upload("kodai.csv", text.encode()), "Ona", "lt", NOW)


def test_a_sample_takes_from_every_article_before_any_twice_and_never_repeats(conn):
    cover(conn, 10)
    assert drawn(conn, 7) + drawn(conn, 13, seed=2) == 20
    assert set(Counter(item.article for item in coding.items(conn)).values()) == {2}
    assert (drawn(conn, 500), drawn(conn, 500)) == (30, 0)
    assert len({item.text for item in coding.items(conn)}) == 50


def test_only_articles_that_count_are_drawn(conn):
    track(conn, "Zentvo")
    publish(
        conn,
        article("„Zentvo“ plečiasi. Kas toliau?", "Pelnas augo."),
        article("„Zentvo“ siūlo", "Pirkite.", sponsored=True),
        article("Orai", "Rytoj lis.", "Vėliau švis.", "Prognozę pateikė „Zentvo“."),
        article("Sportas", "Rungtynės baigėsi."),
    )
    assert (drawn(conn, 9, Unit.HEADLINE), drawn(conn, 9, Unit.ARTICLE)) == (1, 1)
    headline, whole = coding.items(conn)
    assert headline.text == "„Zentvo“ plečiasi. Kas toliau?"
    assert (whole.text, whole.sentences[-1]) == (f"{headline.text}\nPelnas augo.", "Pelnas augo.")


def test_coders_resume_skip_and_change_their_minds_and_nothing_is_overwritten(conn):
    cover(conn, 3)
    drawn(conn, 3)
    first, second, third = (item.id for item in coding.items(conn))
    code(conn, first, "Ona", Tone.POSITIVE, NOW)
    code(conn, first, " ona ", Tone.NEUTRAL, NOW)
    code(conn, second, "Ona", None, NOW)
    items = coding.items(conn)
    assert [item.codes for item in items] == [{"Ona": 0}, {"Ona": None}, {}]
    assert [item.id for item in still_to_code(items, "Ona", False)] == [third]
    assert [len(still_to_code(items, "Jonas", only)) for only in (False, True)] == [3, 1]
    with pytest.raises(psycopg.Error, match="only ever added"):
        conn.execute("DELETE FROM codes")
    with pytest.raises(UserError, match="name"):
        code(conn, third, " ", Tone.NEUTRAL, NOW)


def test_a_built_in_tool_shows_its_benchmark_until_the_team_has_coded(conn):
    accuracy = tool_accuracy(conn, "default")
    assert (accuracy.basis, accuracy.agreement.alpha) == (AccuracySource.SHIPPED, benchmark_result("default").alpha)


def test_the_benchmark_is_not_given_to_another_versions_tones(conn):
    tool_versions.register(conn, Stage.TONE, "default", "earlier", reads_target=True)
    tool_versions.register(conn, Stage.TONE, "default", benchmark_result("default").version, reads_target=True)
    assert tool_accuracy(conn, "default").basis is AccuracySource.NONE
    tool_versions.switch(conn, tool_versions.rescoring(conn, "default"))
    assert tool_accuracy(conn, "default").basis is AccuracySource.SHIPPED


def test_coding_validates_the_tool_and_corrects_the_figure(conn):
    company = cover(conn)
    assert tool_accuracy(conn, "keywords").basis is AccuracySource.NONE
    code_a_sample(conn, 40)
    assert tool_accuracy(conn, "keywords").basis is AccuracySource.NONE
    assert error_corrected(conn, SCOPE, [company]) == {}
    code_a_sample(conn, 260)
    accuracy = tool_accuracy(conn, "keywords")
    assert (accuracy.basis, accuracy.agreement.items) == (AccuracySource.TEAM, 300)
    assert headline(SCOPE.load(conn, [company]), SCOPE).mean == 50
    corrected = error_corrected(conn, SCOPE, [company])[company]
    assert corrected.mean == pytest.approx(60)
    assert 1 < corrected.margin < 10
    assert error_corrected(conn, replace(SCOPE, focused=True), [company]) == {}


def test_corrections_move_neither_the_error_rates_nor_the_corrected_figure(conn):
    company = cover(conn, 30)
    code_a_sample(conn, 150)
    before = error_rates(conn, "keywords").confusion.tolist(), error_corrected(conn, SCOPE, [company])
    for item in coding.items(conn):
        if "Laimėtas" in item.text:
            correct(
                conn,
                Correction(item.article, CorrectionKind.TONE, Signature("Ona", NOW), None, item.text, Tone.POSITIVE),
            )
    assert headline(SCOPE.load(conn, [company]), SCOPE).mean == 60
    assert (error_rates(conn, "keywords").confusion.tolist(), error_corrected(conn, SCOPE, [company])) == before


def test_codes_outlive_an_edited_article_and_a_new_version_of_the_tool(conn):
    track(conn, "Zentvo")
    publish(conn, article("„Zentvo“ žinios", "Pelnas augo.", url="https://aidas.example/a"))
    code_a_sample(conn, 2)
    publish(conn, article("„Zentvo“ žinios", "Visai kitas tekstas.", url="https://aidas.example/a"))
    process(conn, tool := Keywords(version="2"))
    assert report(team_study(conn, coding.items(conn), ["keywords"])).tools["keywords"].items == 2
    assert str(score_coded(conn, [tool])) == "Sentences newly scored. keywords: 0."
    assert report(team_study(conn, coding.items(conn), ["keywords"])).tools["keywords"].share_right == 1


def test_a_tool_that_is_down_does_not_keep_the_others_from_the_coded_texts(conn):
    class Down(Keywords):
        def predict(self, passages):
            raise ToolUnavailable("It is down.")

    imported(conn, "text,label\nPelnas augo.,positive")
    with pytest.raises(UserError, match="down: It is down"):
        score_coded(conn, [Down("down"), Keywords()])
    assert report(team_study(conn, coding.items(conn), ["keywords"])).tools["keywords"].items == 1


def test_an_import_joins_the_random_sample_only_by_id_and_text(conn):
    cover(conn, 2)
    drawn(conn, 2)
    first, second = coding.items(conn)
    table = f"id;tekstas;tonas;koduotojas\n{first.id};{first.text};teigiamas;Jonas\n999;{second.text};-1;"
    assert imported(conn, table) == Imported(in_sample=1, outside=1)
    assert imported(conn, table) == Imported(0, 0)
    assert [(bool(item.article), item.codes) for item in coding.items(conn)] == [
        (True, {"Jonas": 1}),
        (True, {}),
        (False, {"Ona": -1}),
    ]
    assert error_rates(conn, "keywords").sentences == 1


@pytest.mark.parametrize(("row", "cause"), [("Blogai.,gal", "row 3: 'gal' is not a tone"), (",1", "has no text")])
def test_a_refused_import_changes_nothing(conn, row, cause):
    with pytest.raises(UserError, match=cause):
        imported(conn, f"text,label\nGerai.,1\n{row}")
    assert coding.items(conn) == []


def test_a_company_moves_from_tool_to_tool(conn):
    cover(conn, 6)
    process(conn, business_lexicon("lt"))
    publish(conn, article("„Zentvo“ gavo baudą", "Skirta bauda."))
    (spread,) = spreads(conn, SCOPE, companies.tracked(conn), ["keywords", "lexicon", "not run yet"])
    assert {tool: (each.mean, each.articles) for tool, each in spread.by_tool.items()} == {
        "keywords": (50, 6),
        "lexicon": (60, 6),
    }
    assert spread.points == 10
