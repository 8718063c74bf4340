"""Running the product and its parts."""

import os
import signal
from contextlib import nullcontext, suppress
from typing import Annotated

import typer

from store.errors import UserError

app = typer.Typer()


@app.command()
def up(
    demo: Annotated[bool, typer.Option("--demo", help="Show invented news, apart from your own data.")] = False,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="The dashboard's port.")] = None,
) -> None:
    """Start the database, the worker and the dashboard. Ctrl-C stops all three."""
    from atgarsis.demo.launch import demo_settings
    from atgarsis.processes.logs import start_logging
    from atgarsis.processes.supervisor import supervise
    from atgarsis.settings import PREFIX, read_settings

    if port:
        os.environ[f"{PREFIX}PORT"] = str(port)
    own = read_settings()
    _interrupt_once()
    with suppress(KeyboardInterrupt), demo_settings(own) if demo else nullcontext(own) as settings:
        start_logging(settings, "up")
        supervise(settings)


@app.command()
def worker() -> None:
    """Crawl on schedule and score what arrives, until stopped."""
    from atgarsis.processes.logs import start_logging
    from atgarsis.settings import read_settings
    from atgarsis.wiring.database import now, open_database
    from atgarsis.worker.loop import Worker

    settings = read_settings()
    start_logging(settings, "worker")
    _interrupt_once()
    with suppress(KeyboardInterrupt), open_database(settings) as database:
        Worker(settings, database, now).run()


@app.command()
def score() -> None:
    """Find mentions and score what is pending, then exit."""
    from atgarsis.commands.score import score_everything
    from atgarsis.settings import read_settings
    from atgarsis.wiring.database import open_database

    settings = read_settings()
    with open_database(settings) as database, database.connection() as conn:
        troubles = score_everything(conn, settings)
    if troubles:
        raise UserError("{troubles: } The articles stay pending.", troubles=troubles)


def _interrupt_once() -> None:
    """Every way of asking to stop is Ctrl-C, and a second one does not cut the tidying up short."""
    signals = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

    def interrupt(*_: object) -> None:
        for each in signals:
            signal.signal(each, lambda *_: None)
        raise KeyboardInterrupt

    for each in signals:
        # `nohup` asks for hang-ups to be ignored.
        if each != signal.SIGHUP or signal.getsignal(each) != signal.SIG_IGN:
            signal.signal(each, interrupt)
