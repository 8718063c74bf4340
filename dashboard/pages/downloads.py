"""The tables that pages offer: every export, and those whose rows follow one page's own filters."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from dateutil.relativedelta import relativedelta
from more_itertools import chunked

from dashboard.exports import evidence
from dashboard.exports.registry import EXPORTS, build
from dashboard.exports.request import ExportRequest
from dashboard.pages.article import data as article
from dashboard.pages.articles import data as listing
from dashboard.pages.coding import data as coding
from dashboard.pages.companies import data as companies
from dashboard.pages.company import data as company
from dashboard.pages.corrections import data as corrections
from dashboard.pages.overview import data as overview
from dashboard.pages.search import data as search
from dashboard.pages.shared.data import in_group, named
from dashboard.pages.sources import data as sources
from dashboard.pages.today import data as today
from dashboard.pages.validation import data as validation
from dashboard.request import RequestContext
from scoring.figures.listing import BATCH, entries
from scoring.figures.reputation import ranking
from scoring.figures.scope import SWITCHES
from scoring.search import tsquery
from store.files.export_table import DAY, FLAG, MOMENT, TEXT, WHOLE, Table
from store.news import articles
from store.news import search as stored_words
from store.news.companies import every
from store.postgres.connection import Connection
from store.records import Company, day_of

Builder = Callable[[Connection, RequestContext], Table]


def _request(ctx: RequestContext, chosen: Sequence[Company]) -> ExportRequest:
    return ExportRequest(ctx.scope, chosen, ctx.today, ctx.site.language, since=company.moved_since(ctx))


def _as_exported(kind: str) -> Builder:
    return lambda conn, ctx: build(conn, kind, _request(ctx, named(conn, ctx) or in_group(conn, ctx)))


def _ranking(conn: Connection, ctx: RequestContext) -> Table:
    """Shares of voice are of the whole group, as on the page, also when a name narrows the rows."""
    chosen = named(conn, ctx) or in_group(conn, ctx)
    table = build(conn, "companies", _request(ctx, chosen))
    rows = {row[0]: row for row in table.rows}
    shown = overview.listed(ranking(conn, ctx.scope, chosen), ctx)
    return replace(table, rows=[rows[each.company.name] for each in shown])


def _articles(conn: Connection, ctx: RequestContext) -> Table:
    chosen = listing.chosen(conn, ctx)
    name = chosen.company.name if chosen.company else ctx.url.get("group")
    return evidence.listed_articles(((name, each) for each in entries(conn, chosen.rows, chosen.scope)), chosen.scope)


def _sentences(conn: Connection, ctx: RequestContext) -> Table:
    view = article.load(conn, ctx)
    shown = view.explanation.stored.article
    its_day = replace(ctx.scope, as_of=day_of(shown.published), length=relativedelta(days=1), portals=(shown.portal,))
    every_kind: dict[str, Any] = {name: True for name, each in SWITCHES.items() if each.flag and each.counted_when}
    scope = replace(its_day, **every_kind)
    table = evidence.sentences(conn, ExportRequest(scope, [view.company] if view.company else [], ctx.today))
    return replace(table, rows=(row for row in table.rows if row[list(table.columns).index("url")] == shown.url))


def _brief(conn: Connection, ctx: RequestContext) -> Table:
    listed = ((news.company.name, item.entry) for news in today.whole_brief(conn, ctx).news for item in news.items)
    return replace(evidence.listed_articles(listed, ctx.scope), name="brief")


def _search(conn: Connection, ctx: RequestContext) -> Table:
    found = stored_words.every(conn, tsquery(search.terms(ctx)), search.filters(conn, ctx))
    batches = chunked(found, BATCH)
    headings = (each for batch in batches for each in map(articles.headings(conn, batch).__getitem__, batch))
    return Table("search", evidence.ARTICLE, map(evidence.heading_cells, headings))


def _tracked(conn: Connection, ctx: RequestContext) -> Table:
    """Under the headings that an import reads."""
    rows = (
        (each.name, *map("|".join, (each.aliases, each.groups, each.required_words, each.excluded_words)))
        for each in companies.listed(every(conn), ctx)
    )
    return Table("tracked", dict.fromkeys(("name", "aliases", "group", "required_words", "excluded_words"), TEXT), rows)


def _corrections(conn: Connection, ctx: RequestContext) -> Table:
    view = corrections.load(conn, ctx)
    names = {id_: each.name for id_, each in view.companies.items()}
    return evidence.listed_corrections(conn, view.listed, names, view.lost)


def _crawled_days(conn: Connection, ctx: RequestContext) -> Table:
    rows = (
        (portal.health.name, days.window.first, days.window.last, days.crawled)
        for portal in sources.load(conn, ctx).portals
        for month in portal.months
        for days in month
    )
    return Table("coverage", {"portal": TEXT, "first_day": DAY, "last_day": DAY, "crawled": FLAG}, rows)


def _crawls(conn: Connection, ctx: RequestContext) -> Table:
    rows = (
        (
            run.portal,
            run.kind,
            run.started_at,
            run.finished_at,
            run.stored,
            run.skipped.total(),
            run.errors,
            run.failure,
        )
        for portal in sources.load(conn, ctx).portals
        for run in portal.runs
        if run.portal == ctx.url.get("on")
    )
    columns = {"portal": TEXT, "kind": TEXT, "started_at": MOMENT, "finished_at": MOMENT}
    return Table("crawls", columns | dict.fromkeys(("stored", "skipped", "errors"), WHOLE) | {"trouble": TEXT}, rows)


TABLES: dict[str, Builder] = {
    **{kind: _as_exported(kind) for kind in EXPORTS},
    "companies": _ranking,
    "articles": _articles,
    "sentences": _sentences,
    "brief": _brief,
    "search": _search,
    "register": _tracked,
    "corrections": _corrections,
    "coverage": _crawled_days,
    "crawls": _crawls,
    "sample": coding.blank_sheet,
    "codes": coding.codes,
    "validation": validation.measures,
}
