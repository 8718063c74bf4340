"""What is new since a given time, and the sentence that shows why an article matters to a company."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import numpy as np
from more_itertools import map_reduce

from scoring.figures.listing import Entry, by_story, entries
from scoring.figures.scope import Scope, Window
from scoring.figures.sentences import Sentence, explain
from scoring.figures.spikes import Spike, spikes
from store.crawling.health import HealthState, PortalHealth, portal_health
from store.news import articles
from store.postgres.connection import Connection, snapshot
from store.records import Company, day_of
from store.scoring import mentions
from store.scoring.counts import UNSCORED

FOUND_LATE = timedelta(days=1)
"""An article stored after the last brief is news if it was published at most this long before it. Older is backfill."""


@dataclass(frozen=True, slots=True)
class BriefItem:
    entry: Entry
    """The story's worst copy."""
    copies: int
    """Its new articles, this one included."""


@dataclass(frozen=True, slots=True)
class News:
    company: Company
    items: list[BriefItem]
    """A story each, the worst first; then those waiting to be scored."""
    left_out: int
    """New articles that would not count in a figure, such as passing mentions."""


@dataclass(frozen=True, slots=True)
class Brief:
    scope: Scope
    """The one that its articles were read in."""
    since: datetime
    until: datetime
    spikes: dict[Company, Spike]
    news: list[News]
    """The company with the worst story first."""
    quiet: list[Company]
    """Nothing was found on them. That means no coverage only on the portals that were crawled."""
    crawled: list[PortalHealth]
    not_crawled: list[PortalHealth]
    """Failing, or with no good crawl since the brief's start."""


def brief(conn: Connection, scope: Scope, companies: Sequence[Company], since: datetime, now: datetime) -> Brief:
    """The scope gives the tool, the portals and the switches; its as-of day and length are not used."""
    with snapshot(conn):
        scope, earliest = replace(scope.for_news(conn), as_of=day_of(now)), since - FOUND_LATE
        found = scope.load(conn, [company.id for company in companies], Window(day_of(earliest), scope.as_of))
        found = found[np.isin(found.article, articles.stored_between(conn, since, now, earliest))]
        due = found[found.flags & int(scope.left_out & ~UNSCORED) == 0]
        listed = map_reduce(entries(conn, due, scope), lambda entry: entry.company)
        spiking = spikes(conn, scope, companies)
        portals = [each for each in portal_health(conn, now) if each.enabled]
    portals = [each for each in portals if not scope.portals or each.name in scope.portals]
    crawled = [p for p in portals if p.state != HealthState.FAILING and p.last_success and p.last_success >= since]
    news = [_news(each, listed[each.id], len(found.of(each.id))) for each in companies if each.id in listed]
    return Brief(
        scope,
        since,
        now,
        spiking,
        sorted(news, key=lambda each: _worst_first(each.items[0].entry)),
        [company for company in companies if company.id not in listed],
        crawled,
        [portal for portal in portals if portal not in crawled],
    )


def _news(company: Company, listed: list[Entry], found: int) -> News:
    items = [BriefItem(copies[0], len(copies)) for copies in by_story(sorted(listed, key=_worst_first))]
    return News(company, items, found - len(listed))


def _worst_first(entry: Entry) -> tuple[bool, float]:
    return entry.ari is None, entry.ari or 0.0


def quotes(conn: Connection, listed: Collection[Entry], scope: Scope) -> dict[tuple[int, int], Sentence]:
    """By article and company: at best, a sentence below the title that names the company and leans as the article.

    Its `targets[company]` are the words that name the company.
    """
    explained = explain(conn, {entry.heading.id for entry in listed}, scope.tool, scope.corrected, scope.newest)
    naming = {
        (article, mention.company, reference.sentence)
        for article, matched in mentions.matched_articles(conn, explained).items()
        for mention in matched.mentions
        for reference in mention.references
        if reference.named
    }
    chosen = {}
    for entry in listed:
        about = [each for each in explained[entry.heading.id].sentences if entry.company in each.targets]
        if about:
            chosen[entry.heading.id, entry.company] = _best_quote(about, entry, naming)
    return chosen


def _best_quote(about: list[Sentence], entry: Entry, naming: set[tuple[int, int, int]]) -> Sentence:
    leaning = np.sign(entry.tally.positive - entry.tally.negative)

    def weight(sentence: Sentence) -> tuple[bool, bool, bool]:
        toward = sentence.toward.get(entry.company)
        named = (entry.heading.id, entry.company, sentence.position) in naming
        return sentence.paragraph > 0, named, bool(toward and toward.tone == leaning)

    return max(about, key=weight)
