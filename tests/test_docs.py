"""The manual keeps up with the product. `python -m tests.test_docs` prints the table for docs/settings.md."""

import re
from datetime import time
from pathlib import Path

import pytest
import typer
from pydantic import SecretStr

from atgarsis.cli import app
from atgarsis.settings import PREFIX, Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def settings_table():
    rows = ["| setting | default | meaning |", "|---|---|---|"]
    for name, field in sorted(Settings.model_fields.items()):
        default = f"{field.default:%H:%M}" if isinstance(field.default, time) else field.default
        unset = field.is_required() or default in (None, "") or isinstance(default, SecretStr)
        shown = "" if unset else f"`{str(default).lower() if isinstance(default, bool) else default}`"
        rows.append(f"| `{PREFIX}{name.upper()}` | {shown} | {field.description} |")
    return "\n".join(rows)


def test_every_setting_is_documented():
    assert all(field.description for field in Settings.model_fields.values())
    assert settings_table() in (ROOT / "docs" / "settings.md").read_text()


def test_every_command_is_documented():
    manual = "".join(page.read_text() for page in PAGES)
    assert [name for name in typer.main.get_command(app).commands if f"atgarsis {name}" not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
    assert page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text()


if __name__ == "__main__":
    print(settings_table())
