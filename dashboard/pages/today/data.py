"""The morning brief."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from dashboard.pages.shared.data import in_group
from dashboard.pages.shared.paging import Paging, paging
from dashboard.request import RequestContext
from dashboard.url_state import BadUrl
from scoring.figures.brief import FOUND_LATE, Brief, News, brief, quotes
from scoring.figures.completeness import completeness_of
from scoring.figures.scope import Window
from scoring.figures.sentences import Sentence
from scoring.validation.tool_accuracy import ToolAccuracy, tool_accuracy
from store.news import articles
from store.news.articles import Heading
from store.postgres.connection import Connection
from store.records import VILNIUS, day_of

SPANS = {"24h": timedelta(hours=24), "3d": timedelta(days=3), "7d": timedelta(days=7)}
LONGEST = timedelta(days=31)
PAGE = 15
STORIES = 4
"""Of each company, until it is opened."""
MOST_STORIES = 200
SPIKE_ARTICLES = 3


@dataclass(frozen=True, slots=True)
class TodayData:
    brief: Brief
    news: list[News]
    """Of this page."""
    shown: dict[int, int]
    """How many of each company's stories."""
    paging: Paging
    quotes: dict[tuple[int, int], Sentence]
    headings: dict[int, Heading]
    """Of each spike's worst articles."""
    accuracy: ToolAccuracy
    may_be_unmatched: bool
    """Whether news of the quiet companies may be among articles that have not been read for them."""


def since(ctx: RequestContext) -> datetime:
    """A span back from now, or a time in Vilnius."""
    asked = ctx.url.get("since", "24h")
    if asked in SPANS:
        return ctx.now - SPANS[asked]
    try:
        moment = datetime.fromisoformat(asked)
        moment = moment if moment.tzinfo else moment.replace(tzinfo=VILNIUS)
    except ValueError:
        raise BadUrl("since") from None
    return min(ctx.now, max(ctx.now - LONGEST, moment))


def whole_brief(conn: Connection, ctx: RequestContext) -> Brief:
    return brief(conn, ctx.scope, in_group(conn, ctx), since(ctx), ctx.now)


def load(conn: Connection, ctx: RequestContext) -> TodayData:
    found = whole_brief(conn, ctx)
    page = paging(ctx.url, len(found.news), PAGE)
    news, opened = found.news[page.rows], ctx.url.number("open")
    shown = {each.company.id: MOST_STORIES if each.company.id == opened else STORIES for each in news}
    listed = [item.entry for each in news for item in each.items[: shown[each.company.id]]]
    worst = [article for spike in found.spikes.values() for article in spike.articles[:SPIKE_ARTICLES]]
    completeness = completeness_of(conn, ctx.scope, ctx.today, Window(day_of(found.since - FOUND_LATE), ctx.today))
    return TodayData(
        found,
        news,
        shown,
        page,
        quotes(conn, listed, found.scope),
        articles.headings(conn, worst),
        tool_accuracy(conn, ctx.scope.tool),
        bool(completeness.unmatched or completeness.unmatchable)
        or any(company.id in completeness.unsearched for company in found.quiet),
    )
