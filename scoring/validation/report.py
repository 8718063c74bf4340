"""Every measure of a study: tools against people, tools against each other, and coder against coder."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from scoring.tone.scales import Floats
from scoring.validation.agreement import TONES, Agreement, agreement, agreement_of_votes, confusion, consensus
from scoring.validation.study import Answers, Case, Study
from store.records import Tone
from store.scoring.counts import Integers

WORST_LISTED = 10
MOST_CODERS_PAIRED = 15
FEWEST_SHARED = 10
"""Two coders with fewer items in common are not compared as a pair."""

Pairs = dict[tuple[str, str], Agreement | None]


@dataclass(frozen=True, slots=True)
class ClassScores:
    precision: float
    recall: float
    f1: float
    by_people: int
    by_tool: int


@dataclass(frozen=True, slots=True)
class Correlation:
    r: float
    points: int


@dataclass(frozen=True, slots=True)
class Disagreement:
    case: Case
    people: Tone
    tool: Tone


@dataclass(frozen=True, slots=True)
class ToolReport:
    agreement: Agreement | None
    confusion: Integers
    by_tone: dict[Tone, ClassScores]
    weighted: ClassScores
    correlations: dict[str, Correlation | None]
    """Per item, day and week."""
    worst: list[Disagreement]

    @property
    def items(self) -> int:
        return int(self.confusion.sum())

    @property
    def share_right(self) -> float | None:
        return float(self.confusion.trace()) / self.items if self.items else None


@dataclass(frozen=True, slots=True)
class StudyReport:
    coded: int
    tools: dict[str, ToolReport]
    between_tools: Pairs
    coders: list[str]
    """The busiest first."""
    among_coders: Agreement | None
    between_coders: Pairs


def report(study: Study) -> StudyReport:
    cases = study.cases
    people = np.array([consensus(case.codes) if case.codes else np.nan for case in cases])
    coders = [coder for coder, _ in Counter(coder for case in cases for coder in case.codes).most_common()]
    votes = np.array([[list(case.codes.values()).count(tone) for tone in TONES] for case in cases]).reshape(-1, 3)
    by_coder = {
        name: np.array([case.codes.get(name, np.nan) for case in cases]) for name in coders[:MOST_CODERS_PAIRED]
    }
    return StudyReport(
        coded=sum(bool(case.codes) for case in cases),
        tools={name: _tool_report(cases, people, answers) for name, answers in study.tools.items()},
        between_tools=_pairs({name: answers.tones for name, answers in study.tools.items()}),
        coders=coders,
        among_coders=agreement_of_votes(votes),
        between_coders={
            pair: found for pair, found in _pairs(by_coder).items() if found and found.items >= FEWEST_SHARED
        },
    )


def _pairs(tones: dict[str, Floats]) -> Pairs:
    return {(first, second): agreement(tones[first], tones[second]) for first, second in combinations(tones, 2)}


def _tool_report(all_cases: Sequence[Case], people: Floats, answers: Answers) -> ToolReport:
    both = np.flatnonzero(~np.isnan(people + answers.tones)).tolist()
    cases = [all_cases[at] for at in both]
    people, tones, scores = people[both], answers.tones[both], answers.scores[both]
    matrix = confusion(people, tones)
    days = np.array([case.day.toordinal() if case.day else 0 for case in cases], dtype=np.int64)
    dated = days > 0
    # The first ordinal is a Monday.
    periods = {"day": days[dated], "week": (days[dated] - 1) // 7}
    correlations = {"item": _correlation(people, scores)} | {
        name: _correlation(_means(people[dated], period), _means(scores[dated], period))
        for name, period in periods.items()
    }
    return ToolReport(
        agreement(people, tones), matrix, *_accuracies(matrix), correlations, _worst(cases, people, tones, scores)
    )


def _accuracies(matrix: Integers) -> tuple[dict[Tone, ClassScores], ClassScores]:
    """A tone that the tool never gives has a precision of zero, as in scikit-learn."""
    right, by_people, by_tool, items = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0), int(matrix.sum())
    measures = right / np.maximum([by_tool, by_people, (by_tool + by_people) / 2], 0.5)
    rows = zip(*measures.tolist(), by_people.tolist(), by_tool.tolist(), strict=True)
    precision, recall, f1 = (measures @ by_people / max(items, 1)).tolist()
    by_tone = {tone: ClassScores(*row) for tone, row in zip(Tone, rows, strict=True)}
    return by_tone, ClassScores(precision, recall, f1, items, items)


def _means(values: Floats, periods: Integers) -> Floats:
    _, period, sizes = np.unique(periods, return_inverse=True, return_counts=True)
    return np.bincount(period, weights=values) / sizes


def _correlation(people: Floats, scores: Floats) -> Correlation | None:
    if len(people) < 3 or any(np.allclose(values, values[0], rtol=1e-12, atol=0) for values in (people, scores)):
        return None
    return Correlation(float(np.corrcoef(people, scores / np.abs(scores).max())[0, 1]), len(people))


def _worst(cases: Sequence[Case], people: Floats, tones: Floats, scores: Floats) -> list[Disagreement]:
    """Opposite tones first, and among equals those that the tool was surest of."""
    gaps = tones - people
    if not gaps.any():
        return []
    order = np.lexsort((-np.sign(gaps) * (scores - np.median(scores)), -np.abs(gaps)))[:WORST_LISTED]
    return [Disagreement(cases[at], Tone(int(people[at])), Tone(int(tones[at]))) for at in order if gaps[at]]
