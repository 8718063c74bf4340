"""Choosing the cuts, and when to ask the large model, on sentences that training held back."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from scoring.tone.model.cascade import Cascade, blend, doubt
from scoring.tone.model.manifest import Rule
from store.records import Tone
from training.examples import Cases

REREAD_SHARE = {"default": 0.7, "fast": 0.06}
"""Of the tokens: as much as each tool's speed allows. `default` must stay within 0.01 of α of rereading all."""
STEM_SHARE = {"default": 0, "fast": 0.3}
"""The stems help only where the large model is seldom asked, and they cannot tell one company from another."""


def choose_rules(cascade: Cascade, cases: Cases) -> dict[str, Rule]:
    whole = [(parts[0], tone) for passage, tone in cases if len(parts := cascade.parts(passage)) == 1]
    sentences, tones = zip(*whole, strict=True)
    answers = (network.probabilities(sentences) for network in (cascade.small, cascade.large))
    small, large = (torch.stack([found[sentence] for sentence in sentences]) for found in answers)
    stems, sizes = cascade.by_stems(sentences), torch.tensor([len(sentence.ids) for sentence in sentences])
    rules = {}
    for name, share in REREAD_SHARE.items():
        stem_share = 0 if sentences[0].targets else STEM_SHARE[name]
        first = small.lerp(stems, stem_share)
        doubts = torch.tensor(list(map(doubt, sentences, first)))
        limit = round(doubts.repeat_interleave(sizes).quantile(1 - share).item(), 5)
        odds = torch.where(doubts[:, None] > limit, blend(first, large), first)
        rules[name] = replace(unbiased_rule(odds, tones, limit), stem_share=stem_share)
    return rules


def unbiased_rule(odds: Tensor, tones: Sequence[Tone], doubt_above: float) -> Rule:
    """Cuts that give each tone its true share, so that the errors cancel in an index.

    A thousand labels fix a share only to a point or so, so they are averaged with the model's own expectation.
    """
    counted = torch.tensor([tones.count(tone) / len(tones) for tone in Tone])
    negative, _, positive = ((counted + odds.mean(0)) / 2).tolist()
    scores = odds[:, 2] - odds[:, 0]
    return Rule(round(scores.quantile(negative).item(), 3), round(scores.quantile(1 - positive).item(), 3), doubt_above)
