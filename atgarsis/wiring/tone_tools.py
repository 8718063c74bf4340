"""The tone tools by name: those that come with the program, and the user's own."""

from collections.abc import Callable

from atgarsis.settings import Settings
from scoring.tone.definitions import ToolContext, open_defined
from scoring.tone.external.classifier import Checkpoint
from scoring.tone.lexicons.business import business_lexicon
from scoring.tone.model.manifest import TRAINED_TOOLS
from scoring.tone.model.trained import TrainedTool
from scoring.tone.model.zero_shot import ZeroShotTool
from scoring.tone.tool import ToneTool
from store.errors import UserError

BUILTIN_MODELS = (*TRAINED_TOOLS, ZeroShotTool.name)
XLM_ROBERTA = Checkpoint("cardiffnlp/twitter-xlm-roberta-base-sentiment")
PRESETS: dict[str, Callable[[str, Settings], ToneTool]] = {
    **dict.fromkeys(TRAINED_TOOLS, lambda name, settings: TrainedTool(name, settings.model_options)),
    ZeroShotTool.name: lambda _, settings: ZeroShotTool(settings.model_options),
    "lexicon": lambda _, settings: business_lexicon(settings.language),
    "xlm-roberta": lambda name, settings: _context(settings).classifier(name, XLM_ROBERTA),
    "corenlp": lambda _, settings: _corenlp(settings),
}


def open_tool(settings: Settings, name: str, within: tuple[str, ...] = ()) -> ToneTool:
    """`within` names the combined tools that are being opened around this one."""
    if name in within:
        raise UserError("the tool {name} is made of itself.", name=name)
    context = _context(settings, (*within, name))
    own = {file.stem: file for file in sorted(context.folder.glob("*.toml"))}
    if name in own and name in PRESETS:
        raise UserError("{file} has the name of a built-in tool. Rename it.", file=own[name])
    if name in own:
        return open_defined(own[name], context)
    if name in PRESETS:
        return PRESETS[name](name, settings)
    if "/" in name:
        return context.classifier(name, Checkpoint(name))
    raise UserError(
        "There is no tone tool called {name!r}. Choose from {known}; "
        "give a Hugging Face classifier as owner/name or ./folder; or define your own in {folder}.",
        name=name,
        known=(*PRESETS, *own),
        folder=context.folder,
    )


def _context(settings: Settings, within: tuple[str, ...] = ()) -> ToolContext:
    return ToolContext(
        settings.home / "tools",
        settings.language,
        settings.model_options,
        lambda name: open_tool(settings, name, within),
    )


def _corenlp(settings: Settings) -> ToneTool:
    from atgarsis.wiring.database import now
    from scoring.tone.external.corenlp import CoreNlpTool
    from scoring.tone.external.translation import Translator

    if not (settings.google_api_key and settings.corenlp_url):
        raise UserError(
            "The tool corenlp sends sentences to Google for translation. "
            "To use it, set ATGARSIS_GOOGLE_API_KEY and ATGARSIS_CORENLP_URL."
        )
    translator = Translator(
        str(settings.google_translate_url),
        settings.google_api_key.get_secret_value(),
        settings.language,
        settings.translation_monthly_characters,
        settings.home / "translations.sqlite",
        now,
    )
    return CoreNlpTool(translator, str(settings.corenlp_url.get_secret_value()))
