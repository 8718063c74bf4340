"""A company's figure through time, and why it moved."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np
from dateutil.relativedelta import relativedelta
from more_itertools import map_reduce

from scoring.figures.estimates import Estimate, estimate
from scoring.figures.reputation import Reputation, headline, reputation
from scoring.figures.scope import LENGTHS, TWO_YEARS, Scope, Window, month_of, window_ending
from store.postgres.connection import Connection
from store.scoring.counts import Counts


@dataclass(frozen=True, slots=True)
class Point:
    window: Window
    ari: Estimate | None


@dataclass(frozen=True, slots=True)
class Month:
    window: Window
    reputation: Reputation


def period(scope: Scope) -> Window:
    """The days that a trend shows."""
    return window_ending(scope.as_of, TWO_YEARS)


def load_history(conn: Connection, scope: Scope, companies: Collection[int]) -> Counts:
    """Enough for everything in this module: the period, and the window before its first day."""
    return scope.load(conn, companies, Window(window_ending(period(scope).first, scope.length).first, scope.as_of))


def rolling(history: Counts, scope: Scope, step: int = 7) -> list[Point]:
    """One company's or pool's figure as of every `step`-th day of the period, ending with the scope's own."""
    counted = scope.counted(history)
    scores = scope.scores(counted)
    points = []
    for back in reversed(range(0, period(scope).days, step)):
        window = window_ending(scope.as_of - timedelta(days=back), scope.length)
        rows = slice(*np.searchsorted(counted.day, [window.first.toordinal(), window.last.toordinal() + 1]))
        points.append(Point(window, estimate(scores[rows], counted.story[rows])))
    return points


def months(scope: Scope) -> list[Window]:
    """The calendar months of the period. The first and the last stop at its ends."""
    days = period(scope)
    whole = (month_of(days.first + relativedelta(months=ahead)) for ahead in range(25))
    return [Window(max(each.first, days.first), min(each.last, days.last)) for each in whole if each.first <= days.last]


def monthly(history: Counts, scope: Scope) -> list[Month]:
    return [Month(window, reputation(window.cut(history), scope)) for window in months(scope)]


def recent(history: Counts, scope: Scope) -> dict[str, Point]:
    """The last 7, 30 and 90 days, since two years hide a crisis."""
    windows = {name: window_ending(scope.as_of, LENGTHS[name]) for name in ("7d", "30d", "90d")}
    return {name: Point(window, headline(window.cut(history), scope)) for name, window in windows.items()}


@dataclass(frozen=True, slots=True)
class Contribution:
    article: int
    story: int
    entered: bool
    """Otherwise it left the window."""
    ari: float
    points: float
    copies: int = 1


@dataclass(frozen=True, slots=True)
class Movement:
    before: Estimate
    after: Estimate
    contributions: list[Contribution]
    """The largest first. Their points add up to the change."""

    @property
    def change(self) -> float:
        return self.after.mean - self.before.mean

    def stories(self) -> list[Contribution]:
        """The largest first: each story's weightiest article, with the points of all its copies."""
        stories = map_reduce(self.contributions, lambda each: (each.story, each.entered)).values()
        summed = (replace(story[0], points=sum(each.points for each in story), copies=len(story)) for story in stories)
        return sorted(summed, key=lambda each: -abs(each.points))


def movement(history: Counts, scope: Scope, since: date) -> Movement | None:
    """From the figure as of `since` to the scope's own. None if either has no articles.

    Articles that stayed have deviations from the old mean that cancel those of the articles that left. So the change
    is the deviations of those that entered, less those of those that left, over the new number of articles.
    """
    counted = scope.counted(history)
    old, new = window_ending(since, scope.length).cut(counted), scope.window.cut(counted)
    before, after = headline(old, scope), headline(new, scope)
    if before is None or after is None:
        return None
    contributions = [
        Contribution(article, story, sign > 0, score, sign * (score - before.mean) / after.articles)
        for sign, moved in ((1, new[~np.isin(new.article, old.article)]), (-1, old[~np.isin(old.article, new.article)]))
        for article, story, score in zip(
            moved.article.tolist(), moved.story.tolist(), scope.scores(moved).tolist(), strict=True
        )
    ]
    return Movement(before, after, sorted(contributions, key=lambda each: -abs(each.points)))
