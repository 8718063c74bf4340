"""A mean with its 95% margin, and the difference of two, with the copies of a story treated as one observation."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from scoring.figures.indices import Scores
from store.scoring.counts import Integers

FEWEST_STORIES = 5


@dataclass(frozen=True, slots=True)
class Estimate:
    mean: float
    margin: float | None
    """By the jackknife over stories. One story has none."""
    normal_margin: float | None
    """The paper's 1.96 s / √n."""
    articles: int
    stories: int

    @property
    def too_few(self) -> bool:
        return self.stories < FEWEST_STORIES

    @property
    def low(self) -> float:
        return max(0.0, self.mean - (self.margin or 0.0))

    @property
    def high(self) -> float:
        return min(100.0, self.mean + (self.margin or 0.0))


class Clusters:
    """Articles grouped by story."""

    def __init__(self, stories: Integers) -> None:
        self.stories, self._of_article, self._sizes = np.unique(stories, return_inverse=True, return_counts=True)

    def estimate(self, scores: Scores) -> Estimate | None:
        """None with no articles."""
        articles, stories = len(scores), len(self.stories)
        if not articles:
            return None
        mean = float(scores.sum()) / articles
        margin = student(stories - 1) * _length(self.influences(scores)) if stories > 1 else None
        normal = 1.96 * _length(scores - mean) / (articles * (articles - 1)) ** 0.5 if articles > 1 else None
        return Estimate(mean, margin, normal, articles, stories)

    def influences(self, scores: Scores) -> Scores:
        """How far leaving each story out moves the mean, scaled so that their squares add up to its variance."""
        excess = np.bincount(self._of_article, weights=scores - scores.sum() / len(scores))
        return np.asarray((1 - 1 / len(self.stories)) ** 0.5 * excess / (len(scores) - self._sizes))


def _length(vector: Scores) -> float:
    # NumPy's own `norm`, `mean` and `std` cost several times as much on the few hundred values of a company.
    return math.sqrt((vector * vector).sum())


def student(degrees_of_freedom: float) -> float:
    return float(stdtrit(degrees_of_freedom, 0.975))


def estimate(scores: Scores, stories: Integers) -> Estimate | None:
    return Clusters(stories).estimate(scores)


@dataclass(frozen=True, slots=True)
class Difference:
    points: float
    """The first less the second."""
    margin: float
    shared_stories: int

    @property
    def too_close_to_call(self) -> bool:
        # Equal means can differ by a rounding error, with a margin of zero.
        return abs(self.points) <= self.margin + 1e-9


def difference(scores: tuple[Scores, Scores], stories: tuple[Integers, Integers]) -> Difference | None:
    """None if either has too few stories. A story that both have moves both means, so it cancels out."""
    first, second = map(Clusters, stories)
    sizes = np.array([len(first.stories), len(second.stories)])
    if sizes.min() < FEWEST_STORIES:
        return None
    ours, theirs = first.influences(scores[0]), second.influences(scores[1])
    shared, in_ours, in_theirs = np.intersect1d(first.stories, second.stories, assume_unique=True, return_indices=True)
    variances = np.array([ours @ ours, theirs @ theirs])
    variance = max(0.0, variances.sum() - 2 * ours[in_ours] @ theirs[in_theirs])
    margin = 0.0
    if variance:
        # Welch's degrees of freedom, and no more than the stories between them allow.
        freedom = min(variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum(), sizes.sum() - len(shared) - 1)
        margin = student(freedom) * float(np.sqrt(variance))
    return Difference(float(scores[0].mean() - scores[1].mean()), margin, len(shared))
