import os
import subprocess
import sys

import pytest
import torch

from scoring.tone.model.hardware import claim_hardware
from scoring.tone.model.matmul import int8_matmul_for, to_int8

needs_int8 = pytest.mark.skipif(not claim_hardware().int8, reason="this processor has no exact int8 products")


def layer_and_rows(seed):
    """As in a transformer, one input is always large and another varies widely."""
    torch.manual_seed(seed)
    weight, bias, rows = torch.randn(96, 128), torch.randn(96), torch.randn(64, 128)
    rows[:, 3] += 200
    rows[:, 7] *= 20
    return weight, bias, rows, int8_matmul_for(**to_int8(weight, bias, rows.mean(0), rows.std(0)))


@needs_int8
@pytest.mark.parametrize("seed", range(5))
def test_int8_is_close_despite_outsized_inputs(seed):
    weight, bias, rows, multiply = layer_and_rows(seed)
    exact = rows @ weight.T + bias
    assert (multiply(rows) - exact).std() < 0.015 * (exact - exact.mean(0)).std()


@needs_int8
def test_in_int8_a_row_does_not_depend_on_the_others():
    _, _, rows, multiply = layer_and_rows(0)
    assert torch.equal(multiply(torch.cat([rows[:1], 100 * rows[1:]]))[0], multiply(rows)[0])


def test_a_processor_without_vnni_or_bfloat16_uses_full_precision():
    script = "from scoring.tone.model.hardware import *; assert claim_hardware() == FULL_PRECISION"
    limited = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2", "CUDA_VISIBLE_DEVICES": ""}
    assert subprocess.run([sys.executable, "-c", script], env=limited, check=False).returncode == 0
