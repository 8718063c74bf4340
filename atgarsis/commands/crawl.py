"""`atgarsis crawl`."""

from datetime import date
from typing import Annotated

import typer

from atgarsis.commands.crawl_output import NONE_ENABLED, counts, heading, portal_progress
from atgarsis.settings import read_settings
from atgarsis.wiring.crawling import EARLIEST, Crawling, select_portals
from atgarsis.wiring.database import now, open_database
from store.crawling.crawls import CrawlKind
from store.errors import UserError

PortalNames = Annotated[
    list[str] | None, typer.Option("--portal", metavar="NAME", help="Only this portal; may be given more than once.")
]


def crawl(
    names: PortalNames = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="How far back to go; by default two years.")] = None,
    url: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Add just this article.")] = None,
) -> None:
    if url and (names or since):
        raise UserError("--url adds one article, and does not go with --portal or --since.")
    settings, first_day = read_settings(), _first_day(since, now().date())
    selection = select_portals(settings, names)
    with open_database(settings) as database:
        crawling = Crawling(settings, database, now)
        if url:
            return typer.echo(str(crawling.add_article(url, public_only=False)))
        with portal_progress() as show:
            report = crawling.crawl(CrawlKind.FULL, selection, first_day, show)
    for outcome in report.outcomes:
        if outcome.run:
            typer.echo(f"{outcome.portal}: {outcome.run.found:,} found, {counts(outcome.run)}")
        if outcome.verdict.reason:
            typer.echo(heading(outcome), err=True)
    if not report.outcomes:
        typer.echo(NONE_ENABLED, err=True)
    if failed := [*report.failures, *report.busy]:
        raise UserError(
            "Not crawled in full: {failed}. `atgarsis portals check NAME` says what to change.", failed=failed
        )
    return None


def _first_day(since: str | None, today: date) -> date | None:
    try:
        day = None if since is None else date.fromisoformat(since)
    except ValueError:
        raise UserError("--since {since!r} is not a date; write it like 2025-01-31.", since=since) from None
    if day and day > today:
        raise UserError("--since {day} is in the future.", day=day)
    return day and max(day, EARLIEST)
