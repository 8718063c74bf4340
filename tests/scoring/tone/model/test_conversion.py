import pytest
import torch

from scoring.tone.model.conversion import Converter, cache_folder
from scoring.tone.model.hardware import FULL_PRECISION, claim_hardware

WEIGHTS = {
    "map_up": torch.ones(32, 1),
    "map_down": torch.ones(1, 64),
    "map_centre": torch.zeros(64),
    "map_spread": torch.ones(64),
}


def base():
    return torch.ones(32, 64), torch.ones(32)


def answer(hardware, cache, read):
    rows = torch.ones(1, 64, dtype=hardware.dtype, device=hardware.device)
    return Converter(WEIGHTS, hardware, cache).dense("map", read)(rows)[0, 0].item()


def test_each_form_is_converted_once(tmp_path):
    for hardware in (claim_hardware(), FULL_PRECISION):
        assert answer(hardware, tmp_path, base) == pytest.approx(129, rel=0.01)
        assert answer(hardware, tmp_path, pytest.fail) == pytest.approx(129, rel=0.01)


def test_a_damaged_file_is_made_again(tmp_path):
    answer(FULL_PRECISION, tmp_path, base)
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:-10])
    assert answer(FULL_PRECISION, tmp_path, base) == answer(FULL_PRECISION, tmp_path, pytest.fail) == 129


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "file").touch()
    assert answer(FULL_PRECISION, tmp_path / "file" / "cache", base) == 129


def test_new_weights_replace_what_the_old_ones_cached(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", tmp_path)
    weights = tmp_path / "large.safetensors"
    weights.write_bytes(b"first")
    old = cache_folder(tmp_path, weights)
    old.mkdir(parents=True)
    assert cache_folder(tmp_path, weights).exists()
    weights.write_bytes(b"second")
    assert cache_folder(tmp_path, weights) != old
    assert not old.exists()
