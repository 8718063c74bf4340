import socket

import pytest

from scoring.tone.model.hardware import usable_cores
from scoring.tone.model.hub import FILES, HubModel, ModelOptions
from scoring.tone.model.manifest import SMALL
from scoring.tone.tool import ToolUnavailable

ABSENT = HubModel("nobody/invented-model", "0" * 40)


@pytest.mark.parametrize("place", ["nobody/invented-model", "invented-model"])
def test_a_model_is_found_in_the_models_folder(tmp_path, place):
    (tmp_path / place).mkdir(parents=True)
    for file in FILES:
        (tmp_path / place / file).touch()
    assert ABSENT.locate(ModelOptions(tmp_path, offline=True)) == tmp_path / place


def test_a_missing_model_says_how_to_get_it(tmp_path):
    with pytest.raises(ToolUnavailable, match=r"nobody/invented-model.*atgarsis models"):
        ABSENT.locate(ModelOptions(tmp_path, offline=True))


def test_a_downloaded_model_needs_no_network(monkeypatch):
    folder = SMALL.model.locate(ModelOptions())
    monkeypatch.delattr(socket, "socket")
    assert SMALL.model.locate(ModelOptions()) == folder


@pytest.mark.parametrize(("quota", "cores"), [("max 100000", 4), ("250000 100000", 2), ("50000 100000", 1)])
def test_a_containers_quota_limits_the_threads(tmp_path, monkeypatch, quota, cores):
    monkeypatch.setattr("torch.get_num_threads", lambda: 64)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0, 1, 2, 3}, raising=False)
    (tmp_path / "cpu.max").write_text(quota)
    assert usable_cores(tmp_path / "cpu.max") == cores
