"""What this machine can run a model on."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import torch

CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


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


def claim_device() -> tuple[torch.device, torch.dtype]:
    """The best device, and bfloat16 only where the hardware has it: emulated, it is slower than float32."""
    torch.set_num_threads(usable_cores())
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.device("cuda"), torch.bfloat16 if native else torch.float32
    native = torch.backends.cpu.get_cpu_capability() == "AVX512" and torch.cpu._is_avx512_bf16_supported()
    return torch.device("cpu"), torch.bfloat16 if native else torch.float32


@cache
def batch_threads(device: torch.device) -> ThreadPoolExecutor:
    """A batch to each core. Cores that share one wait for each other at every step, and crawl if one has other work."""
    workers = usable_cores() if device.type == "cpu" else 1
    return ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(1,))
