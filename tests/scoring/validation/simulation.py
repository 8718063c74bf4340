"""An invented archive with known true tones, read by a tool that errs at fixed rates."""

from dataclasses import dataclass

import numpy as np

from scoring.figures.estimates import estimate
from scoring.figures.indices import ari
from scoring.validation.error_rates import ErrorRates

GLOOMY = np.array([[0.90, 0.09, 0.01], [0.18, 0.79, 0.03], [0.06, 0.36, 0.58]])
"""Rows are true tones. It misses praise and finds fault in neutral sentences."""
ROSY = np.array([[0.62, 0.33, 0.05], [0.03, 0.82, 0.15], [0.01, 0.09, 0.90]])
COVERAGE = np.array([0.22, 0.56, 0.22])
"""The tones of all companies' sentences, from which the coded ones are drawn."""
PRAISED, TROUBLED = np.array([0.12, 0.53, 0.35]), np.array([0.45, 0.47, 0.08])


@dataclass(frozen=True)
class Outcome:
    plain: float
    corrected: float
    """How often each interval held the true ARI%."""
    plain_margin: float
    corrected_margin: float


def simulate(rates, company, articles, coded, runs, seed=1):
    random = np.random.default_rng(seed)
    truth = 50 + 50 * (company[2] - company[0])
    found = []
    for _ in range(runs):
        # Short articles lean further, so a mean of sentences would miss the mean of articles.
        lengths = random.integers(3, 40, articles)
        lean = np.where(lengths < 21, 1, np.where(lengths > 21, -1, 0))[:, None] * np.array([-0.05, 0, 0.05])
        moods = random.gamma(4 * (company + lean))
        true = random.multinomial(lengths, moods / moods.sum(axis=1, keepdims=True))
        u, n, f = random.multinomial(true, rates).sum(axis=1).T
        stories = np.arange(articles)
        measured = ErrorRates(random.multinomial(random.multinomial(coded, COVERAGE), rates))
        if corrected := measured.correct((f, u, n), stories):
            plain = estimate(ari(f, u, n), stories)
            found.append(
                [*(each.low <= truth <= each.high for each in (plain, corrected)), plain.margin, corrected.margin]
            )
    return Outcome(*np.mean(found, axis=0))
