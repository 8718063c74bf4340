"""How the shipped weights and rules are made."""

import logging
import random
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from scoring.tone.cascade import Cascade
from scoring.tone.hardware import claim_device
from scoring.tone.hub import ModelOptions
from scoring.tone.masking import mask_names
from scoring.tone.network import Network, is_head
from scoring.tone.shipped import LARGE, RULES, RULES_FILE, SMALL, TRAINED_TOOLS, Rules
from scoring.tone.tokens import WINDOW, load_tokenizer, tokenize
from scoring.training.adapters import Learner
from scoring.training.calibration import choose_rules
from scoring.training.examples import company_cases, read_unlabelled, sentence_cases
from scoring.training.fitting import Answers, Lessons, Schedule, fit, lessons_from
from scoring.training.mix import pass_examples, read_mix

log = logging.getLogger(__name__)

TEACHER_SHARE = 0.6
TEMPERATURE = 1.5
"""The large model ends its training too sure of itself. Its logits are divided by this."""


class Recipe:
    """`work` keeps the checkpoints, so a run that was stopped carries on from its last whole pass."""

    def __init__(self, data: Path, work: Path, out: Path, options: ModelOptions) -> None:
        self._data, self._work, self._out, self._options = data, work, out, options
        self._tokenizer = load_tokenizer(SMALL.model.locate(options))

    def train_large(self) -> Answers:
        torch.manual_seed(0)
        learner = Learner(LARGE.model.locate(self._options), LARGE.depth, frozen=7, rank=16)
        answers = fit(learner, self._lessons, Schedule(passes=3, rate=6e-4), self._work / "large.pt")
        for name in filter(is_head, learner.weights):
            learner.weights[name].data /= TEMPERATURE
        _save(learner, self._out / LARGE.weights_file)
        return answers

    def train_small(self, taught: Answers) -> None:
        """After a pass on the labels it also learns from the large model, which labels the unlabelled news."""
        unlabelled = self._label_with_large()

        def lessons_for(number: int) -> Lessons:
            lessons = self._lessons(number)
            if number == 0:
                return lessons
            for sentence in lessons.keys() & taught.keys():
                soft = (torch.tensor(taught[sentence]) / TEMPERATURE).softmax(-1)
                wanted = lessons[sentence]
                lessons[sentence] = wanted.lerp(soft * wanted.sum(-1, keepdim=True), TEACHER_SHARE)
            return unlabelled | lessons

        torch.manual_seed(0)
        learner = Learner(SMALL.model.locate(self._options), SMALL.depth, frozen=0, rank=32)
        fit(learner, lessons_for, Schedule(passes=3, rate=1.5e-3), self._work / "small.pt")
        _save(learner, self._out / SMALL.weights_file)

    def calibrate(self) -> None:
        cascade = Cascade(self._out, self._options)
        held_back = read_mix(self._data, held_back=True)
        sentence = choose_rules(cascade, sentence_cases(held_back.news))
        company = choose_rules(cascade, company_cases(held_back.written))
        rules = {name: Rules(sentence[name], company[name]) for name in TRAINED_TOOLS}
        (self._out / RULES_FILE).write_bytes(RULES.dump_json(rules, indent=2) + b"\n")

    def _lessons(self, number: int) -> Lessons:
        return lessons_from(pass_examples(self._data, number), self._tokenizer, random.Random(number))

    def _label_with_large(self) -> Lessons:
        log.info("labelling the unlabelled news")
        weights = load_file(self._out / LARGE.weights_file)
        large = Network(LARGE.model.locate(self._options), LARGE.depth, weights, *claim_device())
        sentences = (tokenize(self._tokenizer, mask_names(example.text)) for example in read_unlabelled(self._data))
        found = large.probabilities(sentence for sentence in sentences if len(sentence.ids) <= WINDOW)
        return {sentence: odds[None].clone() for sentence, odds in found.items()}


def _save(learner: Learner, file: Path) -> None:
    save_file({name: weight.detach().to("cpu", torch.float16) for name, weight in learner.weights.items()}, file)
