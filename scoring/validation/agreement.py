"""Krippendorff's ordinal α over the three tones, with a bootstrap interval."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scoring.tone.scales import Floats

TONES = (-1, 0, 1)
TENTATIVE, RELIABLE = 0.667, 0.80
RESAMPLES = 2000
FEWEST_ITEMS = 50


class Reliability(StrEnum):
    RELIABLE = "reliable"
    TENTATIVE = "tentative"
    UNRELIABLE = "unreliable"

    @classmethod
    def of(cls, alpha: float) -> "Reliability":
        return cls.RELIABLE if alpha >= RELIABLE else cls.TENTATIVE if alpha >= TENTATIVE else cls.UNRELIABLE


@dataclass(frozen=True, slots=True)
class Agreement:
    alpha: float
    low: float
    high: float
    """The ends of the 95% interval."""
    items: int
    """Those with two codes or more."""

    @property
    def verdict(self) -> Reliability:
        return Reliability.of(self.alpha)

    @property
    def settled(self) -> bool:
        """The whole interval gives the same verdict, and rests on enough items to be believed."""
        return self.items >= FEWEST_ITEMS and Reliability.of(self.low) == Reliability.of(self.high)


def agreement(*coders: ArrayLike) -> Agreement | None:
    """Each coder gives -1, 0, 1 or NaN for every item. None if α is undefined: no shared items, or only one tone."""
    codes = np.array(coders, dtype=float)
    return agreement_of_votes(np.stack([(codes == tone).sum(axis=0) for tone in TONES], axis=-1))


def agreement_of_votes(votes: NDArray[np.int64]) -> Agreement | None:
    """`votes` has a row for each item: how many coders found it negative, neutral and positive."""
    # Items with the same votes are interchangeable, so a resample is one multinomial draw, whatever their number.
    shared = votes[votes.sum(axis=1) > 1]
    if not (items := len(shared)):
        return None
    _, first, counts = np.unique(shared @ (shared.max() + 1) ** np.arange(3), return_index=True, return_counts=True)
    patterns = shared[first]
    pairs = patterns[:, :, None] * (patterns[:, None, :] - np.eye(3)) / (patterns.sum(axis=1) - 1)[:, None, None]
    alpha = float(_alpha(np.tensordot(counts, pairs, 1)))
    if np.isnan(alpha):
        return None
    draws = np.random.default_rng(0).multinomial(items, counts / items, RESAMPLES)
    low, high = np.nanpercentile(_alpha(np.tensordot(draws, pairs, 1)), [2.5, 97.5])
    return Agreement(alpha, float(low), float(high), items)


def _alpha(coincidences: Floats) -> Floats:
    totals = coincidences.sum(axis=-1)
    ranks = totals.cumsum(axis=-1) - totals / 2
    distances = (ranks[..., :, None] - ranks[..., None, :]) ** 2
    observed = (coincidences * distances).sum(axis=(-2, -1))
    expected = (totals[..., :, None] * totals[..., None, :] * distances).sum(axis=(-2, -1))
    with np.errstate(invalid="ignore"):
        return np.asarray(1 - (totals.sum(axis=-1) - 1) * observed / expected)


def consensus(codes: Mapping[str, int]) -> int:
    """People's tone for an item, from each coder's: the median, which is the majority's where there is one.

    An even split goes to the first of its coders by name. Dropping such items would flatter every tool, and calling
    them neutral would flatter the timid ones.
    """
    ordered = sorted(codes.values())
    middle = ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]
    return next(codes[coder] for coder in sorted(codes) if codes[coder] in middle)


def confusion(people: Sequence[int] | Floats, tool: Sequence[int] | Floats) -> NDArray[np.int64]:
    """Items by people's tone (rows) and the tool's (columns), from negative to positive."""
    cells = 3 * np.asarray(people, dtype=np.int64) + np.asarray(tool, dtype=np.int64) + 4
    return np.bincount(cells, minlength=9).reshape(3, 3)
