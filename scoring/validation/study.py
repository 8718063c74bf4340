"""What a report is made from: cases that people coded, and each tool's answer to them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import compress, islice
from typing import Self

import numpy as np

from scoring.tone.scales import Floats, Scale, are_labels, combine
from scoring.tone.tool import Passage, ToneTool
from scoring.validation.answers import overall
from store.errors import UserError
from store.records import Prediction

COMBINED = "combined"


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    codes: Mapping[str, int]
    """By coder. Empty if nobody coded it."""
    text: str = ""
    unit: str = ""
    day: date | None = None
    target: str = ""
    """The company that the tone is toward."""


@dataclass(frozen=True, slots=True)
class Answers:
    """One for each case; NaN where the tool gave none."""

    tones: Floats
    scores: Floats

    @classmethod
    def of_predictions(cls, predictions: Sequence[Prediction | None]) -> Self:
        pairs = [(each.tone, each.score) if each else (np.nan, np.nan) for each in predictions]
        return cls(*np.array(pairs, dtype=float).reshape(-1, 2).T)


@dataclass(frozen=True, slots=True)
class Study:
    cases: Sequence[Case]
    tools: Mapping[str, Answers]

    @property
    def units(self) -> list[str]:
        return list(dict.fromkeys(case.unit for case in self.cases))

    def of_unit(self, unit: str) -> Self:
        kept = self._in_unit(unit)
        tools = {name: Answers(each.tones[kept], each.scores[kept]) for name, each in self.tools.items()}
        return type(self)(list(compress(self.cases, kept)), tools)

    def with_answers(self, name: str, answers: Answers) -> Self:
        if name in self.tools:
            raise UserError("The file already has a column called {name}. Rename it.", name=name)
        return replace(self, tools={**self.tools, name: answers})

    def with_scores(self, name: str, scores: Floats) -> Self:
        """Labels stay as they are. Other scores are z-scored within each unit: long texts have a scale of their own."""
        return self.with_answers(name, Answers(scores if are_labels(scores) else self._cut(scores), scores))

    def with_combined(self, names: Sequence[str]) -> Self:
        if unknown := [name for name in names if name not in self.tools]:
            raise UserError("Cannot combine {unknown}: the tools here are {tools}.", unknown=unknown, tools=self.tools)
        scores = np.empty(len(self.cases))
        for kept in map(self._in_unit, self.units):
            columns = [self.tools[name].scores[kept] for name in names]
            scores[kept] = combine(columns, [Scale.of(column) for column in columns])
        name = "+".join(names) if COMBINED in self.tools else COMBINED
        return self.with_answers(name, Answers(self._cut(scores), scores))

    def _cut(self, scores: Floats) -> Floats:
        tones = np.empty(len(scores))
        for kept in map(self._in_unit, self.units):
            tones[kept] = Scale.of(scores[kept]).tones(scores[kept])
        return tones

    def _in_unit(self, unit: str) -> list[bool]:
        return [case.unit == unit for case in self.cases]


def ask(tool: ToneTool, cases: Sequence[Sequence[Passage]]) -> list[Prediction | None]:
    """The tool's answer to each case, given as its passages."""
    predictions = iter(tool.predict([passage for passages in cases for passage in passages]))
    return [overall(list(islice(predictions, len(passages)))) if passages else None for passages in cases]
