"""What is known of a tool's agreement with people. It stands beside every figure."""

from dataclasses import dataclass
from enum import StrEnum

from scoring.tone.model.manifest import benchmark_result
from scoring.validation.agreement import FEWEST_ITEMS, Agreement, agreement, consensus
from scoring.validation.answers import stored_answers
from store.postgres.connection import Connection
from store.review import coding
from store.review.coding import Unit
from store.scoring import tool_versions


class AccuracySource(StrEnum):
    TEAM = "team"
    SHIPPED = "shipped"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class ToolAccuracy:
    tool: str
    basis: AccuracySource
    agreement: Agreement | None = None
    unit: Unit = Unit.SENTENCE


def tool_accuracy(conn: Connection, tool: str) -> ToolAccuracy:
    """Only the random sample counts, and sentences come first, since figures are made of them."""
    for unit in Unit:
        people, machine = coded_pairs(conn, tool, unit)
        if len(people) >= FEWEST_ITEMS and (found := agreement(people, machine)):
            return ToolAccuracy(tool, AccuracySource.TEAM, found, unit)
    benchmark, shown = benchmark_result(tool), tool_versions.shown(conn, tool)
    if benchmark and (shown is None or shown.version == benchmark.version):
        found = Agreement(benchmark.alpha, benchmark.low, benchmark.high, benchmark.sentences)
        return ToolAccuracy(tool, AccuracySource.SHIPPED, found)
    return ToolAccuracy(tool, AccuracySource.NONE)


def coded_pairs(conn: Connection, tool: str, unit: Unit) -> tuple[list[int], list[int]]:
    """People's tones and the tool's, for the randomly drawn items that have both."""
    coded = [item for item in coding.items(conn, unit, drawn_only=True) if item.tones]
    both = [(item, answer) for item, answer in zip(coded, stored_answers(conn, tool, coded), strict=True) if answer]
    return [consensus(item.tones) for item, _ in both], [answer.tone for _, answer in both]
