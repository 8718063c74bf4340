"""From a tone tool's name to the tool."""

from atgarsis.settings import Settings
from scoring.tone.builtin import builtin_tool
from scoring.tone.tool import ToneTool


def open_tool(settings: Settings, name: str) -> ToneTool:
    return builtin_tool(name, settings.model_options)
