"""Each file goes through its own tool's check, where that tool is installed."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from atgarsis.settings import PREFIX, Settings

DEPLOY = Path(__file__).parents[2] / "deploy"


def check(program, *arguments, **variables):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    command = [program, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)


def test_every_setting_that_is_named_exists():
    files = [file for file in DEPLOY.rglob("*") if file.is_file() and file.name != ".env"]
    named = {name.lower() for file in files for name in re.findall(rf"{PREFIX}(\w+)", file.read_text())}
    assert {"home", "database_url"} <= named <= Settings.model_fields.keys()


def test_compose_needs_a_password_checks_every_service_and_opens_only_the_proxy(tmp_path):
    shutil.copy(DEPLOY / "compose.yaml", tmp_path)
    blank = (DEPLOY / "example.env").read_text().replace("DOMAIN=", "DOMAIN=naujienos.example")
    config = ("docker-compose", "--project-directory", tmp_path, "config", "--format", "json")
    (tmp_path / ".env").write_text(blank)
    assert "POSTGRES_PASSWORD is missing a value" in check(*config).stderr

    (tmp_path / ".env").write_text(blank.replace("POSTGRES_PASSWORD=", "POSTGRES_PASSWORD=slapta"))
    services = json.loads(check(*config).stdout)["services"]
    assert {name: "ports" in each for name, each in services.items() if each["healthcheck"]} == {
        "database": False,
        "worker": False,
        "dashboard": False,
        "proxy": True,
    }


def test_the_caddyfile_is_valid(tmp_path):
    folders = {"XDG_DATA_HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    done = check("caddy", "validate", "--config", DEPLOY / "Caddyfile", DOMAIN="localhost", **folders)
    assert done.returncode == 0, done.stderr


def test_the_units_are_valid(tmp_path):
    for unit in (DEPLOY / "systemd").iterdir():
        (tmp_path / unit.name).write_text(unit.read_text().replace("/opt/atgarsis/.venv", sys.prefix))
    done = check("systemd-analyze", "verify", tmp_path / "atgarsis.service", tmp_path / "atgarsis@worker.service")
    assert done.returncode == 0
    assert "atgarsis" not in done.stderr
