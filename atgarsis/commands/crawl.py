"""Crawling the portals."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from store.crawling.failures import list_reasons
from store.errors import UserError

if TYPE_CHECKING:
    from crawler.job import PortalResult
    from store.crawling.crawls import CrawlRun

app = typer.Typer()
portals_app = typer.Typer(help="The portals' definitions.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(portals_app, name="portals")

PortalNames = Annotated[
    list[str] | None, typer.Option("--portal", metavar="NAME", help="Only this portal; may be given more than once.")
]
_NONE_ENABLED = "No portal is enabled: ATGARSIS_PORTALS is empty."


@app.command()
def crawl(
    names: PortalNames = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="How far back to go; by default two years.")] = None,
    url: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Add just this article.")] = None,
) -> None:
    """Crawl the portals once, to the end of what their feeds and sitemaps list."""
    from atgarsis.settings import read_settings
    from atgarsis.wiring.crawling import Crawling, select_portals
    from atgarsis.wiring.database import now, open_database
    from store.crawling.crawls import CrawlKind

    if url and (names or since):
        raise UserError("--url adds one article, and does not go with --portal or --since.")
    settings, first_day = read_settings(), _first_day(since, now().date())
    selection = select_portals(settings, names)
    with open_database(settings) as database:
        crawling = Crawling(settings, database, now)
        if url:
            return typer.echo(str(crawling.add_article(url, public_only=False)))
        with _progress() as show:
            report = crawling.crawl(
                CrawlKind.FULL, selection, first_day, lambda at: show(at.portal, at.phase, at.done, at.total)
            )
    for outcome in report.outcomes:
        if outcome.run:
            typer.echo(f"{outcome.portal}: {outcome.run.found:,} found, {_counts(outcome.run)}")
        if outcome.verdict.reason:
            typer.echo(_heading(outcome), err=True)
    if not report.outcomes:
        typer.echo(_NONE_ENABLED, err=True)
    if failed := [*report.failures, *report.busy]:
        raise UserError(
            "Not crawled in full: {failed}. `atgarsis portals check NAME` says what to change.", failed=failed
        )
    return None


@app.command()
def reextract(names: PortalNames = None) -> None:
    """Extract the kept raw pages again, with today's rules and no request to any portal."""
    from atgarsis.settings import read_settings
    from atgarsis.wiring.crawling import select_portals
    from atgarsis.wiring.database import now, open_database
    from crawler.run.reextraction import reextract as extract_again
    from store.crawling import raw_pages

    settings = read_settings()
    selection = select_portals(settings.model_copy(update={"portals": None}), names)
    with open_database(settings) as database, database.connection() as conn, _progress() as show:
        runs = []
        for portal in selection.portals:
            if total := raw_pages.count(conn, portal.name):
                for run in extract_again(conn, portal, settings.language, now()):
                    show(portal.name, "extracting", run.found, total)
                runs.append(run)
    for run in runs:
        typer.echo(f"{run.portal}: {run.found:,} pages, {_counts(run)}")
    if not runs:
        typer.echo("No raw pages are kept.", err=True)
    if selection.broken:
        raise UserError("{faults: }", faults=map(_heading, selection.broken))


@portals_app.command("check")
def check(names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", show_default=False)] = None) -> None:
    """Try each portal's feeds, sitemaps and a few articles, and say what to change. Stores nothing."""
    from atgarsis.settings import read_settings
    from atgarsis.wiring.crawling import check_portals, select_portals
    from atgarsis.wiring.database import now

    settings = read_settings()
    selection = select_portals(settings, names)
    chosen = ", ".join(portal.name for portal in selection.portals)
    typer.echo(f"Checking {chosen}…" if chosen else _NONE_ENABLED, err=True)
    with _progress() as show:
        report = check_portals(settings, selection, now(), lambda at: show(at.portal, at.phase, at.done, at.total))
    for outcome in report.outcomes:
        typer.echo("\n  ".join([_heading(outcome), *outcome.findings]))
    if report.failures or report.busy:
        raise typer.Exit(1)


@portals_app.command("list")
def list_portals() -> None:
    """Show the built-in portals and your own, and which are enabled."""
    from atgarsis.settings import read_settings
    from atgarsis.wiring.crawling import select_portals

    settings = read_settings()
    enabled, known = select_portals(settings), select_portals(settings.model_copy(update={"portals": None}))
    for portal in known.portals:
        typer.echo(f"{portal.name:<16}{'enabled' if portal in enabled.portals else 'disabled':<10}{portal.home}")
    for outcome in known.broken:
        typer.echo(_heading(outcome))


def _first_day(since: str | None, today: date) -> date | None:
    from atgarsis.wiring.crawling import EARLIEST

    try:
        day = None if since is None else date.fromisoformat(since)
    except ValueError:
        raise UserError("--since {since!r} is not a date; write it like 2025-01-31.", since=since) from None
    if day and day > today:
        raise UserError("--since {day} is in the future.", day=day)
    return day and max(day, EARLIEST)


def _heading(outcome: "PortalResult") -> str:
    return f"{outcome.portal}: {outcome.verdict.state}. {outcome.verdict.words}".rstrip()


def _counts(run: "CrawlRun") -> str:
    skipped = f"{run.skipped.total():,} skipped" + (f" ({list_reasons(run.skipped)})" if run.skipped else "")
    fallback = f", {run.fallback:,} by the fallback" if run.fallback else ""
    return f"{run.stored:,} stored, {run.revised:,} revised, {skipped}, {run.errors:,} errors{fallback}"


@contextmanager
def _progress() -> Iterator[Callable[[str, str, int, int | None], None]]:
    """A bar for each portal on a terminal; in a log, a line now and then."""
    import time

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    bars: dict[str, TaskID] = {}
    logged: dict[tuple[str, str], float] = {}

    def show(portal: str, phase: str, done: int, total: int | None) -> None:
        if portal not in bars:
            bars[portal] = progress.add_task("", total=None)
        progress.update(bars[portal], description=f"{portal}: {phase}", completed=done, total=total)
        if not console.is_terminal and time.monotonic() - logged.get((portal, phase), -60) >= 60:
            logged[portal, phase] = time.monotonic()
            seconds = progress.tasks[bars[portal]].time_remaining
            left = f", about {seconds / 60:,.0f} min left" if seconds and seconds > 60 else ""
            typer.echo(f"{portal}: {phase}" + (f", {done:,} of {total:,}{left}" if total else ""), err=True)

    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        yield show
