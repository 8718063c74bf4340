"""Choosing the cuts, and when to ask the large model, on sentences that training held back."""

from collections.abc import Sequence

import torch
from torch import Tensor

from scoring.tone.cascade import Cascade, second_opinion
from scoring.tone.shipped import Rule
from scoring.training.examples import Cases
from scoring.validation.agreement import agreement
from store.records import Tone

ALPHA_GIVEN_UP = 0.005


def choose_rules(cascade: Cascade, cases: Cases) -> dict[str, Rule]:
    whole = [(parts[0], tone) for passage, tone in cases if len(parts := cascade.parts(passage)) == 1]
    sentences, tones = zip(*whole, strict=True)
    answers = (network.probabilities(sentences) for network in cascade.networks)
    small, large = (torch.stack([found[sentence] for sentence in sentences]) for found in answers)
    return {"default": cascade_rule(small, large, tones), "fast": unbiased_rule(small, tones)}


def unbiased_rule(odds: Tensor, tones: Sequence[Tone], sure_from: float = 0.0) -> Rule:
    """Cuts that give each tone its true share, so that the errors cancel in an index.

    A thousand labels fix a share only to a point or so, so they are averaged with the model's own expectation.
    """
    counted = torch.tensor([tones.count(tone) / len(tones) for tone in Tone])
    negative, _, positive = ((counted + odds.mean(0)) / 2).tolist()
    scores = odds[:, 2] - odds[:, 0]
    return Rule(round(scores.quantile(negative).item(), 3), round(scores.quantile(1 - positive).item(), 3), sure_from)


def cascade_rule(small: Tensor, large: Tensor, tones: Sequence[Tone]) -> Rule:
    """Asks the large model less and less often, until that starts to cost agreement."""
    both = second_opinion(small, large)
    chosen = unbiased_rule(both, tones, 1.0)
    floor = _alpha(chosen, both, tones) - ALPHA_GIVEN_UP
    for percent in range(99, 33, -1):
        odds = torch.where(small.amax(1, keepdim=True) < percent / 100, both, small)
        rule = unbiased_rule(odds, tones, percent / 100)
        if _alpha(rule, odds, tones) < floor:
            break
        chosen = rule
    return chosen


def _alpha(rule: Rule, odds: Tensor, tones: Sequence[Tone]) -> float:
    found = agreement(tones, [rule.tone(positive - negative) for negative, _, positive in odds.tolist()])
    return found.alpha if found else 0.0
