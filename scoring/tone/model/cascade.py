"""The small model reads everything, and the large one what the small one is unsure of."""

import math
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from scoring.tone.model.conversion import cache_folder
from scoring.tone.model.hardware import claim_hardware
from scoring.tone.model.hub import ModelOptions
from scoring.tone.model.manifest import BASES, STEMS_FILE, Rule, Rules
from scoring.tone.model.masking import mask_names
from scoring.tone.model.network import AdaptedModel
from scoring.tone.model.stems import stem_probabilities
from scoring.tone.model.tokens import Tokens, load_tokenizer, tokenize, windows
from scoring.tone.tool import Passage
from store.records import Prediction, Tone

LARGE_SHARE = 0.8
LARGE_NEEDS_TOKENS = 8
"""The large model takes anything shorter, even "Pajamos augo.", for a neutral fragment."""
NOTHING_SAID = Prediction(Tone.NEUTRAL, 0.0, (0.0, 1.0, 0.0))


def doubt(sentence: Tokens, odds: Tensor) -> float:
    """The expected squared error of the safest label, as ordinal α counts it, discounted by the cost of rereading."""
    if len(sentence.ids) < LARGE_NEEDS_TOKENS:
        return 0.0
    negative, neutral, positive = odds.tolist()
    error: float = min(neutral + 4 * positive, negative + positive, neutral + 4 * negative)
    return error / math.sqrt(len(sentence.ids))


def blend(small: Tensor, large: Tensor) -> Tensor:
    return torch.lerp(small, large, LARGE_SHARE)


class Cascade:
    def __init__(self, weights: Path, options: ModelOptions) -> None:
        folders = [base.model.locate(options) for base in BASES]
        self._tokenizer = load_tokenizer(folders[0])  # the models share a vocabulary
        files, hardware = [weights / base.weights_file for base in BASES], claim_hardware()
        self.small, self.large = [
            AdaptedModel(folder, base.depth, load_file(file), hardware, cache_folder(folder, file))
            for base, folder, file in zip(BASES, folders, files, strict=True)
        ]
        self._stems = {name: weight.float() for name, weight in load_file(weights / STEMS_FILE).items()}

    def by_stems(self, sentences: Sequence[Tokens]) -> Tensor:
        return stem_probabilities(self._stems, [self._tokenizer.decode(sentence.ids) for sentence in sentences])

    def parts(self, passage: Passage) -> list[Tokens]:
        return windows(tokenize(self._tokenizer, mask_names(passage.text, [passage.target] if passage.target else [])))

    def predict(self, passages: Sequence[Passage], rules: Rules) -> list[Prediction]:
        parts = {passage: self.parts(passage) for passage in dict.fromkeys(passages)}
        found = self.small.probabilities(part for each in parts.values() for part in each)
        if helped := [part for part in found if _rule(rules, part).stem_share]:
            for part, odds in zip(helped, self.by_stems(helped), strict=True):
                found[part] = found[part].lerp(odds, _rule(rules, part).stem_share)
        unsure = (part for part, odds in found.items() if doubt(part, odds) > _rule(rules, part).doubt_above)
        found |= {part: blend(found[part], odds) for part, odds in self.large.probabilities(unsure).items()}
        predictions = {
            passage: _prediction([found[part] for part in each], _rule(rules, each[0])) if each else NOTHING_SAID
            for passage, each in parts.items()
        }
        return [predictions[passage] for passage in passages]


def _rule(rules: Rules, part: Tokens) -> Rule:
    return rules.company if part.targets else rules.sentence


def _prediction(parts: Sequence[Tensor], rule: Rule) -> Prediction:
    odds = parts[0]
    if len(parts) > 1:
        # A part counts by how much tone it has, so that a long list cannot drown the point of its sentence.
        stacked = torch.stack(list(parts))
        weights = (1 - stacked[:, 1]) ** 4 + 1e-12
        odds = weights @ stacked / weights.sum()
    negative, neutral, positive = odds.tolist()
    return Prediction(rule.tone(positive - negative), positive - negative, (negative, neutral, positive))
