"""The indices of an article with f positive, u negative and n neutral sentences, from 0 to 100 with 50 as neutral.

Each takes numbers or arrays. An article with no sentences has no score: NaN.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Scores = NDArray[np.float64]
NEUTRAL = 50.0


def ari(f: ArrayLike, u: ArrayLike, n: ArrayLike) -> Scores:
    """The article's reputation index, the headline figure."""
    return _percent(np.subtract(f, u), _total(f, u, n))


def cmf(f: ArrayLike, u: ArrayLike, n: ArrayLike) -> Scores:
    """The coefficient of media favourableness."""
    return _percent(_lean(f, u), _total(f, u, n) ** 2)


def cme(f: ArrayLike, u: ArrayLike, n: ArrayLike) -> Scores:
    """The coefficient of media endorsement, which leaves neutral sentences out."""
    return _percent(_lean(f, u), np.maximum(np.add(f, u), np.sign(n)) ** 2)


def janis_fadner(f: ArrayLike, u: ArrayLike, n: ArrayLike, others: ArrayLike) -> Scores:
    """The coefficient of imbalance: f, u and n are the sentences about the company, and `others` the rest."""
    return _percent(_lean(f, u), _total(f, u, n) * (_total(f, u, n) + np.asarray(others)))


def _total(f: ArrayLike, u: ArrayLike, n: ArrayLike) -> Scores:
    return np.asarray(np.add(np.add(f, u), n), dtype=float)


def _lean(f: ArrayLike, u: ArrayLike) -> Scores:
    return np.asarray(np.maximum(f, u) * np.subtract(f, u), dtype=float)


def _percent(numerator: ArrayLike, denominator: ArrayLike) -> Scores:
    with np.errstate(invalid="ignore"):
        return np.asarray(NEUTRAL + 50 * np.divide(numerator, denominator))
