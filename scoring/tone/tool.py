"""The one interface that every tone tool has."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from store.errors import UserError
from store.records import Prediction, Span


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    target: tuple[Span, ...] = ()
    """The words of `text` that refer to one company, in order. With them, the question is the tone toward it."""


class ToolUnavailable(UserError):
    """The tool cannot run now, through no fault of the passages: a model is missing, or a service is down."""


class ToneTool(Protocol):
    """Cheap to make: weights are loaded by the first `predict`, which with no passages does only that."""

    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str:
        """Changes whenever the labels could."""

    @property
    def reads_target(self) -> bool:
        """False for a tool that knows only the tone of a whole sentence, and ignores `Passage.target`."""

    def predict(self, passages: Sequence[Passage]) -> list[Prediction]: ...
