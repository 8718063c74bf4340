"""From a continuous score to a tone: z-scored, then cut at ±0.5."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
CUT = 0.5


@dataclass(frozen=True, slots=True)
class Scale:
    mean: float
    deviation: float

    @classmethod
    def of(cls, scores: Floats) -> Self:
        """Missing scores are NaN."""
        present = scores[~np.isnan(scores)]
        if not len(present) or present.min() == present.max():
            return cls(float(present[0]) if len(present) else 0.0, 1.0)
        return cls(float(present.mean()), float(present.std()))

    def z(self, scores: Floats) -> Floats:
        return (scores - self.mean) / self.deviation

    def tones(self, scores: Floats) -> Floats:
        z = self.z(scores)
        return np.asarray(np.sign(z) * (np.abs(z) > CUT))


def are_labels(scores: Floats) -> bool:
    return bool(np.isin(scores[~np.isnan(scores)], (-1, 0, 1)).all())


def combine(columns: Sequence[Floats], scales: Sequence[Scale]) -> Floats:
    """The combined tool's score: the mean of its tools' z-scores."""
    return np.asarray(np.mean([scale.z(scores) for scores, scale in zip(columns, scales, strict=True)], axis=0))
