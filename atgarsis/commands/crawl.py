"""`atgarsis crawl` and `atgarsis portals check`."""

from typing import Annotated

import typer

from atgarsis.commands.crawl_output import NONE_ENABLED, counts, portal_progress
from atgarsis.commands.date_options import typed_day
from atgarsis.settings import read_settings
from atgarsis.wiring.crawling import EARLIEST, Crawling, check_portals, select_portals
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
    settings = read_settings()
    first_day = typed_day("--since", since, settings.language)
    if first_day and first_day > now().date():
        raise UserError("--since {day} is in the future.", day=first_day)
    selection = select_portals(settings, names)
    with open_database(settings) as database:
        crawling = Crawling(settings, database, now)
        if url:
            return typer.echo(str(crawling.add_article(url, public_only=False)))
        with portal_progress() as show:
            report = crawling.crawl(CrawlKind.FULL, selection, first_day and max(first_day, EARLIEST), show)
    for outcome in report.outcomes:
        if outcome.run:
            typer.echo(f"{outcome.portal}: {outcome.run.found:,} found, {counts(outcome.run)}")
        if outcome.diagnosis.reason:
            typer.echo(outcome.heading, err=True)
    if not report.outcomes:
        typer.echo(NONE_ENABLED, err=True)
    if failed := [*report.failures, *report.busy]:
        raise UserError(
            "Not crawled in full: {failed}. `atgarsis portals check NAME` says what to change.", failed=failed
        )
    return None


def check(names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", show_default=False)] = None) -> None:
    settings = read_settings()
    selection = select_portals(settings, names)
    chosen = ", ".join(portal.name for portal in selection.portals)
    typer.echo(f"Checking {chosen}…" if chosen else NONE_ENABLED, err=True)
    with portal_progress() as show:
        report = check_portals(settings, selection, now(), show)
    for outcome in report.outcomes:
        typer.echo("\n  ".join([outcome.heading, *outcome.notes]))
    if report.failures or report.busy:
        raise typer.Exit(1)
