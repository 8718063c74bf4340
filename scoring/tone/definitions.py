"""A user's own tone tool is one file, `tools/NAME.toml`. These are its kinds."""

import tomllib
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from scoring.tone.combined import CombinedTool
from scoring.tone.external.classifier import Checkpoint, ClassifierTool
from scoring.tone.external.score_table import ScoreTableTool
from scoring.tone.lexicons import dictionaries, dictionary_files
from scoring.tone.lexicons.business import language_modifiers
from scoring.tone.lexicons.dictionaries import DictionaryTool
from scoring.tone.lexicons.word_list import Entry, WordList
from scoring.tone.model.hub import ModelOptions
from scoring.tone.tool import ToneTool
from store.errors import Text, UserError, message_of
from store.files.decoding import decode
from store.records import Tone


@dataclass(frozen=True, slots=True)
class ToolContext:
    folder: Path
    """Holds the definitions. The files that they name are relative to it."""
    language: str
    models: ModelOptions
    open_tool: Callable[[str], ToneTool]

    @property
    def pinned_folder(self) -> Path:
        """Holds what is worked out once for a tool's version, so that its labels cannot drift."""
        return self.folder.with_name("frozen")

    def path(self, file: str) -> Path:
        return self.folder / Path(file).expanduser()

    def combined(self, name: str, tools: list[ToneTool], reference: str) -> ToneTool:
        return CombinedTool(name, tools, dictionary_files.read_lines(self.path(reference)), self.pinned_folder)

    def classifier(self, name: str, checkpoint: Checkpoint) -> ToneTool:
        return ClassifierTool(name, checkpoint, self.models, self.language, self.pinned_folder)


class _Definition(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class _Dictionary(_Definition):
    reference: str = ""

    def _tool(
        self, name: str, context: ToolContext, entries: list[Entry], rule: Callable[..., float], *more: object
    ) -> ToneTool:
        listed = WordList(entries)
        if not any(listed.values.values()):
            raise UserError("the dictionary has no positive or negative words.")
        inputs = rule.__name__, list(listed.values.items()), repr(more)
        tool = DictionaryTool(name, partial(rule, listed, *more), *inputs)
        return context.combined(name, [tool], self.reference) if self.reference else tool


class WordLists(_Dictionary):
    kind: Literal["words"]
    file: str = ""
    positive: list[str] | str = []
    negative: list[str] | str = []
    exceptions: list[str] | str = []
    """Each is a list, or a file with an entry on each line."""

    def open(self, name: str, context: ToolContext) -> ToneTool:
        entries = dictionary_files.read_signs(context.path(self.file), context.language) if self.file else []
        for words, sign in ((self.positive, 1), (self.negative, -1), (self.exceptions, 0)):
            listed = dictionary_files.read_lines(context.path(words)) if isinstance(words, str) else words
            entries += [(word, sign) for word in listed if not word.startswith(("#", ";"))]
        return self._tool(name, context, entries, dictionaries.count)


class Liwc(_Dictionary):
    kind: Literal["liwc"]
    file: str
    positive_category: str = ""
    negative_category: str = ""

    def open(self, name: str, context: ToolContext) -> ToneTool:
        entries = dictionary_files.read_liwc(context.path(self.file), self.positive_category, self.negative_category)
        return self._tool(name, context, entries, dictionaries.percentage)


class Valence(_Dictionary):
    kind: Literal["valence"]
    file: str
    column: str = "score"

    def open(self, name: str, context: ToolContext) -> ToneTool:
        entries = dictionary_files.read_valences(context.path(self.file), self.column, context.language)
        return self._tool(name, context, entries, dictionaries.count)


class RuleBased(_Dictionary):
    kind: Literal["strongest", "mean"]
    file: str
    column: str = "score"
    negations: list[str] | None = None
    negating_prefixes: list[str] | None = None
    boosters: dict[str, float] | None = None
    """The language's own, unless given."""

    def open(self, name: str, context: ToolContext) -> ToneTool:
        entries = dictionary_files.read_strengths(context.path(self.file), self.column, context.language)
        usual = language_modifiers(context.language)
        modifiers = replace(usual, **self.model_dump(include=set(asdict(usual)), exclude_none=True))
        rule = dictionaries.strongest if self.kind == "strongest" else dictionaries.mean_polarity
        return self._tool(name, context, entries, rule, modifiers)


class Classifier(_Definition):
    kind: Literal["classifier"]
    model: str
    revision: str = "main"
    labels: dict[str, Literal["negative", "neutral", "positive"]] = {}

    def open(self, name: str, context: ToolContext) -> ToneTool:
        model = str(context.path(self.model)) if context.path(self.model).is_dir() else self.model
        labels = {label: Tone[tone.upper()] for label, tone in self.labels.items()}
        return context.classifier(name, Checkpoint(model, self.revision, labels))


class Combined(_Definition):
    kind: Literal["combined"]
    tools: list[str] = Field(min_length=1)
    reference: str

    def open(self, name: str, context: ToolContext) -> ToneTool:
        return context.combined(name, [context.open_tool(tool) for tool in self.tools], self.reference)


class ScoreTable(_Definition):
    kind: Literal["table"]
    file: str
    column: str = "score"

    def open(self, name: str, context: ToolContext) -> ToneTool:
        return ScoreTableTool(name, context.path(self.file), self.column, context.language)


Definition = WordLists | Liwc | Valence | RuleBased | Classifier | Combined | ScoreTable
_READER: TypeAdapter[Definition] = TypeAdapter(Annotated[Definition, Field(discriminator="kind")])


def open_defined(file: Path, context: ToolContext) -> ToneTool:
    try:
        return _READER.validate_python(tomllib.loads(decode(file.read_bytes()))).open(file.stem, context)
    except ValidationError as error:
        fault: Text = "; ".join(f"{(*each['loc'], 'kind', 'kind')[1]}: {each['msg']}" for each in error.errors())
    except OSError as error:
        fault = f"{error.filename}: {error.strerror}"
    except (tomllib.TOMLDecodeError, UserError) as error:
        fault = message_of(error)
    raise UserError("{file}: {fault}", file=file, fault=fault)
