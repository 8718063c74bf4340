"""The training loop."""

import logging
import random
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import torch
from more_itertools import chunked, flatten
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import cross_entropy

from scoring.tone.model.hardware import batch_threads
from scoring.tone.model.masking import mask_names
from scoring.tone.model.network import batches
from scoring.tone.model.tokens import WINDOW, Tokens, tokenize
from store.files.atomic import atomic_write
from training.adapters import TrainableModel
from training.examples import Example, certain

STEP_BATCHES = 2
GROUP = 4
WARM_UP = 0.03
# A company that is not asked about keeps its name unless it is in quotation marks, so training shows both forms.
MASKED_SHARE = 0.75
DUTCH_WEIGHT = 0.3
ALWAYS_KEPT_ABOVE = 0.3
"""The share of a label's probability that the model put on the wrong tone."""
LEAST_CHANCE = 0.2

log = logging.getLogger(__name__)
SoftLabels = dict[Tokens, Tensor]
"""The wanted probabilities, a row for the sentence and one for each company. A row's sum is its weight."""
Errors = dict[Tokens, float]
"""How wrong a model was when it last met each sentence."""


@dataclass(frozen=True, slots=True)
class Schedule:
    passes: int
    rate: float

    def rate_at(self, passes_done: float) -> float:
        progress = passes_done / self.passes
        return self.rate * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))


def soft_labels(examples: Sequence[Example], tokenizer: Tokenizer, rng: random.Random) -> SoftLabels:
    labels = {}
    for example in examples:
        companies = [
            (span, tone)
            for span, tone in example.companies
            if example.text[span.start] == "„" or example.tone is None or rng.random() < MASKED_SHARE
        ]
        tokens = tokenize(tokenizer, mask_names(example.text, [[span] for span, _ in companies]))
        odds = [example.odds or certain(example.tone), *(certain(tone) for _, tone in companies)]
        wanted = torch.tensor(odds, dtype=torch.float32)
        if len(tokens.ids) <= WINDOW:
            labels[tokens] = wanted * (DUTCH_WEIGHT if example.origin == "dutch" else 1)
    return labels


def fit(model: TrainableModel, labels: SoftLabels, schedule: Schedule, checkpoint: Path, expected: Errors) -> Errors:
    """Carries on from the checkpoint, which is saved after each pass.

    Sentences that are `expected` to be easy are mostly skipped. It returns the errors of the first pass, which show how
    hard each sentence is for a model that has not met it.
    """
    optimiser = torch.optim.AdamW(model.weights.values(), betas=(0.9, 0.99), weight_decay=0.05, fused=True)
    passes: list[Errors] = []
    if checkpoint.exists():
        with torch.serialization.safe_globals([Tokens]):
            weights, state, passes = torch.load(checkpoint)
        optimiser.load_state_dict(state)
        for name, weight in model.weights.items():
            weight.data.copy_(weights[name])
    for number in range(len(passes), schedule.passes):
        rng = random.Random(number)
        latest = ChainMap(*reversed(passes), expected)
        weighted = _thinned(labels, latest, rng)
        steps = list(chunked(batches(_shuffled(list(weighted), rng)), STEP_BATCHES))
        errors: Errors = {}
        for step, parts in enumerate(steps, 1):
            optimiser.param_groups[0]["lr"] = schedule.rate_at(number + (step - 0.5) / len(steps))
            errors |= {each: _error(odds, labels[each]) for each, odds in _step(model, optimiser, parts, weighted)}
            if step % 100 == 0:
                recent = fmean(list(errors.values())[-2000:])
                log.info("pass %d, step %d of %d: error %.3f", number + 1, step, len(steps), recent)
        passes.append(errors)
        with atomic_write(checkpoint) as written:
            torch.save((model.weights, optimiser.state_dict(), passes), written)
    return passes[0]


def _thinned(labels: SoftLabels, errors: Mapping[Tokens, float], rng: random.Random) -> SoftLabels:
    """The easier a sentence is, the more rarely it is kept, and the more it then counts."""
    kept = {}
    for sentence, wanted in labels.items():
        share = min(1, max(LEAST_CHANCE, errors.get(sentence, 1) / ALWAYS_KEPT_ABOVE))
        if rng.random() < share:
            kept[sentence] = wanted / share
    return kept


def _shuffled(sentences: list[Tokens], rng: random.Random) -> list[Tokens]:
    """In small groups of one length, which attention handles in one call."""
    sentences.sort(key=lambda sentence: (len(sentence.ids), rng.random()))
    groups = list(chunked(sentences, GROUP))
    rng.shuffle(groups)
    return list(flatten(groups))


def _error(odds: Tensor, wanted: Tensor) -> float:
    return (odds * wanted.sum(-1, keepdim=True) - wanted).abs().sum().item() / 2


def _step(
    model: TrainableModel, optimiser: torch.optim.Optimizer, parts: Sequence[Sequence[Tokens]], labels: SoftLabels
) -> list[tuple[Tokens, Tensor]]:
    """Each part is learnt on its own core. Returns the probabilities that each sentence was given."""
    weights = list(model.weights.values())
    total = sum(labels[sentence].sum().item() for part in parts for sentence in part)

    def learn(part: Sequence[Tokens]) -> tuple[tuple[Tensor, ...], list[tuple[Tokens, Tensor]]]:
        logits = model.logits(part)
        wanted = torch.cat([labels[sentence] for sentence in part]).to(model.device)
        loss = cross_entropy(torch.cat(logits), wanted, reduction="sum") / total
        given = [(sentence, each.detach().softmax(-1).cpu()) for sentence, each in zip(part, logits, strict=True)]
        return torch.autograd.grad(loss, weights, materialize_grads=True), given

    gradients, answers = zip(*batch_threads(model.device).map(learn, parts), strict=True)
    for weight, first, *others in zip(weights, *gradients, strict=True):
        weight.grad = sum(others, first).contiguous()
    torch.nn.utils.clip_grad_norm_(weights, 1.0, error_if_nonfinite=True)
    optimiser.step()
    return list(flatten(answers))
