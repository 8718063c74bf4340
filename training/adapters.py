"""A base model whose upper layers learn through low-rank adapters (LoRA)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from scoring.tone.model.encoder import Encoder, ReadBase
from scoring.tone.model.hardware import claim_hardware
from scoring.tone.model.matmul import Dense, matmul_for
from scoring.tone.model.network import read_heads
from scoring.tone.model.tokens import Tokens


class _Adapted(torch.autograd.Function):
    """rows @ (frozen + up @ down).T, with no gradient for the frozen weight and no copies of the wide results."""

    @staticmethod
    def forward(context: Any, rows: Tensor, down: Tensor, up: Tensor, forward: Dense, backward: Dense) -> Tensor:
        down, up = down.to(rows.dtype), up.to(rows.dtype)
        low_rank = rows @ down.T
        context.save_for_backward(rows, low_rank, down, up)
        context.transposed = backward
        return forward(rows).addmm_(low_rank, up.T)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        rows, low_rank, down, up = context.saved_tensors
        inner = gradient @ up
        of_rows = context.transposed(gradient).addmm_(inner, down) if context.needs_input_grad[0] else None
        return of_rows, (inner.T @ rows).float(), (low_rank.T @ gradient).T.float(), None, None


class TrainableModel:
    def __init__(self, folder: Path, depth: int, frozen_layers: int, rank: int) -> None:
        hardware = claim_hardware()
        self.device, self._dtype = hardware.device, hardware.dtype
        self._frozen_layers, self._rank = frozen_layers, rank
        self.weights: dict[str, Tensor] = {}
        self._encoder = Encoder(folder, depth, self._adapt, self.device, self._dtype)
        self._lower_states: dict[tuple[int, ...], Tensor] = {}
        for head, inputs in (("sentence", self._encoder.width), ("company", 2 * self._encoder.width)):
            self._learn(f"{head}_weight", torch.zeros(3, inputs))
            self._learn(f"{head}_bias", torch.zeros(3))

    def logits(self, batch: Sequence[Tokens]) -> list[Tensor]:
        lengths = [len(sentence.ids) for sentence in batch]
        rows = self._encoder.run(self._lower(batch), lengths, self._encoder.layers[self._frozen_layers :])
        return read_heads(self.weights, rows, batch)

    def _lower(self, batch: Sequence[Tokens]) -> Tensor:
        """The frozen layers give the same result in every pass, so it is kept."""
        if new := [sentence.ids for sentence in batch if sentence.ids not in self._lower_states]:
            lengths = [len(ids) for ids in new]
            rows = self._encoder.run(self._encoder.embed(new), lengths, self._encoder.layers[: self._frozen_layers])
            self._lower_states.update(zip(new, rows.split_with_sizes(lengths), strict=True))
        return torch.cat([self._lower_states[sentence.ids] for sentence in batch])

    def _learn(self, name: str, start: Tensor) -> Tensor:
        self.weights[name] = start.to(self.device).requires_grad_()
        return self.weights[name]

    def _adapt(self, name: str, read: ReadBase) -> Dense:
        weight, bias = read()
        weight = weight.to(self.device, self._dtype)
        forward = matmul_for(weight, bias.to(self.device, self._dtype))
        if int(name.partition("_")[0]) < self._frozen_layers:
            return forward
        backward = matmul_for(weight.T.contiguous(), None)
        outputs, inputs = weight.shape
        down = self._learn(f"{name}_down", torch.randn(self._rank, inputs) / inputs**0.5)
        up = self._learn(f"{name}_up", torch.zeros(outputs, self._rank))
        return lambda rows: _Adapted.apply(rows, down, up, forward, backward)  # type: ignore[no-untyped-call]
