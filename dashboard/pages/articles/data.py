"""The articles behind a number."""

from dataclasses import dataclass, replace

from dashboard.pages.shared.data import Basis, basis, in_group, named
from dashboard.pages.shared.paging import Paging, paging
from dashboard.request import Visit
from dashboard.url_state import BadAddress
from scoring.figures.brief import quotes
from scoring.figures.estimates import Estimate
from scoring.figures.listing import Entry, entries
from scoring.figures.reputation import REASONS, headline, reputation
from scoring.figures.scope import Scope, Window
from scoring.figures.selection import Order, Selection
from scoring.figures.sentences import Sentence
from store.postgres.connection import Connection, snapshot
from store.records import Company, Tone
from store.scoring.counts import Counts, Flag

PAGE = 25
SHOWN = 5
"""In a short list, beside a figure."""
TONES = {tone.label: tone for tone in Tone}
FLAGS = {str(flag.name).lower(): flag for flag in (*REASONS, Flag.CORRECTED)}


@dataclass(frozen=True, slots=True)
class Line:
    entry: Entry
    quote: Sentence | None


def lines(conn: Connection, found: Counts, scope: Scope) -> list[Line]:
    listed = list(entries(conn, found, scope))
    quoted = quotes(conn, listed, scope)
    return [Line(entry, quoted.get((entry.heading.id, entry.company))) for entry in listed]


def asked_window(visit: Visit) -> Window | None:
    first, last = visit.address.day("from"), visit.address.day("to")
    if first and last and first > last:
        raise BadAddress("from")
    return Window(first, last) if first and last else None


@dataclass(frozen=True, slots=True)
class Picked:
    """A chart's point that was clicked."""

    company: Company
    window: Window
    ari: Estimate | None
    worst: list[Line]


def picked(conn: Connection, visit: Visit, company: Company) -> Picked | None:
    if not (window := asked_window(visit)):
        return None
    found, scope = visit.scope.load(conn, [company.id], window), visit.scope
    worst = lines(conn, Selection(Order.WORST).of(found, scope)[:SHOWN], scope)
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


def chosen(conn: Connection, visit: Visit) -> Chosen:
    address, companies = visit.address, named(conn, visit)
    company = companies[0] if len(companies) == 1 else None
    # Unlike the filter of portals, this one does not follow the reader to the next page.
    scope = replace(visit.scope, portals=tuple(address.all("on")) or visit.scope.portals)
    window = asked_window(visit) or scope.window
    selection = Selection(
        Order(address.choice("sort", list(Order))),
        TONES.get(address.choice("tone", TONES, "")),
        FLAGS.get(address.choice("only", FLAGS, "")),
    )
    found = scope.load(conn, [each.id for each in companies or in_group(conn, visit)], window)
    return Chosen(company, scope, window, selection, found if company else scope.pooled(found))


@dataclass(frozen=True, slots=True)
class Listing:
    chosen: Chosen
    lines: list[Line]
    paging: Paging
    basis: Basis


def load(conn: Connection, visit: Visit) -> Listing:
    with snapshot(conn):
        asked = chosen(conn, visit)
        rows = asked.rows
        page = paging(visit.address, len(rows), PAGE)
        behind = basis(conn, visit, reputation(asked.found, asked.scope), asked.window)
        return Listing(asked, lines(conn, rows[page.rows], asked.scope), page, behind)
