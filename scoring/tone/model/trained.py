"""The `default` and `fast` tools."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from scoring.tone.model import manifest
from scoring.tone.model.hub import ModelOptions
from scoring.tone.tool import Passage
from store.records import Prediction

if TYPE_CHECKING:
    from scoring.tone.model.cascade import Cascade


class TrainedTool:
    reads_target = True

    def __init__(self, name: str, options: ModelOptions) -> None:
        self.name = name
        self._options = options
        self._rules = manifest.read_rules(name)
        self.version = f"{manifest.INFERENCE_VERSION}-{manifest.weights_fingerprint(name)}"

    @cached_property
    def _cascade(self) -> "Cascade":
        from scoring.tone.model.cascade import Cascade

        return Cascade(manifest.FOLDER, self._options)

    def predict(self, passages: Sequence[Passage]) -> list[Prediction]:
        return self._cascade.predict(passages, self._rules)
