"""The articles behind a number."""

from dataclasses import dataclass, replace

from dashboard.pages.shared.data import FigureBasis, basis, in_group, named
from dashboard.pages.shared.paging import Paging, paging
from dashboard.request import RequestContext
from dashboard.url_state import BadUrl
from scoring.figures.brief import quotes
from scoring.figures.estimates import Estimate
from scoring.figures.listing import Entry, entries
from scoring.figures.reputation import REASONS, headline, reputation
from scoring.figures.scope import Scope, Window
from scoring.figures.selection import Selection, SortOrder
from scoring.figures.sentences import Sentence
from store.postgres.connection import Connection
from store.records import Company, Tone
from store.scoring.counts import Counts, Flag

PAGE = 25
SHOWN = 5
"""In a short list, beside a figure."""
TONES = {tone.label: tone for tone in Tone}
FLAGS = {str(flag.name).lower(): flag for flag in (*REASONS, Flag.CORRECTED)}


@dataclass(frozen=True, slots=True)
class ArticleRow:
    entry: Entry
    quote: Sentence | None


def article_rows(conn: Connection, found: Counts, scope: Scope) -> list[ArticleRow]:
    listed = list(entries(conn, found, scope))
    quoted = quotes(conn, listed, scope)
    return [ArticleRow(entry, quoted.get((entry.heading.id, entry.company))) for entry in listed]


def asked_window(ctx: RequestContext) -> Window | None:
    first, last = ctx.url.day("from"), ctx.url.day("to")
    if first and last and first > last:
        raise BadUrl("from")
    return Window(first, last) if first and last else None


@dataclass(frozen=True, slots=True)
class Picked:
    """A chart's point that was clicked."""

    company: Company
    window: Window
    ari: Estimate | None
    worst: list[ArticleRow]


def picked(conn: Connection, ctx: RequestContext, company: Company) -> Picked | None:
    if not (window := asked_window(ctx)):
        return None
    found, scope = ctx.scope.load(conn, [company.id], window), ctx.scope
    worst = article_rows(conn, Selection(SortOrder.WORST).of(found, scope)[:SHOWN], scope)
    return Picked(company, window, headline(found, scope), worst)


@dataclass(frozen=True, slots=True)
class Chosen:
    company: Company | None
    """None for several: there an article counts once."""
    scope: Scope
    window: Window
    selection: Selection
    found: Counts
    """Counted or not."""

    @property
    def rows(self) -> Counts:
        return self.selection.of(self.found, self.scope)


def chosen(conn: Connection, ctx: RequestContext) -> Chosen:
    url, companies = ctx.url, named(conn, ctx)
    company = companies[0] if len(companies) == 1 else None
    # Unlike the filter of portals, this one does not follow the reader to the next page.
    scope = replace(ctx.scope, portals=tuple(url.all("on")) or ctx.scope.portals)
    window = asked_window(ctx) or scope.window
    selection = Selection(
        SortOrder(url.choice("sort", list(SortOrder))),
        TONES.get(url.choice("tone", TONES, "")),
        FLAGS.get(url.choice("only", FLAGS, "")),
    )
    found = scope.load(conn, [each.id for each in companies or in_group(conn, ctx)], window)
    return Chosen(company, scope, window, selection, found if company else scope.pooled(found))


@dataclass(frozen=True, slots=True)
class ArticlesData:
    chosen: Chosen
    rows: list[ArticleRow]
    paging: Paging
    basis: FigureBasis


def load(conn: Connection, ctx: RequestContext) -> ArticlesData:
    asked = chosen(conn, ctx)
    rows = asked.rows
    page = paging(ctx.url, len(rows), PAGE)
    behind = basis(conn, ctx, reputation(asked.found, asked.scope), asked.window)
    return ArticlesData(asked, article_rows(conn, rows[page.rows], asked.scope), page, behind)
