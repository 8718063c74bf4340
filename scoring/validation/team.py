"""The team's own coding, set against the tools that score its news."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from scoring.figures.estimates import Estimate
from scoring.figures.reputation import headline
from scoring.figures.scope import Scope
from scoring.pipeline.coded_texts import passages_of, score_unknown
from scoring.pipeline.tools import register_tool
from scoring.tone.tool import ToneTool
from scoring.validation.answers import stored_answers
from scoring.validation.study import Answers, Case, Study
from store.errors import Message, UserError
from store.postgres.connection import Connection
from store.records import Company
from store.review import coding
from store.review.coding import CodingItem


def team_study(conn: Connection, items: Sequence[CodingItem], tools: Sequence[str]) -> Study:
    """Those of the items that somebody has coded, with the stored answers of the tools."""
    coded = [item for item in items if item.tones]
    return Study(
        [Case(str(item.id), item.tones, item.text, item.unit, item.day) for item in coded],
        {tool: Answers.of_predictions(stored_answers(conn, tool, coded)) for tool in tools},
    )


def score_coded(conn: Connection, tools: Sequence[ToneTool]) -> Message:
    """The worker's job: scores the coded texts that have no stored tone, and says what it did.

    A tool that fails does not keep the others from their turn: one UserError names the failures at the end.
    """
    passages = passages_of(item for item in coding.items(conn) if item.tones)
    done, failures = [], []
    for tool in tools:
        try:
            scored = score_unknown(conn, tool, register_tool(conn, tool), passages)
            done.append(Message("{tool}: {count:,}", tool=tool.name, count=scored))
        except UserError as error:
            failures.append(Message("{tool}: {error}", tool=tool.name, error=error))
    if failures:
        raise UserError("{failures: }", failures=failures)
    return Message("Sentences newly scored. {counts:; }.", counts=done)


@dataclass(frozen=True, slots=True)
class Spread:
    """One company's ARI% by each tool."""

    company: Company
    by_tool: dict[str, Estimate]

    @property
    def points(self) -> float:
        means = [figure.mean for figure in self.by_tool.values()]
        return max(means) - min(means)


def spreads(conn: Connection, scope: Scope, companies: Sequence[Company], tools: Sequence[str]) -> list[Spread]:
    """The widest first, on the articles that every tool has scored, so that only the tool differs."""
    ids = [company.id for company in companies]
    by_tool_alone = replace(scope, corrected=False)
    loaded = {tool: scope.counted(replace(by_tool_alone, tool=tool).load(conn, ids)) for tool in tools}
    found = []
    for company in companies:
        own = {tool: rows for tool, counts in loaded.items() if len(rows := counts.of(company.id))}
        shared = reduce(np.intersect1d, (rows.article for rows in own.values())) if own else ()
        figures = {tool: headline(rows[np.isin(rows.article, shared)], scope) for tool, rows in own.items()}
        if by_tool := {tool: figure for tool, figure in figures.items() if figure}:
            found.append(Spread(company, by_tool))
    return sorted(found, key=lambda spread: -spread.points)
