"""The axes and shapes of charts, for the dashboard and the report alike.

Each draws its charts through time itself: Plotly needs a script, and a report may hold none.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from math import ceil

from scoring.figures.estimates import Estimate
from scoring.figures.trend import Point


@dataclass(frozen=True, slots=True)
class Axis:
    """The part of 0–100 that a column of intervals is drawn on. Fifty is always its middle."""

    reach: int = 50

    @property
    def ticks(self) -> list[int]:
        return [50 + self.reach * half // 2 for half in range(-2, 3)]

    def at(self, value: float) -> float:
        """As a percentage of the width."""
        return round(min(100.0, max(0.0, 50 + 50 * (value - 50) / self.reach)), 2)


def extremes(figures: Iterable[Estimate | None]) -> list[float]:
    """The values that an axis must reach. The wide intervals of too few articles may run off its ends."""
    return [end for each in figures if each for end in ([each.mean] if each.too_few else [each.low, each.high])]


def axis_for(figures: Iterable[Estimate | None]) -> Axis:
    return Axis(10 * max(1, ceil(max((abs(end - 50) for end in extremes(figures)), default=50) / 10)))


@dataclass(frozen=True, slots=True)
class Segment:
    """A trend's points in a row that have a figure, and are alike in having enough stories or too few."""

    line: list[tuple[date, float]]
    band: list[tuple[date, float]]
    """The outline of its margins. Empty with too few stories."""


def segments(points: Iterable[Point]) -> Iterator[Segment]:
    for too_few, run in groupby(points, lambda point: point.ari and point.ari.too_few):
        if figures := [(point.window.last, point.ari) for point in run if point.ari]:
            band = [(day, ari.high) for day, ari in figures] + [(day, ari.low) for day, ari in figures[::-1]]
            yield Segment([(day, ari.mean) for day, ari in figures], [] if too_few else band)
