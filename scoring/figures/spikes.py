"""Bursts of negative coverage, against what is usual for the company."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np
from scipy.special import betainc

from scoring.figures.scope import DAY, Scope, Window
from store.crawling import gaps
from store.postgres.connection import Connection, snapshot
from store.records import Company
from store.scoring.counts import NAMES, UNSCORED, Counts, Flag

CLEARLY_NEGATIVE = 40.0
"""An ARI% of this or less."""
FEWEST_STORIES = 3
RARITY = 0.001
"""Asked daily, chance passes this about once in three years."""
BASELINE = timedelta(days=365)
SHORTEST_BASELINE = 14


@dataclass(frozen=True, slots=True)
class Spike:
    window: Window
    """Two days."""
    stories: int
    usual: float
    """Clearly negative stories in two days of the baseline."""
    articles: tuple[int, ...]
    """The worst first."""


def spikes(conn: Connection, scope: Scope, companies: Sequence[Company]) -> dict[Company, Spike]:
    """In the as-of day and the day before, the largest first."""
    first = max(scope.as_of - BASELINE, gaps.first_day(conn) or scope.as_of)
    ids, window = [company.id for company in companies], Window(first, scope.as_of)
    with snapshot(conn):
        found = scope.load(conn, ids, window)
        spiking = {company: each for company in companies if (each := spike(found.of(company.id), scope, first))}
        if spiking and scope.newest:
            # The weeks that a new version has reached may be unusually quiet. The old one knows the rest of the year.
            year = _merged(found, replace(scope, newest=False).load(conn, ids, window))
            spiking = {company: each for company, each in spiking.items() if spike(year.of(company.id), scope, first)}
    return dict(sorted(spiking.items(), key=lambda item: -item[1].stories))


def _merged(new: Counts, old: Counts) -> Counts:
    """The same mentions by two versions, as one: the old version's where only it has scored them."""
    awaited = (new.flags & int(UNSCORED) != 0) & (old.flags & int(UNSCORED) == 0)
    return Counts(*(np.where(awaited, getattr(old, name), getattr(new, name)) for name in NAMES))


def spike(found: Counts, scope: Scope, known_since: date) -> Spike | None:
    """Of one company's mentions from `known_since` through the as-of day."""
    # Scoring goes from new to old, and days that it has not reached would pass for quiet ones.
    unscored = found.day[
        (found.flags & int(scope.left_out) == int(Flag.PENDING)) & (found.day < scope.as_of.toordinal() - 1)
    ]
    first = max(known_since.toordinal(), int(unscored.max(initial=0)) + 1)
    days = scope.as_of.toordinal() - first + 1
    counted = scope.counted(found)
    negative = counted[(scope.scores(counted) <= CLEARLY_NEGATIVE) & (counted.day >= first)]
    if days < SHORTEST_BASELINE + 2:
        return None
    daily = np.bincount(negative.day[np.unique(negative.story, return_index=True)[1]] - first, minlength=days)
    stories = int(daily[-2:].sum())
    if stories < FEWEST_STORIES:
        return None
    baseline = daily[:-3] + daily[1:-2]
    # Half a story keeps a spotless past from making anything a spike.
    usual = float(baseline.mean()) + 1 / len(baseline)
    # News comes in bunches, so the count is negative binomial. An earlier crisis must not hide the next: it is clipped.
    spread = float(np.minimum(baseline, np.quantile(baseline, 0.97)).var()) / usual
    dispersion = max(1.0, spread) * (1 + 2 / len(baseline))
    if betainc(stories, usual / (dispersion - 1), 1 - 1 / dispersion) >= RARITY:
        return None
    window = Window(scope.as_of - DAY, scope.as_of)
    latest = window.cut(negative)
    return Spike(
        window, stories, usual, tuple(latest.article[np.argsort(scope.scores(latest), kind="stable")].tolist())
    )
