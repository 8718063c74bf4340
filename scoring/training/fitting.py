"""The training loop."""

import logging
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor

from scoring.tone.masking import mask_names
from scoring.tone.network import batches
from scoring.tone.tokens import WINDOW, Tokens, tokenize
from scoring.training.adapters import Learner
from scoring.training.examples import Example
from store.records import Tone

STEP_TOKENS = 640
GROUP = 4
WARM_UP = 0.03
# A company that is not asked about keeps its name unless it is in quotation marks, so training shows both forms.
MASKED_SHARE = 0.75
DUTCH_WEIGHT = 0.6
LEARNT_LOSS = 0.08
LEARNT_STANDS_FOR = 3

log = logging.getLogger(__name__)
Lessons = dict[Tokens, Tensor]
"""The wanted probabilities, a row for the sentence and one for each company. A row's sum is its weight."""
Answers = dict[Tokens, list[list[float]]]
"""The logits that the learner gave when it last met each sentence."""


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
        tones = [example.tone, *(tone for _, tone in companies)]
        wanted = torch.tensor([[float(tone == each) for each in Tone] for tone in tones])
        if len(tokens.ids) <= WINDOW:
            lessons[tokens] = wanted * (DUTCH_WEIGHT if example.origin == "dutch" else 1)
    return lessons


def fit(learner: Learner, lessons_for: Callable[[int], Lessons], schedule: Schedule, checkpoint: Path) -> Answers:
    """Carries on from the checkpoint, which is saved after each pass."""
    optimiser = torch.optim.AdamW(learner.weights.values(), betas=(0.9, 0.99), weight_decay=0.05, fused=True)
    done = 0
    answers: Answers = {}
    if checkpoint.exists():
        with torch.serialization.safe_globals([Tokens]):
            done, weights, state, answers = torch.load(checkpoint)
        optimiser.load_state_dict(state)
        for name, weight in learner.weights.items():
            weight.data.copy_(weights[name])
    for number in range(done, schedule.passes):
        chance = random.Random(number)
        lessons = _thinned(lessons_for(number), answers, chance)
        steps = list(batches(_shuffled(list(lessons), chance), STEP_TOKENS))
        losses = []
        for step, batch in enumerate(steps):
            optimiser.param_groups[0]["lr"] = schedule.rate_at(number + (step + 0.5) / len(steps))
            logits = learner.logits(batch)
            losses.append(_step(learner, optimiser, torch.cat(logits), torch.cat([lessons[each] for each in batch])))
            answers.update(zip(batch, (each.tolist() for each in logits), strict=True))
            if step % 50 == 49:
                log.info("pass %d, step %d of %d: loss %.3f", number + 1, step + 1, len(steps), sum(losses[-50:]) / 50)
        unfinished = checkpoint.with_suffix(".part")
        torch.save((number + 1, learner.weights, optimiser.state_dict(), answers), unfinished)
        unfinished.replace(checkpoint)
    return answers


def _thinned(lessons: Lessons, answers: Answers, chance: random.Random) -> Lessons:
    """Of the lessons that are already learnt, one stands for several."""
    kept = {}
    for sentence, wanted in lessons.items():
        if sentence not in answers or _loss(torch.tensor(answers[sentence]), wanted) > LEARNT_LOSS:
            kept[sentence] = wanted
        elif chance.random() < 1 / LEARNT_STANDS_FOR:
            kept[sentence] = wanted * LEARNT_STANDS_FOR
    return kept


def _shuffled(sentences: list[Tokens], chance: random.Random) -> list[Tokens]:
    """In small groups of one length, which attention handles in one call."""
    sentences.sort(key=lambda sentence: (len(sentence.ids), chance.random()))
    groups = [sentences[start : start + GROUP] for start in range(0, len(sentences), GROUP)]
    chance.shuffle(groups)
    return [sentence for group in groups for sentence in group]


def _loss(logits: Tensor, wanted: Tensor) -> Tensor:
    return -(wanted.to(logits.device) * logits.log_softmax(-1)).sum() / wanted.sum()


def _step(learner: Learner, optimiser: torch.optim.Optimizer, logits: Tensor, wanted: Tensor) -> float:
    loss = _loss(logits, wanted)
    torch.autograd.backward(loss)
    torch.nn.utils.clip_grad_norm_(learner.weights.values(), 1.0)
    optimiser.step()
    optimiser.zero_grad()
    return loss.item()
