"""Measuring what a trained model's linear maps are given, which int8 arithmetic needs to know."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from scoring.tone.model.conversion import Converter, Weights
from scoring.tone.model.encoder import Encoder, ReadBase
from scoring.tone.model.hardware import FULL_PRECISION
from scoring.tone.model.matmul import Dense
from scoring.tone.model.tokens import Tokens

INT8_MAPS = ("attend", "mix", "widen")
"""Keys of a layer's linear maps. Not its output map: rounding its rare large inputs gives three times the error."""


@torch.inference_mode()
def input_ranges(folder: Path, depth: int, weights: Weights, sentences: Sequence[Tokens]) -> dict[str, Tensor]:
    ranges = {}

    def measured(name: str, read: ReadBase) -> Dense:
        multiply = Converter(weights, FULL_PRECISION).dense(name, read)

        def measure(rows: Tensor) -> Tensor:
            ranges[f"{name}_spread"], ranges[f"{name}_centre"] = torch.std_mean(rows, 0)
            return multiply(rows)

        return measure if name.endswith(INT8_MAPS) else multiply

    encoder = Encoder(folder, depth, measured, FULL_PRECISION.device, FULL_PRECISION.dtype)
    ids = [sentence.ids for sentence in sentences]
    encoder.run(encoder.embed(ids), [len(each) for each in ids], encoder.layers)
    return ranges
