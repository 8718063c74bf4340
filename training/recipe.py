"""How the built-in weights and rules are made."""

import random
from pathlib import Path

import torch
from safetensors.torch import save_file

from scoring.tone.model.cascade import Cascade
from scoring.tone.model.hub import ModelOptions
from scoring.tone.model.manifest import LARGE, RULES, RULES_FILE, SMALL, STEMS_FILE, TRAINED_TOOLS, Base, Rules
from scoring.tone.model.masking import mask_names
from scoring.tone.model.tokens import load_tokenizer
from training.adapters import TrainableModel
from training.calibration import choose_rules
from training.examples import company_cases, sentence_cases
from training.fitting import Errors, Schedule, fit, soft_labels
from training.input_ranges import input_ranges
from training.mix import read_examples, read_mix
from training.stem_fitting import fit_stems

RANGE_SENTENCES = 100


class Recipe:
    """`work` keeps the checkpoints, so a run that was stopped carries on from its last whole pass."""

    def __init__(self, data: Path, articles: Path, work: Path, out: Path, options: ModelOptions) -> None:
        self._data, self._work, self._out, self._options = data, work, out, options
        rng = random.Random(0)
        self._examples = read_examples(data, articles, rng)
        self._labels = soft_labels(self._examples, load_tokenizer(SMALL.model.locate(options)), rng)

    def train(self) -> None:
        """The small model goes first, so that the large one need not spend long on what is easy."""
        small, errors = self._train(
            SMALL, frozen_layers=0, rank=48, schedule=Schedule(passes=4, rate=6e-4), expected={}
        )
        large, _ = self._train(LARGE, frozen_layers=7, rank=16, schedule=Schedule(passes=4, rate=4e-4), expected=errors)
        sample = random.Random(0).sample(list(self._labels), RANGE_SENTENCES)
        ranges = input_ranges(LARGE.model.locate(self._options), LARGE.depth, large, sample)
        save_file(small, self._out / SMALL.weights_file)
        save_file(large | ranges, self._out / LARGE.weights_file)
        graded = [example for example in self._examples if example.odds]
        texts, odds = [mask_names(each.text).text for each in graded], [each.odds for each in graded]
        save_file(fit_stems(texts, torch.tensor(odds)), self._out / STEMS_FILE)

    def calibrate(self) -> None:
        cascade = Cascade(self._out, self._options)
        held_back = read_mix(self._data, held_back=True)
        sentence = choose_rules(cascade, sentence_cases(held_back.news))
        company = choose_rules(cascade, company_cases(held_back.written))
        rules = {name: Rules(sentence[name], company[name]) for name in TRAINED_TOOLS}
        (self._out / RULES_FILE).write_bytes(RULES.dump_json(rules, indent=2) + b"\n")

    def _train(
        self, base: Base, frozen_layers: int, rank: int, schedule: Schedule, expected: Errors
    ) -> tuple[dict[str, torch.Tensor], Errors]:
        torch.manual_seed(0)
        model = TrainableModel(base.model.locate(self._options), base.depth, frozen_layers, rank)
        errors = fit(model, self._labels, schedule, (self._work / base.weights_file).with_suffix(".pt"), expected)
        return {name: weight.detach().to("cpu", torch.float16) for name, weight in model.weights.items()}, errors
