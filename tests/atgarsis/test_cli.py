import subprocess
import sys

import pytest
from typer.testing import CliRunner

from atgarsis.cli import COMMANDS, app

LISTING_MODULES = """
import atexit, sys
from atgarsis.cli import main
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
main()
"""


@pytest.mark.parametrize("words", COMMANDS)
def test_every_command_loads_and_shows_its_summary(words):
    done = CliRunner().invoke(app, [*words.split(), "--help"], prog_name="atgarsis", catch_exceptions=False)
    assert done.output.startswith(f"Usage: atgarsis {words} ")
    assert "".join(COMMANDS[words][1].split()) in "".join(done.output.split())


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        ("", {"atgarsis.commands", "pydantic_settings", "psycopg", "rich"}),
        ("alerts", {"atgarsis.commands", "pydantic_settings", "psycopg", "rich"}),
        ("status", {"apscheduler", "scipy", "rich", "scrapy", "torch", "streamlit"}),
        ("crawl", {"numpy", "scrapy", "torch"}),
        ("alerts list", {"numpy", "httpx"}),
        ("split", {"psycopg", "numpy"}),
    ],
)
def test_a_command_does_not_import_the_libraries_of_others(words, unwanted):
    command = [sys.executable, "-c", LISTING_MODULES, *words.split(), "--help"]
    imported = set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())
    assert "typer" in imported
    assert imported & unwanted == set()


def test_a_mistyped_command_gets_a_suggestion():
    assert "Did you mean 'status'?" in CliRunner().invoke(app, ["statu"]).output
