"""`atgarsis score`."""

import time
from functools import partial

import typer

from atgarsis.commands.progress import progress_bars
from atgarsis.settings import Settings, read_settings
from atgarsis.wiring.database import now, open_database
from atgarsis.worker.scoring import Scorer
from scoring.pipeline import link, match
from store.errors import UserError
from store.postgres.connection import Connection
from store.scoring import counts, tasks


def score() -> None:
    settings = read_settings()
    with open_database(settings) as database, database.connection() as conn:
        errors = _score_everything(conn, settings)
    if errors:
        raise UserError("{errors: } The articles stay pending.", errors=errors)


def _score_everything(conn: Connection, settings: Settings) -> list[str]:
    """Also waits for the articles that a worker has in hand. Returns why tools could not run."""
    scorer = Scorer(settings, now)
    scorer.register_tools(conn)
    match.queue_histories(conn, settings.language)
    with progress_bars() as progress:
        for title, queue, step in (
            ("Finding copies", tasks.LINKING, partial(link.link_next, conn)),
            ("Finding mentions", tasks.MATCHING, partial(match.match_next, conn, settings.language)),
        ):
            bar = progress.add_task(title, total=tasks.count(conn, [queue]))
            while done := step():
                progress.advance(bar, done)
        bar = progress.add_task("Scoring", total=_waiting(conn, scorer))
        while (done := scorer.step(conn)) or _waiting(conn, scorer):
            progress.advance(bar, done)
            time.sleep(0 if done else 0.5)
    scorer.step(conn)
    if unmatched := tasks.count(conn, tasks.UNMATCHED, set_aside=True):
        typer.echo(f"Articles that could not be read: {unmatched}. `atgarsis status` says why.", err=True)
    for name, version in scorer.versions.items():
        found = counts.progress(conn, version.id)
        typer.echo(
            f"{name}: {found.scored} articles scored, {found.pending} pending, {found.set_aside} set aside.", err=True
        )
    return list(map(str, scorer.errors.values()))


def _waiting(conn: Connection, scorer: Scorer) -> int:
    working = [version.queue for name, version in scorer.versions.items() if name not in scorer.errors]
    return tasks.count(conn, [*tasks.UNMATCHED, *working])
