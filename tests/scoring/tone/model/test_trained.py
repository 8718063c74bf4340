"""The built-in tools, on the real models. Companies and sentences here are invented."""

from functools import cache
from pathlib import Path

import pytest

from atgarsis.settings import read_settings
from atgarsis.wiring.tone_tools import BUILTIN_MODELS, open_tool
from scoring.tone.model import manifest
from scoring.tone.model.hardware import FULL_PRECISION
from scoring.tone.tool import Passage
from store.records import Span, Tone
from training import examples
from training.evaluation import measure
from training.mix import is_held_back

TOWARD_COMPANY = examples.read_written(Path(__file__).with_name("toward-company.txt"))
PLAIN = {
    "Bendrovės pelnas išaugo dvigubai, o klientai labai patenkinti.": Tone.POSITIVE,
    "Gamykla bankrutavo, šimtai žmonių neteko darbo.": Tone.NEGATIVE,
    "Posėdis vyks antradienį.": Tone.NEUTRAL,
    "": Tone.NEUTRAL,
    "  ": Tone.NEUTRAL,
}


@pytest.fixture(scope="module")
def tools():
    load = cache(lambda name: open_tool(read_settings(), name))
    yield load
    load.cache_clear()


def tones(tool, passages):
    return [prediction.tone for prediction in tool.predict(passages)]


def toward(words, text):
    return Passage(text, (Span(text.index(words), text.index(words) + len(words)),))


@pytest.mark.parametrize("name", BUILTIN_MODELS)
def test_plain_sentences(tools, name):
    assert tools(name).predict([]) == []
    assert tones(tools(name), [Passage(text) for text in PLAIN]) == list(PLAIN.values())


@pytest.mark.parametrize("name", BUILTIN_MODELS)
def test_the_end_of_a_very_long_sentence_counts(tools, name):
    opening = "Bendrovė turi padalinius " + "Vilniuje, Kaune, Klaipėdoje, Šiauliuose, Alytuje, Utenoje, " * 30
    ending = "tačiau ji bankrutavo, apgavo klientus ir patyrė siaubingų nuostolių."
    assert tones(tools(name), [Passage(opening + ending)]) == [Tone.NEGATIVE]


def test_winner_loser_and_bystander(tools):
    won = "„Altrena“ laimėjo bylą, o „Girios prekyba“ turės sumokėti milijoninę baudą."
    scene = "Prie „Sodžiaus“ parduotuvės automobilis mirtinai sužalojo pėsčiąjį."
    passages = [toward("Altrena", won), toward("Girios prekyba", won), toward("Sodžiaus", scene), Passage(scene)]
    assert tones(tools("default"), passages) == [Tone.POSITIVE, Tone.NEGATIVE, Tone.NEUTRAL, Tone.NEGATIVE]


def test_sentences_of_two_words(tools):
    passages = [Passage("Pajamos augo."), Passage("Tai blogai.")]
    assert tones(tools("default"), passages) == [Tone.POSITIVE, Tone.NEGATIVE]


def test_a_name_changes_nothing(tools):
    names = ["Altrena", "Nemuno linijos", "Aukso sėkmė", "Bėda"]
    texts = [f"„{name}“ svarsto keisti kainas." for name in names]
    assert len(set(tools("default").predict([Passage(text) for text in texts]))) == 1
    assert len(set(tools("default").predict([toward(name, f"{name} svarsto keisti kainas.") for name in names]))) == 1


def test_a_prediction_does_not_depend_on_its_batch(tools):
    passages = [Passage(example.text) for example in TOWARD_COMPANY[::25]]
    together = tools("default").predict(passages)
    alone = [tools("default").predict([passage])[0] for passage in passages]
    assert [prediction.tone for prediction in alone] == [prediction.tone for prediction in together]
    assert all(sum(prediction.probabilities) == pytest.approx(1, abs=1e-4) for prediction in together)


def test_full_precision_gives_the_same_labels(tools, monkeypatch):
    passages = [passage for passage, _ in examples.company_cases(TOWARD_COMPANY[::20])]
    usual = tones(tools("default"), passages)
    monkeypatch.setattr("scoring.tone.model.cascade.claim_hardware", lambda: FULL_PRECISION)
    precise = tones(open_tool(read_settings(), "default"), passages)
    assert sum(first != second for first, second in zip(usual, precise, strict=True)) <= 1


def test_accuracy_floor_toward_a_company(tools):
    assert measure(tools("default"), examples.company_cases(TOWARD_COMPANY[::2])).accuracy >= 0.95


def test_accuracy_floor_on_our_held_back_sentences(tools):
    written = examples.read_written(*sorted(examples.WRITTEN.glob("*.txt")))
    assert measure(tools("fast"), examples.sentence_cases(list(filter(is_held_back, written)))).alpha >= 0.8


@pytest.mark.parametrize(("name", "every", "floor"), [("default", 4, 0.76), ("fast", 2, 0.67)])
def test_accuracy_floor_on_news(tools, shared_data, name, every, floor):
    cases = examples.sentence_cases(examples.read_news(shared_data / "tone", "test"))
    assert measure(tools(name), cases[::every]).alpha >= floor


def test_the_version_follows_the_weights(tmp_path):
    for file in manifest.FOLDER.iterdir():
        (tmp_path / file.name).write_bytes(file.read_bytes())
    (tmp_path / manifest.LARGE.weights_file).write_bytes(b"retrained")
    assert manifest.weights_fingerprint("default", tmp_path) != manifest.weights_fingerprint("default")


def test_the_weights_fit_in_the_package():
    assert sum(file.stat().st_size for file in manifest.FOLDER.iterdir()) < 40_000_000


def test_the_model_card_gives_the_benchmark_figures():
    card = (Path(__file__).parents[4] / "docs" / "evidence.md").read_text(encoding="utf-8")
    for name in BUILTIN_MODELS:
        figures = manifest.benchmark_result(name)
        assert figures.version == open_tool(read_settings(), name).version
        assert f"{figures.alpha:.3f} ({figures.low:.2f}–{figures.high:.2f})" in card
    assert manifest.benchmark_result("dictionary") is None
