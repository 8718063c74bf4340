"""Tables of companies' figures through time. With `pool`, the companies count as one of that name."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial

from dashboard.exports.figures import FIGURES, crawled_percent, figure_cells, with_margin
from dashboard.exports.subjects import subjects
from scoring.figures import trend as trends
from scoring.figures.completeness import completeness_of
from scoring.figures.estimates import Estimate
from scoring.figures.listing import BATCH
from scoring.figures.scope import Scope, Window, window_ending
from store.errors import UserError
from store.files.export_table import DAY, DECIMAL, FLAG, MOMENT, PRECISE, TEXT, WHOLE, Row, Table
from store.news import articles
from store.postgres.connection import Connection
from store.records import Company

POINT = {"articles": WHOLE, "stories": WHOLE, "ari": DECIMAL, "ari_margin": DECIMAL, "ari_margin_normal": DECIMAL}
POINT |= {"too_few": FLAG}


def _point_cells(ari: Estimate | None) -> Row:
    if not ari:
        return 0, 0, None, None, None, True
    return ari.articles, ari.stories, *with_margin(ari), ari.normal_margin, ari.too_few


def trend(conn: Connection, scope: Scope, chosen: Sequence[Company], pool: str | None = None, step: int = 7) -> Table:
    rows = (
        (name, point.window.last, *_point_cells(point.ari), point.window.first)
        for name, found in subjects(partial(trends.load_history, conn, scope), scope, chosen, pool)
        for point in trends.rolling(found, scope, step)
    )
    return Table("trend", {"company": TEXT, "as_of": DAY} | POINT | {"first_day": DAY}, rows)


def monthly(conn: Connection, scope: Scope, chosen: Sequence[Company], today: date, pool: str | None = None) -> Table:
    crawled = {month: crawled_percent(completeness_of(conn, scope, today, month)) for month in trends.months(scope)}
    rows = (
        (name, month.window.first, month.window.last, *figure_cells(month.reputation), crawled[month.window])
        for name, found in subjects(partial(trends.load_history, conn, scope), scope, chosen, pool)
        for month in trends.monthly(found, scope)
    )
    columns = {"company": TEXT, "first_day": DAY, "last_day": DAY} | FIGURES | {"crawled_share": DECIMAL}
    return Table("monthly", columns, rows)


def recent(conn: Connection, scope: Scope, chosen: Sequence[Company], pool: str | None = None) -> Table:
    rows = (
        (name, length, point.window.first, point.window.last, *_point_cells(point.ari))
        for name, found in subjects(partial(trends.load_history, conn, scope), scope, chosen, pool)
        for length, point in trends.recent(found, scope).items()
    )
    return Table("recent", {"company": TEXT, "window": TEXT, "first_day": DAY, "last_day": DAY} | POINT, rows)


def movement(conn: Connection, scope: Scope, chosen: Sequence[Company], since: date, pool: str | None = None) -> Table:
    """The articles that entered and left the window. A company's points add up to its change."""
    if since >= scope.as_of:
        raise UserError(
            "Movement is measured from a day before {as_of}, not from {since}.", as_of=scope.as_of, since=since
        )
    both = Window(window_ending(since, scope.length).first, scope.as_of)

    def rows() -> Iterator[Row]:
        for name, found in subjects(partial(scope.load, conn, window=both), scope, chosen, pool):
            if moved := trends.movement(found, scope, since):
                whole = (since, scope.as_of, moved.before.mean, moved.after.mean, moved.change)
                yield from ((name, *cells, *whole) for cells in _contribution_cells(conn, moved.contributions))

    columns = {"company": TEXT, "url": TEXT, "portal": TEXT, "published": MOMENT, "title": TEXT, "story": WHOLE}
    columns |= {"moved": TEXT, "ari": DECIMAL, "points": PRECISE, "since": DAY, "as_of": DAY}
    return Table("movement", columns | dict.fromkeys(("ari_before", "ari_after", "change"), DECIMAL), rows())


def _contribution_cells(conn: Connection, contributions: list[trends.Contribution]) -> Iterator[Row]:
    for start in range(0, len(contributions), BATCH):
        batch = contributions[start : start + BATCH]
        headings = articles.headings(conn, [each.article for each in batch])
        for each in batch:
            heading, moved = headings[each.article], "entered" if each.entered else "left"
            yield (
                heading.url,
                heading.portal,
                heading.published,
                heading.title,
                each.story,
                moved,
                each.ari,
                each.points,
            )
