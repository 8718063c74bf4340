"""`atgarsis models`."""

import sys

from atgarsis.settings import read_settings
from atgarsis.wiring.tone_tools import open_tool


def models() -> None:
    settings = read_settings()
    for name in settings.tone_tool_names:
        print(f"Preparing the tone tool {name}...", file=sys.stderr)
        tool = open_tool(settings, name)
        tool.predict([])
        print(f"{tool.name}\t{tool.version}\tready")
