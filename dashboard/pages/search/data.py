"""Search over every stored article."""

from dataclasses import dataclass

from dashboard.pages.shared.data import named
from dashboard.request import RequestContext
from dashboard.url_state import EARLIEST, LATEST
from scoring.search import Results, Term, find, read_query
from store.news.search import Filters
from store.postgres.connection import Connection

PAGE = 20
MOST_PAGES = 10


@dataclass(frozen=True, slots=True)
class SearchData:
    results: Results
    page: int

    @property
    def has_more(self) -> bool:
        return self.results.total is None or self.results.total > self.page * PAGE


def terms(ctx: RequestContext) -> list[Term]:
    return read_query(ctx.url.get("q"), ctx.site.language)


def filters(conn: Connection, ctx: RequestContext) -> Filters:
    url, company = ctx.url, next((each.id for each in named(conn, ctx)), None)
    return Filters(url.day("from") or EARLIEST, url.day("to") or LATEST, url.all("portal") or None, company)


def load(conn: Connection, ctx: RequestContext) -> SearchData:
    page = min(ctx.url.number("page") or 1, MOST_PAGES)
    rows = slice((page - 1) * PAGE, page * PAGE)
    return SearchData(find(conn, terms(ctx), filters(conn, ctx), rows, ctx.site.language), page)
