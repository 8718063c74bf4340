import pytest

from atgarsis.settings import Settings
from atgarsis.wiring.tone_tools import open_tool


@pytest.fixture
def define(home):
    """Opens the tool that a definition describes. `files` are written beside it."""
    (folder := home / "tools").mkdir()

    def make(definition, files=None, name="mine", **settings):
        for file, content in {f"{name}.toml": definition, **(files or {})}.items():
            (folder / file).write_text(content, encoding="utf-8")
        return open_tool(Settings(home=home, **settings), name)

    return make
