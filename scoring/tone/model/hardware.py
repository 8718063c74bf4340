"""What this machine can run a model on."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import torch

from scoring.tone.model.matmul import has_onednn, int8_is_exact

CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


@dataclass(frozen=True, slots=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype
    int8: bool


FULL_PRECISION = Hardware(torch.device("cpu"), torch.float32, int8=False)


def usable_cores(quota_file: Path = CPU_QUOTA) -> int:
    """Torch counts the host's cores, and crawls when a container or `taskset` allows it fewer."""
    cores = [torch.get_num_threads()]
    if hasattr(os, "sched_getaffinity"):
        cores.append(len(os.sched_getaffinity(0)))
    if quota_file.exists():
        quota, period = quota_file.read_text().split()
        if quota != "max":
            cores.append(max(1, int(quota) // int(period)))
    return min(cores)


def claim_hardware() -> Hardware:
    """The best device, and bfloat16 only where the hardware has it: emulated, it is slower than float32."""
    torch.set_num_threads(usable_cores())
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return Hardware(torch.device("cuda"), torch.bfloat16 if native else torch.float32, int8=False)
    if not has_onednn():
        return FULL_PRECISION
    native = torch.cpu._is_avx512_bf16_supported() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    return Hardware(torch.device("cpu"), torch.bfloat16 if native else torch.float32, int8_is_exact())


@cache
def batch_threads(device: torch.device) -> ThreadPoolExecutor:
    """A batch to each core. Cores that share one wait for each other at every step, and crawl if one has other work."""
    workers = usable_cores() if device.type == "cpu" else 1
    return ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(1,))
