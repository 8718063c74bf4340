"""From a tone tool's name to the tool."""

from atgarsis.settings import Settings
from scoring.tone.builtin import BUILTIN_TOOLS, builtin_tool
from scoring.tone.definitions import ToolContext, open_defined
from scoring.tone.external.classifier import Checkpoint, ClassifierTool
from scoring.tone.lexicons.business import business_lexicon
from scoring.tone.tool import ToneTool
from store.errors import UserError

CLASSIFIERS = {"xlm-roberta": "cardiffnlp/twitter-xlm-roberta-base-sentiment"}
PRESETS = (*BUILTIN_TOOLS, "lexicon", *CLASSIFIERS, "corenlp")


def open_tool(settings: Settings, name: str, within: tuple[str, ...] = ()) -> ToneTool:
    """`within` names the combined tools that are being opened around this one."""
    if name in within:
        raise UserError("the tool {name} is made of itself.", name=name)
    box = ToolContext(
        settings.home / "tools",
        settings.language,
        settings.model_options,
        lambda part: open_tool(settings, part, (*within, name)),
    )
    own = {file.stem: file for file in sorted(box.folder.glob("*.toml"))}
    if name in own and name in PRESETS:
        raise UserError("{file} has the name of a built-in tool. Rename it.", file=own[name])
    if name in own:
        return open_defined(own[name], box)
    if name in BUILTIN_TOOLS:
        return builtin_tool(name, box.models)
    if name == "lexicon":
        return business_lexicon(box.language)
    if name == "corenlp":
        return _corenlp(settings)
    if name in CLASSIFIERS or "/" in name:
        return ClassifierTool(name, Checkpoint(CLASSIFIERS.get(name, name)), box.models, box.language, box.frozen)
    raise UserError(
        "There is no tone tool called {name!r}. Choose from {known}; "
        "give a Hugging Face classifier as owner/name or ./folder; or define your own in {folder}.",
        name=name,
        known=(*PRESETS, *own),
        folder=box.folder,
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
