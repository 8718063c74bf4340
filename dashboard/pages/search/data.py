"""Search over every stored article."""

from dataclasses import dataclass

from dashboard.pages.shared.data import named
from dashboard.request import Visit
from dashboard.url_state import EARLIEST, LATEST
from scoring.search import Results, Term, find, read_query
from store.news.search import Filters
from store.postgres.connection import Connection

PAGE = 20
MOST_PAGES = 10


@dataclass(frozen=True, slots=True)
class Search:
    results: Results
    page: int

    @property
    def has_more(self) -> bool:
        return self.results.total is None or self.results.total > self.page * PAGE


def terms(visit: Visit) -> list[Term]:
    return read_query(visit.address.get("q"), visit.site.language)


def filters(conn: Connection, visit: Visit) -> Filters:
    address, company = visit.address, next((each.id for each in named(conn, visit)), None)
    return Filters(address.day("from") or EARLIEST, address.day("to") or LATEST, address.all("portal") or None, company)


def load(conn: Connection, visit: Visit) -> Search:
    page = min(visit.address.number("page") or 1, MOST_PAGES)
    rows = slice((page - 1) * PAGE, page * PAGE)
    return Search(find(conn, terms(visit), filters(conn, visit), rows, visit.site.language), page)
