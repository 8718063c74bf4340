"""What the crawling commands print."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

from crawler.job import PortalResult
from store.crawling.crawls import CrawlRun
from store.crawling.failures import list_reasons

NONE_ENABLED = "No portal is enabled: ATGARSIS_PORTALS is empty."


def heading(outcome: PortalResult) -> str:
    return f"{outcome.portal}: {outcome.verdict.state}. {outcome.verdict.words}".rstrip()


def counts(run: CrawlRun) -> str:
    skipped = f"{run.skipped.total():,} skipped" + (f" ({list_reasons(run.skipped)})" if run.skipped else "")
    fallback = f", {run.fallback:,} by the fallback" if run.fallback else ""
    return f"{run.stored:,} stored, {run.revised:,} revised, {skipped}, {run.errors:,} errors{fallback}"


@contextmanager
def portal_progress() -> Iterator[Callable[[str, str, int, int | None], None]]:
    """A bar for each portal on a terminal; in a log, a line now and then."""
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
