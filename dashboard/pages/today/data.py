"""The morning brief."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from dashboard.pages.shared.data import in_group
from dashboard.pages.shared.paging import Paging, paging
from dashboard.request import Visit
from dashboard.url_state import BadAddress
from scoring.figures.brief import FOUND_LATE, Brief, News, brief, quotes
from scoring.figures.completeness import coverage_of
from scoring.figures.scope import Window
from scoring.figures.sentences import Sentence
from scoring.validation.tool_accuracy import ToolStanding, tool_standing
from store.news import articles
from store.news.articles import Heading
from store.postgres.connection import Connection, snapshot
from store.records import VILNIUS, day_of

SPANS = {"24h": timedelta(hours=24), "3d": timedelta(days=3), "7d": timedelta(days=7)}
LONGEST = timedelta(days=31)
PAGE = 15
STORIES = 4
"""Of each company, until it is opened."""
MOST_STORIES = 200
SPIKE_ARTICLES = 3


@dataclass(frozen=True, slots=True)
class Morning:
    brief: Brief
    news: list[News]
    """Of this page."""
    shown: dict[int, int]
    """How many of each company's stories."""
    paging: Paging
    quotes: dict[tuple[int, int], Sentence]
    headings: dict[int, Heading]
    """Of each spike's worst articles."""
    standing: ToolStanding
    reading: bool
    """Whether news of the quiet companies may be among articles that have not been read for them."""


def since(visit: Visit) -> datetime:
    """A span back from now, or a time in Vilnius."""
    asked = visit.address.get("since", "24h")
    if asked in SPANS:
        return visit.now - SPANS[asked]
    try:
        moment = datetime.fromisoformat(asked)
        moment = moment if moment.tzinfo else moment.replace(tzinfo=VILNIUS)
    except ValueError:
        raise BadAddress("since") from None
    return min(visit.now, max(visit.now - LONGEST, moment))


def whole_brief(conn: Connection, visit: Visit) -> Brief:
    return brief(conn, visit.scope, in_group(conn, visit), since(visit), visit.now)


def load(conn: Connection, visit: Visit) -> Morning:
    with snapshot(conn):
        found = whole_brief(conn, visit)
        page = paging(visit.address, len(found.news), PAGE)
        news, opened = found.news[page.rows], visit.address.number("open")
        shown = {each.company.id: MOST_STORIES if each.company.id == opened else STORIES for each in news}
        listed = [item.entry for each in news for item in each.items[: shown[each.company.id]]]
        worst = [article for spike in found.spikes.values() for article in spike.articles[:SPIKE_ARTICLES]]
        coverage = coverage_of(conn, visit.scope, visit.today, Window(day_of(found.since - FOUND_LATE), visit.today))
        return Morning(
            found,
            news,
            shown,
            page,
            quotes(conn, listed, found.scope),
            articles.headings(conn, worst),
            tool_standing(conn, visit.scope.tool),
            bool(coverage.unread) or any(company.id in coverage.unsearched for company in found.quiet),
        )
