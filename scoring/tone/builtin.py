"""The tone tools that need no setting up, by name."""

from scoring.tone.model.hub import ModelOptions
from scoring.tone.model.manifest import TRAINED_TOOLS
from scoring.tone.model.trained import TrainedTool
from scoring.tone.model.zero_shot import ZeroShotTool
from scoring.tone.tool import ToneTool
from store.errors import UserError

BUILTIN_TOOLS = (*TRAINED_TOOLS, ZeroShotTool.name)


def builtin_tool(name: str, options: ModelOptions) -> ToneTool:
    if name == ZeroShotTool.name:
        return ZeroShotTool(options)
    if name in TRAINED_TOOLS:
        return TrainedTool(name, options)
    raise UserError(
        "There is no tone tool called {name!r}. The built-in ones are {known}.", name=name, known=BUILTIN_TOOLS
    )
