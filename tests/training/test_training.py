import random
from pathlib import Path

import pytest
import torch

from scoring.tone.model.cascade import Cascade
from scoring.tone.model.hardware import claim_hardware
from scoring.tone.model.hub import ModelOptions
from scoring.tone.model.manifest import FOLDER, SMALL
from scoring.tone.model.network import AdaptedModel
from scoring.tone.model.stems import stem_probabilities
from scoring.tone.model.tokens import load_tokenizer
from store.errors import UserError
from store.records import Span, Tone
from training import examples, graded_news, mix
from training.adapters import TrainableModel
from training.calibration import choose_rules, unbiased_rule
from training.fitting import Schedule, fit, soft_labels
from training.stem_fitting import fit_stems

WRITTEN = examples.read_written(*sorted(examples.WRITTEN.glob("*.txt")))


def test_a_written_line_gives_its_companies():
    example = examples.parse_written("0 {„Altrena“|+} aplenkė {SOD|-}.")
    assert (example.text, example.tone) == ("„Altrena“ aplenkė SOD.", Tone.NEUTRAL)
    assert example.companies == ((Span(0, 9), Tone.POSITIVE), (Span(18, 21), Tone.NEGATIVE))


@pytest.mark.parametrize(("grade", "tone"), [("-2", -1), ("-1", 0), ("+1", 0), ("+2", 1)])
def test_a_doubtful_grade_has_a_tone_and_leaves_room_for_another(grade, tone):
    example = examples.parse_written(f"{grade} Gal ir taip.")
    assert (example.tone, sum(example.odds)) == (tone, pytest.approx(1))
    assert max(example.odds) < 1


@pytest.mark.parametrize("line", ["Be žymės.", "+ {„Altrena“} auga.", "+ {„Altrena“|x} auga."])
def test_a_broken_line_is_refused(line):
    with pytest.raises(UserError, match="not a labelled sentence"):
        examples.parse_written(line)


def test_our_sentences_are_many_and_apart_from_the_test_cases():
    tested = examples.read_written(Path(__file__).parents[1] / "scoring" / "tone" / "model" / "toward-company.txt")
    texts = {example.text for example in WRITTEN}
    assert len(texts) >= 6000
    assert not texts & {example.text for example in tested}


def test_no_test_or_held_back_sentence_is_trained_on(shared_data):
    data = shared_data / "tone"
    trained = {example.text for example in mix.read_examples(data, shared_data / "text", random.Random(0))}
    kept_out = examples.read_news(data, "test") + examples.read_dutch(data, "test")
    assert not trained & {example.text for example in kept_out + mix.read_mix(data, held_back=True).news}


def test_every_grade_finds_its_sentence(shared_data):
    data = shared_data / "tone"
    found = graded_news.read_graded(data, shared_data / "text") + examples.read_news(data, "train")
    keys = set(graded_news.GRADES_FILE.read_text(encoding="utf-8").split()[::2])
    assert keys == {graded_news.sentence_key(example.text) for example in found}


def test_a_missing_folder_of_articles_is_named(tmp_path):
    (tmp_path / "lt-unlabelled.txt").touch()
    with pytest.raises(UserError, match="nowhere"):
        graded_news.read_graded(tmp_path, tmp_path / "nowhere")


def test_an_english_row_that_is_repeated_counts_once(tmp_path):
    (tmp_path / "other-languages").mkdir()
    rows = "text,target,label\nA beats B,A,positive\nA beats B,B,negative\nA beats B,A,positive\n"
    (tmp_path / "other-languages" / "en-sentfin.csv").write_text(rows, encoding="utf-8")
    (example,) = examples.read_english_contrasts(tmp_path)
    assert example.companies == ((Span(0, 1), Tone.POSITIVE), (Span(8, 9), Tone.NEGATIVE))


def test_training_learns_resumes_and_gives_weights_that_a_network_reads(tmp_path):
    folder = SMALL.model.locate(ModelOptions())
    labels = soft_labels(WRITTEN[:8], load_tokenizer(folder), random.Random(0))
    torch.manual_seed(0)
    schedule, checkpoint = Schedule(passes=80, rate=5e-3), tmp_path / "checkpoint.pt"
    errors = fit(TrainableModel(folder, depth=3, frozen_layers=1, rank=4), labels, schedule, checkpoint, expected={})
    resumed = TrainableModel(folder, depth=3, frozen_layers=1, rank=4)
    assert fit(resumed, {}, schedule, checkpoint, expected={}) == errors
    weights = {name: weight.detach() for name, weight in resumed.weights.items()}
    found = AdaptedModel(folder, 3, weights, claim_hardware()).probabilities(labels)
    assert [found[each].argmax() for each in labels] == [wanted[-1].argmax() for wanted in labels.values()]


def test_stems_learn_a_word_in_any_form_and_pass_over_names():
    texts = ["Vėl bankrutavo.", "Jau bankrutuoja.", "Vėl suklestėjo.", "Jau suklestės."]
    weights = fit_stems(texts, torch.tensor([[1.0, 0, 0]] * 2 + [[0, 0, 1.0]] * 2))
    asked = ["Gresia bankrotas.", "Gali suklestėti.", "Tai Bankrotas.", "Tai Suklestėjimas.", "", "2027"]
    found = stem_probabilities({name: weight.float() for name, weight in weights.items()}, asked)
    assert (found[:, 2] - found[:, 0]).sign().tolist() == [-1, 1, 0, 0, 0, 0]


def simulated(noise, size=3000):
    """Probabilities, and tones drawn by them before `noise` blurs them."""
    torch.manual_seed(0)
    logits = 3 * torch.randn(size, 3) + torch.tensor([1.0, 2.0, 0.0])
    tones = [Tone(index - 1) for index in logits.softmax(-1).multinomial(1).flatten().tolist()]
    return (logits + noise * torch.randn(size, 3)).softmax(-1), tones


def test_the_cuts_leave_no_lean():
    odds, tones = simulated(noise=1)
    rule = unbiased_rule(odds, tones, doubt_above=0)
    assert abs(sum(rule.tone(positive - negative) for negative, _, positive in odds.tolist()) - sum(tones)) < 45


def test_fast_asks_the_large_model_less_often_than_default():
    rules = choose_rules(Cascade(FOLDER, ModelOptions()), examples.sentence_cases(WRITTEN[::300]))
    assert rules["fast"].doubt_above > rules["default"].doubt_above > 0


def test_renaming_keeps_the_other_companies_in_place():
    example = examples.parse_written("0 {„Altrena“|+} aplenkė {SOD|-} ir {„Giria“|-}.")
    for seed in range(8):
        swapped = mix.renamed(example, "Ilgas vardas", random.Random(seed))
        words = {swapped.text[slice(*span)] for span, _ in swapped.companies}
        assert "Ilgas vardas" in swapped.text
        assert len(words & {"„Altrena“", "SOD", "„Giria“"}) == 2
