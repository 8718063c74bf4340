"""A base model with our adapters and heads: tokens in, probabilities out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import torch
from more_itertools import constrained_batches, map_reduce
from torch import Tensor

from scoring.tone.model.conversion import Converter, Weights
from scoring.tone.model.encoder import Encoder
from scoring.tone.model.hardware import Hardware, batch_threads
from scoring.tone.model.tokens import Tokens

BATCH_TOKENS = 512


def batches(sentences: Iterable[Tokens]) -> Iterator[tuple[Tokens, ...]]:
    return constrained_batches(sentences, BATCH_TOKENS, get_len=lambda sentence: len(sentence.ids), strict=False)


def is_head(weight_name: str) -> bool:
    return weight_name.endswith(("_weight", "_bias"))


def read_heads(weights: Weights, rows: Tensor, batch: Sequence[Tokens]) -> list[Tensor]:
    """For each sentence, a row of logits for its own tone and then one for each of its companies."""
    logits = []
    for sentence, states in zip(batch, rows.float().split_with_sizes([len(s.ids) for s in batch]), strict=True):
        whole = states.mean(0)
        own = weights["sentence_weight"] @ whole + weights["sentence_bias"]
        toward = (
            weights["company_weight"] @ torch.cat([states[list(target)].mean(0), whole]) + weights["company_bias"]
            for target in sentence.targets
        )
        logits.append(torch.stack([own, *toward]))
    return logits


class AdaptedModel:
    def __init__(
        self, folder: Path, depth: int, weights: Weights, hardware: Hardware, cache: Path | None = None
    ) -> None:
        self._encoder = Encoder(
            folder, depth, Converter(weights, hardware, cache).dense, hardware.device, hardware.dtype
        )
        self._heads = {name: value.float() for name, value in weights.items() if is_head(name)}
        self._threads = batch_threads(hardware.device)

    def probabilities(self, sentences: Iterable[Tokens]) -> dict[Tokens, Tensor]:
        """Of the tone toward a sentence's company, or with none its own. The same words are read only once."""
        asked = map_reduce(dict.fromkeys(sentences), lambda sentence: sentence.ids)
        distinct = batches(asked[ids][0] for ids in sorted(asked, key=len))
        answers = self._threads.map(lambda batch: self._read(batch, asked), distinct)
        return {sentence: odds for answer in answers for sentence, odds in answer.items()}

    @torch.inference_mode()
    def _read(self, batch: Sequence[Tokens], asked: Mapping[tuple[int, ...], list[Tokens]]) -> dict[Tokens, Tensor]:
        lengths = [len(sentence.ids) for sentence in batch]
        rows = self._encoder.run(self._encoder.embed([s.ids for s in batch]), lengths, self._encoder.layers).cpu()
        return {
            sentence: read_heads(self._heads, states, [sentence])[0][-1].softmax(-1)
            for first, states in zip(batch, rows.split_with_sizes(lengths), strict=True)
            for sentence in asked[first.ids]
        }
