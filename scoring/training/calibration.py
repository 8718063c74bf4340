"""Choosing the cuts, and when to ask the large model, on sentences that training held back."""

from collections.abc import Sequence

import torch
from torch import Tensor

from scoring.tone.cascade import Cascade, doubt, second_opinion
from scoring.tone.shipped import Rule
from scoring.training.examples import Cases
from store.records import Tone

REREAD_SHARE = {"default": 0.65, "fast": 0.05}
"""Of the tokens. Below its share `default` gives up over 0.01 of α, and above its share `fast` is no longer fast."""


def choose_rules(cascade: Cascade, cases: Cases) -> dict[str, Rule]:
    whole = [(parts[0], tone) for passage, tone in cases if len(parts := cascade.parts(passage)) == 1]
    sentences, tones = zip(*whole, strict=True)
    answers = (network.probabilities(sentences) for network in (cascade.small, cascade.large))
    small, large = (torch.stack([found[sentence] for sentence in sentences]) for found in answers)
    doubts = torch.tensor(list(map(doubt, sentences, small)))
    of_tokens = doubts.repeat_interleave(torch.tensor([len(sentence.ids) for sentence in sentences]))
    rules = {}
    for name, share in REREAD_SHARE.items():
        limit = round(of_tokens.quantile(1 - share).item(), 5)
        odds = torch.where(doubts[:, None] > limit, second_opinion(small, large), small)
        rules[name] = unbiased_rule(odds, tones, limit)
    return rules


def unbiased_rule(odds: Tensor, tones: Sequence[Tone], doubt_above: float) -> Rule:
    """Cuts that give each tone its true share, so that the errors cancel in an index.

    A thousand labels fix a share only to a point or so, so they are averaged with the model's own expectation.
    """
    counted = torch.tensor([tones.count(tone) / len(tones) for tone in Tone])
    negative, _, positive = ((counted + odds.mean(0)) / 2).tolist()
    scores = odds[:, 2] - odds[:, 0]
    return Rule(round(scores.quantile(negative).item(), 3), round(scores.quantile(1 - positive).item(), 3), doubt_above)
