"""What the dashboard's charts and the report's have in common."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil

from scoring.figures.estimates import Estimate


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


def axis_for(figures: Iterable[Estimate | None]) -> Axis:
    """The wide intervals of too few articles may run off its ends."""
    ends = [end for each in figures if each for end in ([each.mean] if each.too_few else [each.low, each.high])]
    return Axis(10 * max(1, ceil(max((abs(end - 50) for end in ends), default=50) / 10)))
