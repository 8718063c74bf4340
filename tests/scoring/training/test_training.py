import random
from pathlib import Path

import pytest
import torch

from scoring.tone.cascade import Cascade
from scoring.tone.hardware import claim_device
from scoring.tone.hub import ModelOptions
from scoring.tone.network import Network
from scoring.tone.shipped import FOLDER, SMALL
from scoring.tone.tokens import load_tokenizer
from scoring.training import examples, mix
from scoring.training.adapters import Learner
from scoring.training.calibration import choose_rules, unbiased_rule
from scoring.training.fitting import Schedule, fit, lessons_from
from store.errors import UserError
from store.records import Span, Tone

WRITTEN = examples.read_written(*sorted(examples.WRITTEN.glob("*.txt")))


def test_a_written_line_gives_its_companies():
    example = examples.parse_written("0 {„Altrena“|+} aplenkė {SOD|-}.")
    assert (example.text, example.tone) == ("„Altrena“ aplenkė SOD.", Tone.NEUTRAL)
    assert example.companies == ((Span(0, 9), Tone.POSITIVE), (Span(18, 21), Tone.NEGATIVE))


@pytest.mark.parametrize("line", ["Be žymės.", "+ {„Altrena“} auga.", "+ {„Altrena“|x} auga."])
def test_a_broken_line_is_refused(line):
    with pytest.raises(UserError, match="not a labelled sentence"):
        examples.parse_written(line)


def test_our_sentences_are_many_and_apart_from_the_test_cases():
    tested = examples.read_written(Path(__file__).parents[1] / "tone" / "toward-company.txt")
    texts = {example.text for example in WRITTEN}
    assert len(texts) >= 6000
    assert not texts & {example.text for example in tested}


def test_no_test_or_held_back_sentence_is_trained_on(shared_data):
    data = shared_data / "tone"
    trained = {example.text for example in mix.pass_examples(data, 0) + examples.read_unlabelled(data)}
    kept_out = examples.read_news(data, "test") + examples.read_dutch(data, "test")
    assert not trained & {example.text for example in kept_out + mix.read_mix(data, held_back=True).news}


def test_training_learns_resumes_and_gives_weights_that_a_network_reads(tmp_path):
    folder = SMALL.model.locate(ModelOptions())
    lessons = lessons_from(WRITTEN[:8], load_tokenizer(folder), random.Random(0))
    torch.manual_seed(0)
    schedule, checkpoint = Schedule(passes=40, rate=5e-3), tmp_path / "checkpoint.pt"
    fit(Learner(folder, depth=3, frozen=1, rank=4), lambda _: lessons, schedule, checkpoint)
    resumed = Learner(folder, depth=3, frozen=1, rank=4)
    fit(resumed, pytest.fail, schedule, checkpoint)
    weights = {name: weight.detach() for name, weight in resumed.weights.items()}
    found = Network(folder, 3, weights, *claim_device()).probabilities(lessons)
    assert [found[each].argmax() for each in lessons] == [wanted[-1].argmax() for wanted in lessons.values()]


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
