"""Seeded simulations of the interval and the spike alarm. As a module, it prints the tables in docs/evidence.md."""

from datetime import date

import numpy as np

from scoring.figures.estimates import estimate
from scoring.figures.scope import Scope, window_ending
from scoring.figures.spikes import spike
from store.scoring.counts import Counts

START = date(2025, 1, 1).toordinal()


def interval_coverage(articles, copies, trials=2000):
    """How often the default interval and the paper's hold the true mean."""
    random = np.random.default_rng(articles + copies)
    held = np.zeros(2)
    for _ in range(trials):
        sizes = random.choice([1, 2, 3], articles, p=[0.6, 0.25, 0.15]) if copies else 1
        stories = np.repeat(np.arange(articles), sizes)[:articles]
        scores = random.normal(50, 12, articles)[stories] + random.normal(0, 1, articles)
        found = estimate(scores, stories)
        held += abs(found.mean - 50) <= np.array([found.margin, found.normal_margin])
    return held / trials


def negative_stories(days):
    """A clearly negative story on each of those days, counted from the start."""
    days, ones = np.sort(days) + START, np.ones(len(days), int)
    ids = np.arange(len(days))
    return Counts(ones, days, ids, ids, 0 * ones, 0 * ones, 6 * ones, 4 * ones, 0 * ones, ones, ones)


def alarm(found, day):
    as_of = date.fromordinal(START + day)
    since = date.fromordinal(START + max(0, day - 365))
    return spike(window_ending(as_of).cut(found), Scope(as_of, "any"), since) is not None


def usual_days(random, days, a_week, bunched=False):
    """Bunched news keeps to working days, and some days are several times as busy as others."""
    rates = np.full(days, a_week / 7)
    if bunched:
        rates = rates * (np.arange(days) % 7 < 5) * 1.4 * random.gamma(2, 0.5, days)
    return np.repeat(np.arange(days), random.poisson(rates))


def crises_caught(trials=300):
    """Five stories in two days, each missed one time in twenty, after a year with one a week and an earlier crisis."""
    random = np.random.default_rng(1)
    caught = 0
    for _ in range(trials):
        crisis = random.integers(399, 401, random.binomial(5, 0.95))
        found = negative_stories(np.concatenate([usual_days(random, 401, 1), [200] * 8, crisis]))
        caught += alarm(found, 399) or alarm(found, 400)
    return caught / trials


def false_alarms_a_year(a_week, bunched=False, years=20):
    found = negative_stories(usual_days(np.random.default_rng(a_week), 365 * (years + 1), a_week, bunched))
    alarms = np.array([alarm(found, day) for day in range(365, 365 * (years + 1))])
    return np.count_nonzero(alarms[1:] & ~alarms[:-1]) / years


if __name__ == "__main__":
    for articles in (7, 50):
        for copies in (False, True):
            print(
                articles,
                "articles, copies:",
                copies,
                "default and paper's:",
                interval_coverage(articles, copies, 20000),
            )
    print("crises caught:", crises_caught(2000))
    for a_week in (1, 20):
        for bunched in (False, True):
            print(
                a_week, "a week, bunched:", bunched, "false alarms a year:", false_alarms_a_year(a_week, bunched, 100)
            )
