"""The manual keeps up with the product. `python -m tests.test_docs` prints the table for docs/operator/settings.md."""

import re
from datetime import time
from pathlib import Path

import pytest
import typer
from pydantic import SecretStr

from atgarsis.cli import app
from atgarsis.settings import PREFIX, Settings

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
MANUAL = sorted(ROOT.glob("docs/**/*.md"))
SOURCE_FOLDERS = ("atgarsis", "benchmarks", "crawler", "dashboard", "deploy", "scoring", "store", "tests", "training")
PAGES = [README, *MANUAL, *sorted(page for folder in SOURCE_FOLDERS for page in ROOT.glob(f"{folder}/**/README.md"))]


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def read(page):
    return page.read_text(encoding="utf-8")


def settings_table():
    rows = ["| setting | default | meaning |", "|---|---|---|"]
    for name, field in sorted(Settings.model_fields.items()):
        default = f"{field.default:%H:%M}" if isinstance(field.default, time) else field.default
        unset = field.is_required() or default in (None, "") or isinstance(default, SecretStr)
        shown = "" if unset else f"`{str(default).lower() if isinstance(default, bool) else default}`"
        rows.append(f"| `{PREFIX}{name.upper()}` | {shown} | {field.description} |")
    return "\n".join(rows)


def commands_and_options(command, path):
    yield path
    yield from (name for parameter in command.params for name in parameter.opts if name.startswith("--"))
    if hasattr(command, "list_commands"):
        context = typer.Context(command)
        for name in command.list_commands(context):
            yield from commands_and_options(command.get_command(context, name), f"{path} {name}")


def anchors(page):
    """As GitHub makes them from the headings."""
    prose = re.sub(r"```.*?```", "", read(page), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.+)", prose, flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_setting_is_documented():
    assert all(field.description for field in Settings.model_fields.values())
    assert settings_table() in read(ROOT / "docs" / "operator" / "settings.md")


def test_every_command_and_option_is_documented():
    manual = "".join(map(read, PAGES))
    names = set(commands_and_options(typer.main.get_command(app), "atgarsis"))
    assert {"atgarsis portals check", "--as-of"} <= names
    assert [name for name in sorted(names) if not re.search(rf"{name}(?![\w-])", manual)] == []


def test_the_readme_lists_every_page():
    assert [page for page in MANUAL if f"({page.relative_to(ROOT)})" not in read(README)] == []


@each_of([*PAGES, ROOT / "CHANGELOG.md"])
def test_links_lead_to_a_file_and_a_heading(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", read(page))
    assert [link for link in links if not leads_somewhere(page, link)] == []


@each_of(PAGES)
def test_source_paths_exist(page):
    paths = re.findall(rf"`((?:\.ci|docs|{'|'.join(SOURCE_FOLDERS)})/[^`\s]*)`", read(page))
    assert [path for path in paths if not (ROOT / path).exists()] == []


@each_of(PAGES)
def test_modules_to_run_exist(page):
    modules = [ROOT / name.replace(".", "/") for name in re.findall(r"python\s+-m\s+([\w.]+)", read(page))]
    assert [each for each in modules if not (each.with_suffix(".py").exists() or (each / "__main__.py").exists())] == []


if __name__ == "__main__":
    print(settings_table())
