"""Tables of companies' figures through time."""

from collections.abc import Iterator
from functools import partial

from more_itertools import chunked

from dashboard.exports.evidence import HEADING, heading_cells
from dashboard.exports.figures import FIGURES, crawled_percent, figure_cells, with_margin
from dashboard.exports.request import ExportRequest
from scoring.figures import trend as trends
from scoring.figures.completeness import completeness_of
from scoring.figures.estimates import Estimate
from scoring.figures.listing import BATCH
from scoring.figures.reputation import CHANGE_OVER
from scoring.figures.scope import Window, window_ending
from store.errors import UserError
from store.files.export_table import DAY, DECIMAL, FLAG, PRECISE, TEXT, WHOLE, Row, Table
from store.news import articles
from store.postgres.connection import Connection
from store.scoring.counts import Counts

POINT = {"articles": WHOLE, "stories": WHOLE, "ari": DECIMAL, "ari_margin": DECIMAL, "ari_margin_normal": DECIMAL}
POINT |= {"too_few": FLAG}


def _point_cells(ari: Estimate | None) -> Row:
    if not ari:
        return 0, 0, None, None, None, True
    return ari.articles, ari.stories, *with_margin(ari), ari.normal_margin, ari.too_few


def _histories(conn: Connection, request: ExportRequest) -> Iterator[tuple[str, Counts]]:
    return request.subjects(partial(trends.load_history, conn, request.scope))


def trend(conn: Connection, request: ExportRequest) -> Table:
    rows = (
        (name, point.window.last, *_point_cells(point.ari), point.window.first)
        for name, found in _histories(conn, request)
        for point in trends.rolling(found, request.scope, request.step)
    )
    return Table("trend", {"company": TEXT, "as_of": DAY} | POINT | {"first_day": DAY}, rows)


def monthly(conn: Connection, request: ExportRequest) -> Table:
    scope, today = request.scope, request.today
    crawled = {month: crawled_percent(completeness_of(conn, scope, today, month)) for month in trends.months(scope)}
    rows = (
        (name, month.window.first, month.window.last, *figure_cells(month.reputation), crawled[month.window])
        for name, found in _histories(conn, request)
        for month in trends.monthly(found, scope)
    )
    columns = {"company": TEXT, "first_day": DAY, "last_day": DAY} | FIGURES | {"crawled_share": DECIMAL}
    return Table("monthly", columns, rows)


def recent(conn: Connection, request: ExportRequest) -> Table:
    rows = (
        (name, length, point.window.first, point.window.last, *_point_cells(point.ari))
        for name, found in _histories(conn, request)
        for length, point in trends.recent(found, request.scope).items()
    )
    return Table("recent", {"company": TEXT, "window": TEXT, "first_day": DAY, "last_day": DAY} | POINT, rows)


def movement(conn: Connection, request: ExportRequest) -> Table:
    """The articles that entered and left the window. A company's points add up to its change."""
    scope, since = request.scope, request.since or request.scope.as_of - CHANGE_OVER
    if since >= scope.as_of:
        raise UserError(
            "Movement is measured from a day before {as_of}, not from {since}.", as_of=scope.as_of, since=since
        )
    both = Window(window_ending(since, scope.length).first, scope.as_of)

    def rows() -> Iterator[Row]:
        for name, found in request.subjects(partial(scope.load, conn, window=both)):
            if moved := trends.movement(found, scope, since):
                whole = (since, scope.as_of, moved.before.mean, moved.after.mean, moved.change)
                yield from ((name, *cells, *whole) for cells in _contribution_cells(conn, moved.contributions))

    columns = HEADING | {"story": WHOLE, "moved": TEXT, "ari": DECIMAL, "points": PRECISE, "since": DAY, "as_of": DAY}
    return Table("movement", columns | dict.fromkeys(("ari_before", "ari_after", "change"), DECIMAL), rows())


def _contribution_cells(conn: Connection, contributions: list[trends.Contribution]) -> Iterator[Row]:
    for batch in chunked(contributions, BATCH):
        headings = articles.headings(conn, [each.article for each in batch])
        for each in batch:
            moved = "entered" if each.entered else "left"
            yield *heading_cells(headings[each.article]), each.story, moved, each.ari, each.points
