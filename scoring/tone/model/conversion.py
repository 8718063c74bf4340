"""Adding our adapters to a base model's weights, in the form that this machine runs fastest. It is done once."""

import hashlib
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import constants
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from scoring.tone.model.encoder import ReadBase
from scoring.tone.model.hardware import Hardware
from scoring.tone.model.manifest import INFERENCE_VERSION
from scoring.tone.model.matmul import Dense, int8_matmul_for, matmul_for, to_int8
from store.errors import UserError
from store.files.atomic import atomic_write

Weights = Mapping[str, Tensor]


def cache_folder(base_folder: Path, weights_file: Path) -> Path:
    """In the hub's cache, beside the base models. What other weights left there is removed."""
    key = hashlib.sha256(f"{INFERENCE_VERSION} {base_folder}".encode() + weights_file.read_bytes()).hexdigest()[:16]
    folder = Path(constants.HF_ASSETS_CACHE, "atgarsis", weights_file.stem, key)
    for outdated in set(folder.parent.glob("*")) - {folder}:
        shutil.rmtree(outdated, ignore_errors=True)
    return folder


@dataclass(frozen=True, slots=True)
class Converter:
    weights: Weights
    hardware: Hardware
    cache: Path | None = None

    def dense(self, name: str, read: ReadBase) -> Dense:
        parts = self._cached(self.cache, name, read) if self.cache else self._converted(name, read)
        if "steps" in parts:
            return int8_matmul_for(**parts)
        return matmul_for(parts["weight"].to(self.hardware.device), parts["bias"].to(self.hardware.device))

    def _is_int8(self, name: str) -> bool:
        return self.hardware.int8 and f"{name}_spread" in self.weights

    def _converted(self, name: str, read: ReadBase) -> dict[str, Tensor]:
        def ours(*parts: str) -> list[Tensor]:
            return [self.weights[f"{name}_{part}"].float() for part in parts]

        weight, bias = read()
        if f"{name}_up" in self.weights:
            weight.addmm_(*ours("up", "down"))
        if self._is_int8(name):
            return to_int8(weight, bias, *ours("centre", "spread"))
        return {"weight": weight.to(self.hardware.dtype), "bias": bias.to(self.hardware.dtype)}

    def _cached(self, folder: Path, name: str, read: ReadBase) -> dict[str, Tensor]:
        file = folder / f"{name}.{'torch.int8' if self._is_int8(name) else self.hardware.dtype}.safetensors"
        with suppress(OSError, SafetensorError):
            return load(file.read_bytes())
        parts = self._converted(name, read)
        with suppress(OSError, UserError):  # a read-only or full disk only makes the next start slower
            folder.mkdir(parents=True, exist_ok=True)
            with atomic_write(file) as written:
                written.write(save(parts))
        return parts
