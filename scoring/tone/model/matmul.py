"""The matrix products that take nearly all of a model's time, in floating point and in int8."""

from collections.abc import Callable

import torch
from torch import Tensor

Dense = Callable[[Tensor], Tensor]

USUAL_ROWS = 512


def has_onednn() -> bool:
    return bool(torch.backends.mkldnn.is_available()) and torch.backends.cpu.get_cpu_capability().startswith("AVX")  # type: ignore[no-untyped-call]


def matmul_for(weight: Tensor, bias: Tensor | None) -> Dense:
    if weight.is_cpu and has_onednn():
        # `linear` would rearrange a bfloat16 weight on every call, and in float32 it is half as fast on AMD.
        packed = torch.ops.mkldnn._reorder_linear_weight(weight, USUAL_ROWS)
        return lambda rows: torch.ops.mkldnn._linear_pointwise(rows, packed, bias, "none", [], "")
    return lambda rows: torch.nn.functional.linear(rows, weight, bias)


def to_int8(weight: Tensor, bias: Tensor, centre: Tensor, spread: Tensor) -> dict[str, Tensor]:
    """The arguments of `int8_matmul_for`.

    A few of a transformer's inputs are far larger than the rest, and would use up the 256 levels. So each input's usual
    `centre` moves into the bias, and its usual `spread` is shared evenly with its weights (SmoothQuant).
    """
    stretch = (spread / weight.square().mean(0).sqrt()).sqrt()
    stretched = weight * stretch
    steps = stretched.abs().amax(1) / 127
    return {
        "weight": stretched.div_(steps[:, None]).round_().to(torch.int8),
        "steps": steps,
        "bias": torch.addmv(bias, weight, centre),
        "shrink": 1 / stretch,
        "shift": -centre / stretch,
    }


def int8_matmul_for(weight: Tensor, steps: Tensor, bias: Tensor, shrink: Tensor, shift: Tensor) -> Dense:
    """Each row gets its own scale, so no sentence affects another."""
    packed = torch.ops.onednn.qlinear_prepack(weight, [USUAL_ROWS, len(shift)])
    no_offsets, middle = torch.zeros(len(steps), dtype=torch.long), torch.tensor(128.5)

    def multiply(rows: Tensor) -> Tensor:
        even = torch.addcmul(shift, rows, shrink)
        step = even.abs().amax(1, keepdim=True).clamp_min_(1e-6) / 127
        levels = torch.addcmul(middle, even, 1 / step, out=even).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 128, packed, steps, no_offsets, None, 1.0, 0, rows.dtype, "none", [], ""
        )
        return torch.addcmul(bias.to(rows.dtype), product, step.to(rows.dtype), out=product)

    return multiply


def int8_is_exact() -> bool:
    """Without VNNI instructions, oneDNN silently clips the sums of large products."""
    ones = torch.ones(64, 64)
    multiply = int8_matmul_for(**to_int8(ones, torch.zeros(64), centre=torch.zeros(64), spread=torch.ones(64)))
    return torch.allclose(multiply(ones), ones @ ones, rtol=0.01)
