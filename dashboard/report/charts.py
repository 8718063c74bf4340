"""Where things go in the report's charts, in the units of their SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from dashboard.presentation.chart_geometry import Axis
from scoring.figures.scope import Window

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
class Plot:
    timeline: Timeline
    axis: Axis
    height: int

    def y(self, value: float) -> float:
        return round(self.height * (1 - self.axis.at(value) / 100), 1)

    def path(self, points: Sequence[tuple[date, float]]) -> str:
        return " ".join(f"{self.timeline.x(day)},{self.y(value)}" for day, value in points)
