import logging
import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from atgarsis.settings import Settings
from atgarsis.wiring.tone_tools import open_tool
from scoring.tone.external.translation import Translator
from scoring.tone.tool import Passage, ToolUnavailable
from store.errors import UserError
from store.scoring import counts, tool_versions
from tests.invented_news import NOW, article, process, publish, track
from tests.scoring.tone.external.services import KEY, CoreNlp, Google, google_error, serving


@pytest.fixture
def google():
    with serving(Google()) as service:
        yield service


@pytest.fixture
def corenlp():
    with serving(CoreNlp()) as service:
        yield service


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def configured(google, corenlp):
    translate = f"{google.url}/language/translate/v2"
    return {"google_api_key": KEY, "google_translate_url": translate, "corenlp_url": corenlp.url}


@pytest.fixture
def predict(home, configured):
    def run(*texts, **changed):
        tool = open_tool(Settings(home=home, **configured | changed), "corenlp")
        return [each.tone for each in tool.predict([Passage(text) for text in texts])]

    return run


def test_five_classes_fold_to_three_with_one_label_a_sentence(predict, corenlp):
    assert predict("Siaubinga", "Blogai", "Šiaip", "Gerai", "Puiku", " ", "Gerai. R&D") == [-1, -1, 0, 1, 1, 0, 1]
    assert {"Šiaip", "good. R&D"} <= set(corenlp.read)


def test_nothing_is_paid_for_twice(predict, google):
    predict("Gerai", "Gerai", "Blogai")
    predict("Blogai", "Puiku")
    assert google.billed == ["Gerai", "Blogai", "Puiku"]


def test_requests_stay_within_googles_limits(predict):
    texts = [f"Gerai {n}" for n in range(130)] + [f"Gerai {n} {'ž' * 4900}" for n in range(12)]
    assert predict(*texts) == [1] * 142


@pytest.mark.parametrize("missing", ["google_api_key", "corenlp_url"])
def test_no_text_leaves_unless_both_services_are_set(predict, google, missing):
    with pytest.raises(UserError, match="set ATGARSIS_GOOGLE_API_KEY and ATGARSIS_CORENLP_URL"):
        predict("Gerai", **{missing: ""})
    assert not google.billed


def test_the_cap_stops_new_text_until_the_next_month(configured, home):
    def translate(text, when):
        translator = Translator(configured["google_translate_url"], KEY, "lt", 10, home / "t.sqlite", lambda: when)
        return translator.translate([text])[text]

    assert translate("Blogai", NOW) == "bad"
    with pytest.raises(ToolUnavailable, match="cap of 10 characters"):
        translate("Gerai", NOW)
    assert (translate("Blogai", NOW), translate("Gerai", NOW + timedelta(days=31))) == ("bad", "good")


def test_the_cap_holds_across_processes(cli, configured, google):
    settings = {name.upper(): value for name, value in configured.items()} | {"TRANSLATION_MONTHLY_CHARACTERS": 15}
    with ThreadPoolExecutor() as pool:
        runs = pool.map(
            lambda n: cli("tone", "--tool", "corenlp", stdin=f"Gerai {n}", check=False, **settings), range(3)
        )
    assert sorted(run.stdout[:8] for run in runs) == ["", "positive", "positive"]
    assert len(google.billed) == 2


@pytest.mark.parametrize(
    ("answer", "cause", "is_refunded"),
    [
        (google_error(403, "Daily Limit Exceeded", "dailyLimitExceeded"), "Daily Limit Exceeded", True),
        (google_error(403, f"Consumer 'api_key:{KEY}' has been suspended.", "forbidden"), "suspended", True),
        ((503, "<html>Service Unavailable</html>"), "status 503", True),
        ((200, {"data": {"translations": []}}), "could not be read", False),
        ((None, "hangs up"), "cannot be reached", False),
    ],
)
def test_googles_errors_give_no_label_and_never_the_key(predict, google, caplog, answer, cause, is_refunded):
    caplog.set_level(logging.DEBUG)
    google.answer = answer
    with pytest.raises(ToolUnavailable, match=cause) as raised:
        predict("Gerai", translation_monthly_characters=5)
    assert KEY not in str(raised.value) + caplog.text
    google.answer = None
    assert predict("Gerai", translation_monthly_characters=5 if is_refunded else 10) == [1]
    with pytest.raises(ToolUnavailable, match="cap"):
        predict("a", translation_monthly_characters=5 if is_refunded else 10)


def test_a_wrong_key_is_named(predict):
    with pytest.raises(ToolUnavailable, match="API key not valid"):
        predict("Gerai", google_api_key="another")


def test_a_service_that_is_down_costs_nothing(predict, google, closed_port, caplog):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(ToolUnavailable, match=r"CoreNLP at 127\S+ cannot be reached") as raised:
        predict("Gerai", corenlp_url=closed_port.replace("//", "//me:secret@"))
    with pytest.raises(ToolUnavailable, match="Google Translate cannot be reached"):
        predict("Gerai", google_translate_url=closed_port)
    assert not google.billed
    assert "secret" not in str(raised.value) + caplog.text
    assert predict("Gerai", translation_monthly_characters=5) == [1]


@pytest.mark.parametrize("answer", [(500, "java.lang.OutOfMemoryError"), (200, "<html>"), (200, {"sentences": [{}]})])
def test_a_broken_corenlp_gives_no_label(predict, corenlp, answer):
    corenlp.answer = answer
    with pytest.raises(ToolUnavailable):
        predict("Gerai")


def test_an_outage_leaves_articles_pending_and_one_bad_sentence_blocks_no_others(conn, home, configured, corenlp):
    tool = open_tool(Settings(home=home, **configured), "corenlp")
    track(conn, "Zentvo")
    corenlp.answer = 503, "server is not ready yet."
    with pytest.raises(ToolUnavailable):
        publish(conn, article("„Zentvo“ žinios", "Viskas gerai."), article("„Zentvo“ byla", "Labai painu."), tool=tool)
    version = tool_versions.shown(conn, "corenlp").id
    assert counts.progress(conn, version) == counts.Progress(scored=0, pending=2, set_aside=0)
    corenlp.answer = None
    process(conn, tool)
    assert counts.progress(conn, version) == counts.Progress(scored=1, pending=0, set_aside=1)
