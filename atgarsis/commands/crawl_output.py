"""What the crawling commands print."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer
from rich.progress import TaskID

from atgarsis.commands.progress import progress_bars
from crawler.job import CrawlProgress
from store.crawling.crawls import CrawlRun
from store.crawling.failures import list_reasons

NONE_ENABLED = "No portal is enabled: ATGARSIS_PORTALS is empty."


def counts(run: CrawlRun) -> str:
    skipped = f"{run.skipped.total():,} skipped" + (f" ({list_reasons(run.skipped)})" if run.skipped else "")
    fallback = f", {run.fallback:,} by the fallback" if run.fallback else ""
    return f"{run.stored:,} stored, {run.revised:,} revised, {skipped}, {run.errors:,} errors{fallback}"


@contextmanager
def portal_progress() -> Iterator[Callable[[CrawlProgress], None]]:
    """A bar for each portal on a terminal; in a log, a line now and then."""
    bars: dict[str, TaskID] = {}
    logged: dict[str, float] = {}

    def show(at: CrawlProgress) -> None:
        title = f"{at.portal}: {at.phase}"
        if at.portal not in bars:
            bars[at.portal] = progress.add_task("", total=None)
        progress.update(bars[at.portal], description=title, completed=at.done, total=at.total)
        if progress.disable and time.monotonic() - logged.get(title, -60) >= 60:
            logged[title] = time.monotonic()
            seconds = progress.tasks[bars[at.portal]].time_remaining
            left = f", about {seconds / 60:,.0f} min left" if seconds and seconds > 60 else ""
            typer.echo(f"{title}, {at.done:,} of {at.total:,}{left}" if at.total else title, err=True)

    with progress_bars() as progress:
        yield show
