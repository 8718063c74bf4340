"""The lower layers of a BERT-like model, run on sentences laid end to end.

Without padding no work is wasted, and no sentence can affect another. The weights are read a layer at a time, and a
word's vector when the word first occurs, so a 2 GB model takes a fraction of that in memory.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn.functional import gelu, layer_norm, scaled_dot_product_attention

from scoring.tone.model.matmul import Dense

ReadBase = Callable[[], tuple[Tensor, Tensor]]
"""Reads a linear map's weight and bias from the base model."""
DenseMaker = Callable[[str, ReadBase], Dense]

ROW_MULTIPLE = 32
WORDS_AT_ONCE = 64


@dataclass(frozen=True, slots=True)
class Layer:
    query_key_value: Dense
    attention_output: Dense
    attention_norm: Dense
    intermediate: Dense
    output: Dense
    output_norm: Dense


class Encoder:
    def __init__(self, folder: Path, depth: int, make: DenseMaker, device: torch.device, dtype: torch.dtype) -> None:
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        is_roberta = config["model_type"] == "xlm-roberta"
        self.width: int = config["hidden_size"]
        self.device, self.dtype = device, dtype
        self._file = folder / "model.safetensors"
        self._prefix = "roberta." if is_roberta else ""
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        positions = self._read("embeddings.position_embeddings.weight")[2 if is_roberta else 0 :]
        self._positions = positions + self._read("embeddings.token_type_embeddings.weight")[0]
        # Memory that is never written costs nothing, and news in one language uses a tenth of the vocabulary.
        self._words = torch.empty(config["vocab_size"], self.width)
        self._known = torch.zeros(config["vocab_size"], dtype=torch.bool)
        self._embedding_norm = self._norm("embeddings.LayerNorm")
        self.layers = [self._layer(number, make) for number in range(depth)]

    def embed(self, sentences: Sequence[Sequence[int]]) -> Tensor:
        ids = torch.tensor([token for sentence in sentences for token in sentence])
        positions = torch.cat([self._positions[: len(sentence)] for sentence in sentences])
        for new in torch.split(torch.unique(ids[~self._known[ids]]), WORDS_AT_ONCE):
            self._words[new] = self._read("embeddings.word_embeddings.weight")[new]
            self._known[new] = True
        return self._embedding_norm((self._words[ids] + positions).to(self.device, self.dtype))

    def run(self, rows: Tensor, lengths: Sequence[int], layers: Sequence[Layer]) -> Tensor:
        # Each new shape compiles, and keeps, its own kernels: round the shapes to a few.
        spare = -len(rows) % ROW_MULTIPLE
        rows = torch.nn.functional.pad(rows, (0, 0, 0, spare))
        runs = [(len(list(same)), length) for length, same in groupby(lengths)] + [(spare, 1)] * bool(spare)
        for layer in layers:
            attended = self._attention(layer.query_key_value(rows), runs)
            rows = layer.attention_norm(layer.attention_output(attended).add_(rows))
            rows = layer.output_norm(layer.output(gelu(layer.intermediate(rows))).add_(rows))
        return rows[: len(rows) - spare]

    def _attention(self, projected: Tensor, runs: Sequence[tuple[int, int]]) -> Tensor:
        # On sentences this short, a processor's float32 kernel is faster than its bfloat16 one.
        parts = projected.float().split_with_sizes([count * length for count, length in runs])
        attended = []
        for (count, length), part in zip(runs, parts, strict=True):
            query, key, value = part.view(count, length, 3, self._heads, -1).permute(2, 0, 3, 1, 4)
            attended.append(scaled_dot_product_attention(query, key, value).transpose(1, 2).reshape(-1, self.width))
        return torch.cat(attended).to(self.dtype)

    def _read(self, name: str) -> Tensor:
        # The tensor maps the file, and its pages are given back as soon as it is dropped.
        with safe_open(self._file, "pt") as file:
            tensor: Tensor = file.get_tensor(self._prefix + name)
        return tensor

    def _norm(self, name: str) -> Dense:
        weight, bias = (self._read(f"{name}.{part}").to(self.device, copy=True) for part in ("weight", "bias"))
        if self.device.type != "cpu":
            weight, bias = weight.to(self.dtype), bias.to(self.dtype)
        return lambda rows: layer_norm(rows, (self.width,), weight, bias, self._epsilon)

    def _layer(self, number: int, make: DenseMaker) -> Layer:
        stem = f"encoder.layer.{number}"

        def dense(key: str, *names: str) -> Dense:
            def read(part: str) -> Tensor:
                return torch.cat([self._read(f"{stem}.{name}.{part}") for name in names])

            return make(f"{number}_{key}", lambda: (read("weight"), read("bias")))

        # The first argument is the map's key in our own weight files; the rest are its names in the base model.
        return Layer(
            query_key_value=dense("attend", "attention.self.query", "attention.self.key", "attention.self.value"),
            attention_output=dense("mix", "attention.output.dense"),
            attention_norm=self._norm(f"{stem}.attention.output.LayerNorm"),
            intermediate=dense("widen", "intermediate.dense"),
            output=dense("narrow", "output.dense"),
            output_norm=self._norm(f"{stem}.output.LayerNorm"),
        )
