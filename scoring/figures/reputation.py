"""A company's figure in a window, and the ranking of many."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from scoring.figures import indices
from scoring.figures.estimates import Clusters, Difference, Estimate, difference, estimate
from scoring.figures.scope import Scope, Window
from store.postgres.connection import Connection, snapshot
from store.records import Company, Tone
from store.scoring import counts
from store.scoring.counts import Counts, Flag

CHANGE_OVER = timedelta(days=30)
# An article that is left out is put down to the first of these that it has. Waiting comes last: it says how much of
# the figure is still to come.
REASONS = (
    *(Flag.NOT_THIS_COMPANY, Flag.EXCLUDED, Flag.SPONSORED, Flag.PAYWALLED, Flag.PRESS_RELEASE, Flag.PASSING),
    *(Flag.SET_ASIDE, Flag.PENDING),
)


@dataclass(frozen=True, slots=True)
class Reputation:
    """Every estimate is None with no articles. All but the last two follow the scope's `focused`."""

    articles: int
    stories: int
    positive_articles: int
    negative_articles: int
    neutral_articles: int
    corrected_articles: int
    left_out: dict[Flag, int]
    """Articles beside the figure, by reason."""
    ari: Estimate | None
    cmf: Estimate | None
    cme: Estimate | None
    focused_ari: Estimate | None
    janis_fadner: Estimate | None

    @property
    def by_tone(self) -> dict[Tone, int]:
        """The number of articles, from negative to positive."""
        return dict(zip(Tone, (self.negative_articles, self.neutral_articles, self.positive_articles), strict=True))

    @property
    def scored_share(self) -> float:
        """Of the articles that belong in the figure, from 0 to 1."""
        due = self.articles + self.left_out[Flag.PENDING] + self.left_out[Flag.SET_ASIDE]
        return self.articles / due if due else 1.0


def reputation(found: Counts, scope: Scope) -> Reputation:
    """Of one company's mentions, or of a pool's."""
    counted = scope.counted(found)
    f, u, n = scope.tallies(counted)
    about = counted.about_f, counted.about_u, counted.about_n
    others = np.maximum(0, counted.f + counted.u + counted.n - sum(about))
    clusters = Clusters(counted.story)
    return Reputation(
        articles=len(counted),
        stories=len(clusters.stories),
        positive_articles=int((f > u).sum()),
        negative_articles=int((f < u).sum()),
        neutral_articles=int((f == u).sum()),
        corrected_articles=int(np.count_nonzero(counted.flags & int(Flag.CORRECTED))) if scope.corrected else 0,
        left_out=_left_out(found, scope),
        ari=clusters.estimate(indices.ari(f, u, n)),
        cmf=clusters.estimate(indices.cmf(f, u, n)),
        cme=clusters.estimate(indices.cme(f, u, n)),
        focused_ari=clusters.estimate(indices.ari(*about)),
        janis_fadner=clusters.estimate(indices.janis_fadner(*about, others)),
    )


def _left_out(found: Counts, scope: Scope) -> dict[Flag, int]:
    tally = dict.fromkeys(REASONS, 0)
    for flags, articles in zip(*np.unique(found.flags & int(scope.left_out), return_counts=True), strict=True):
        if flags:
            tally[first_reason(int(flags))] += int(articles)
    return tally


def first_reason(flags: int) -> Flag:
    return next(reason for reason in REASONS if flags & reason.value)


def headline(found: Counts, scope: Scope) -> Estimate | None:
    """ARI% alone."""
    counted = scope.counted(found)
    return estimate(scope.scores(counted), counted.story)


@dataclass(frozen=True, slots=True)
class RankedCompany:
    company: Company
    reputation: Reputation
    change: float | None
    """In points of ARI%, since the same figure 30 days earlier."""
    share_of_voice: float | None
    """Its articles as a percentage of those of all the companies ranked."""


def ranking(conn: Connection, scope: Scope, companies: Sequence[Company]) -> list[RankedCompany]:
    return rank(load_for_ranking(conn, scope, companies), scope, companies)


def load_for_ranking(conn: Connection, scope: Scope, companies: Sequence[Company]) -> Counts:
    """The window, and the days before it that the change needs."""
    return scope.load(conn, [company.id for company in companies], Window(_earlier(scope).first, scope.as_of))


def _earlier(scope: Scope) -> Window:
    return replace(scope, as_of=scope.as_of - CHANGE_OVER).window


def rank(found: Counts, scope: Scope, companies: Sequence[Company]) -> list[RankedCompany]:
    """The best first; then those with too few stories to rank, and those with none."""
    now, before = scope.window.cut(found), scope.counted(_earlier(scope).cut(found))
    total = len(scope.counted(now))
    ranked = []
    for company in companies:
        figure, old = reputation(now.of(company.id), scope), scope.scores(before.of(company.id))
        change = figure.ari.mean - float(old.mean()) if figure.ari and len(old) else None
        ranked.append(RankedCompany(company, figure, change, 100 * figure.articles / total if total else None))
    return sorted(ranked, key=_rank_order)


def _rank_order(row: RankedCompany) -> tuple[int, float]:
    figure = row.reputation.ari
    return (figure.too_few, -figure.mean) if figure else (2, 0.0)


def by_portal(conn: Connection, scope: Scope, company: int, found: Counts | None = None) -> dict[str, Reputation]:
    """`found` spares loading the company's mentions in the window again."""
    with snapshot(conn):
        found = scope.load(conn, [company]) if found is None else found
        portals = counts.articles_by_portal(conn, scope.counts_query(conn, [company]))
    return {portal: reputation(found[np.isin(found.article, articles)], scope) for portal, articles in portals.items()}


def compare(first: Counts, second: Counts, scope: Scope) -> Difference | None:
    """Whether two companies' ARI% really differ. None if either has too few stories."""
    ours, theirs = scope.counted(first), scope.counted(second)
    return difference((scope.scores(ours), scope.scores(theirs)), (ours.story, theirs.story))
