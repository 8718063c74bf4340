"""Where things go in the report's charts, in the units of their SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from dashboard.presentation.chart_geometry import Axis
from scoring.figures.scope import Window
from scoring.figures.trend import Point

WIDTH = 700
LEFT, RIGHT = 34, 662
"""The plot's edges, with room for the scale and for the last value."""


@dataclass(frozen=True, slots=True)
class Timeline:
    days: Window

    def x(self, day: date, part: float = 0.5) -> float:
        """`part` of the way through the day."""
        return round(LEFT + (RIGHT - LEFT) * ((day - self.days.first).days + part) / self.days.days, 1)

    def middle(self, window: Window) -> float:
        return self.x(window.first, window.days / 2)

    def width(self, window: Window) -> float:
        return round((RIGHT - LEFT) * window.days / self.days.days, 1)


@dataclass(frozen=True, slots=True)
class Segment:
    """Points in a row that have a figure, and are alike in having enough stories or too few."""

    line: str
    band: str | None
    """None with too few stories."""


@dataclass(frozen=True, slots=True)
class Plot:
    timeline: Timeline
    axis: Axis
    height: int

    def y(self, value: float) -> float:
        return round(self.height * (1 - self.axis.at(value) / 100), 1)

    def stretches(self, points: Sequence[Point]) -> list[Segment]:
        found = []
        for too_few, run in groupby(points, lambda point: point.ari and point.ari.too_few):
            if figures := [(self.timeline.x(point.window.last), point.ari) for point in run if point.ari]:
                line = [(x, figure.mean) for x, figure in figures]
                band = [(x, figure.high) for x, figure in figures] + [(x, figure.low) for x, figure in figures[::-1]]
                # The first point is there twice, so that one alone still shows as a dot.
                found.append(Segment(self._path(line[:1] + line), None if too_few else self._path(band)))
        return found

    def _path(self, points: list[tuple[float, float]]) -> str:
        return " ".join(f"{x},{self.y(value)}" for x, value in points)
