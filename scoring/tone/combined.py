"""The mean of several tools' z-scores. With one tool, it is that tool z-scored."""

from collections.abc import Sequence
from dataclasses import astuple
from functools import cached_property
from pathlib import Path

import numpy as np

from scoring.tone.fingerprints import computed_once, fingerprint
from scoring.tone.scales import Floats, Scale, combine
from scoring.tone.tool import Passage, ToneTool
from store.errors import UserError
from store.records import Prediction, Tone

FEWEST_IN_REFERENCE = 30


class CombinedTool:
    """Means and deviations are measured once, on the reference sentences, so no label depends on its batch."""

    def __init__(self, name: str, tools: Sequence[ToneTool], reference: Sequence[str], folder: Path) -> None:
        if len(reference) < FEWEST_IN_REFERENCE:
            raise UserError(
                "the reference needs {fewest} sentences or more, one on each line.", fewest=FEWEST_IN_REFERENCE
            )
        self.name = name
        self.version = fingerprint("combined 1", [tool.version for tool in tools], [t.name for t in tools], reference)
        self.reads_target = any(tool.reads_target for tool in tools)
        self._tools, self._reference, self._folder = tools, reference, folder

    def predict(self, passages: Sequence[Passage]) -> list[Prediction]:
        *own, of_mean = self._scales
        means = combine(self._scores(passages), own)
        tones, scores = of_mean.tones(means).tolist(), of_mean.z(means).tolist()
        return [Prediction(Tone(int(tone)), score) for tone, score in zip(tones, scores, strict=True)]

    @cached_property
    def _scales(self) -> list[Scale]:
        """Each tool's, and last that of the mean."""
        return [Scale(*scale) for scale in computed_once(self._folder, self.version, self._measure)]

    def _measure(self) -> list[tuple[float, ...]]:
        columns = self._scores([Passage(sentence) for sentence in self._reference])
        own = [Scale.of(column) for column in columns]
        return [astuple(scale) for scale in (*own, Scale.of(combine(columns, own)))]

    def _scores(self, passages: Sequence[Passage]) -> list[Floats]:
        return [np.array([each.score for each in tool.predict(passages)], dtype=float) for tool in self._tools]
