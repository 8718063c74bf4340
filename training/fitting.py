"""The training loop."""

import logging
import random
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import cross_entropy

from scoring.tone.model.hardware import batch_threads
from scoring.tone.model.masking import mask_names
from scoring.tone.model.network import BATCH_TOKENS, batches
from scoring.tone.model.tokens import WINDOW, Tokens, tokenize
from store.files.atomic import atomic_write
from training.adapters import Learner
from training.examples import Example, certain

STEP_BATCHES = 2
GROUP = 4
WARM_UP = 0.03
# A company that is not asked about keeps its name unless it is in quotation marks, so training shows both forms.
MASKED_SHARE = 0.75
DUTCH_WEIGHT = 0.3
ALWAYS_TAUGHT_ABOVE = 0.3
"""The share of a lesson's probability that the learner put on the wrong tone."""
LEAST_CHANCE = 0.2

log = logging.getLogger(__name__)
Lessons = dict[Tokens, Tensor]
"""The wanted probabilities, a row for the sentence and one for each company. A row's sum is its weight."""
Errors = dict[Tokens, float]
"""How wrong a learner was when it last met each sentence."""


@dataclass(frozen=True, slots=True)
class Schedule:
    passes: int
    rate: float

    def rate_at(self, passes_done: float) -> float:
        progress = passes_done / self.passes
        return self.rate * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))


def lessons_from(examples: Sequence[Example], tokenizer: Tokenizer, chance: random.Random) -> Lessons:
    lessons = {}
    for example in examples:
        companies = [
            (span, tone)
            for span, tone in example.companies
            if example.text[span.start] == "„" or example.tone is None or chance.random() < MASKED_SHARE
        ]
        tokens = tokenize(tokenizer, mask_names(example.text, [[span] for span, _ in companies]))
        odds = [example.odds or certain(example.tone), *(certain(tone) for _, tone in companies)]
        wanted = torch.tensor(odds, dtype=torch.float32)
        if len(tokens.ids) <= WINDOW:
            lessons[tokens] = wanted * (DUTCH_WEIGHT if example.origin == "dutch" else 1)
    return lessons


def fit(learner: Learner, lessons: Lessons, schedule: Schedule, checkpoint: Path, expected: Errors) -> Errors:
    """Carries on from the checkpoint, which is saved after each pass.

    Lessons that are `expected` to be easy are mostly skipped. It returns the errors of the first pass, which show how
    hard each lesson is for a learner that has not met it.
    """
    optimiser = torch.optim.AdamW(learner.weights.values(), betas=(0.9, 0.99), weight_decay=0.05, fused=True)
    passes: list[Errors] = []
    if checkpoint.exists():
        with torch.serialization.safe_globals([Tokens]):
            weights, state, passes = torch.load(checkpoint)
        optimiser.load_state_dict(state)
        for name, weight in learner.weights.items():
            weight.data.copy_(weights[name])
    for number in range(len(passes), schedule.passes):
        chance = random.Random(number)
        latest = ChainMap(*reversed(passes), expected)
        weighted = _thinned(lessons, latest, chance)
        every = list(batches(_shuffled(list(weighted), chance), BATCH_TOKENS))
        steps = [every[start : start + STEP_BATCHES] for start in range(0, len(every), STEP_BATCHES)]
        errors: Errors = {}
        for step, parts in enumerate(steps, 1):
            optimiser.param_groups[0]["lr"] = schedule.rate_at(number + (step - 0.5) / len(steps))
            errors |= {each: _error(odds, lessons[each]) for each, odds in _step(learner, optimiser, parts, weighted)}
            if step % 100 == 0:
                recent = fmean(list(errors.values())[-2000:])
                log.info("pass %d, step %d of %d: error %.3f", number + 1, step, len(steps), recent)
        passes.append(errors)
        with atomic_write(checkpoint) as written:
            torch.save((learner.weights, optimiser.state_dict(), passes), written)
    return passes[0]


def _thinned(lessons: Lessons, errors: Mapping[Tokens, float], chance: random.Random) -> Lessons:
    """The easier a lesson is, the more rarely it is taught, and the more it then counts."""
    kept = {}
    for sentence, wanted in lessons.items():
        share = min(1, max(LEAST_CHANCE, errors.get(sentence, 1) / ALWAYS_TAUGHT_ABOVE))
        if chance.random() < share:
            kept[sentence] = wanted / share
    return kept


def _shuffled(sentences: list[Tokens], chance: random.Random) -> list[Tokens]:
    """In small groups of one length, which attention handles in one call."""
    sentences.sort(key=lambda sentence: (len(sentence.ids), chance.random()))
    groups = [sentences[start : start + GROUP] for start in range(0, len(sentences), GROUP)]
    chance.shuffle(groups)
    return [sentence for group in groups for sentence in group]


def _error(odds: Tensor, wanted: Tensor) -> float:
    return (odds * wanted.sum(-1, keepdim=True) - wanted).abs().sum().item() / 2


def _step(
    learner: Learner, optimiser: torch.optim.Optimizer, parts: Sequence[list[Tokens]], lessons: Lessons
) -> list[tuple[Tokens, Tensor]]:
    """Each part is learnt on its own core. Returns the probabilities that each sentence was given."""
    weights = list(learner.weights.values())
    total = sum(lessons[sentence].sum().item() for part in parts for sentence in part)

    def learn(part: list[Tokens]) -> tuple[tuple[Tensor, ...], list[tuple[Tokens, Tensor]]]:
        logits = learner.logits(part)
        wanted = torch.cat([lessons[sentence] for sentence in part]).to(learner.device)
        loss = cross_entropy(torch.cat(logits), wanted, reduction="sum") / total
        given = [(sentence, each.detach().softmax(-1).cpu()) for sentence, each in zip(part, logits, strict=True)]
        return torch.autograd.grad(loss, weights, materialize_grads=True), given

    gradients, answers = zip(*batch_threads(learner.device).map(learn, parts), strict=True)
    for weight, first, *others in zip(weights, *gradients, strict=True):
        weight.grad = sum(others, first).contiguous()
    torch.nn.utils.clip_grad_norm_(weights, 1.0, error_if_nonfinite=True)
    optimiser.step()
    return [answer for part in answers for answer in part]
