"""`atgarsis score`: everything that is pending, with progress."""

import time

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from atgarsis.settings import Settings
from atgarsis.wiring.database import now
from atgarsis.worker.scoring import Scorer
from scoring.pipeline import match
from store.postgres.connection import Connection
from store.scoring import counts, mentions


def score_everything(conn: Connection, settings: Settings) -> list[str]:
    """Also waits for the articles that a worker has in hand. Returns why tools could not run."""
    scorer = Scorer(settings, now)
    scorer.register_tools(conn)
    match.queue_histories(conn, settings.language)
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Finding mentions", total=mentions.waiting(conn))
        while matched := match.match_next(conn, settings.language):
            progress.advance(task, matched)
        task = progress.add_task("Scoring", total=_pending(conn, scorer))
        while (done := scorer.step(conn)) or mentions.waiting(conn) or _pending(conn, scorer):
            progress.advance(task, done)
            time.sleep(0 if done else 0.5)
    scorer.step(conn)
    for name, version in scorer.versions.items():
        backlog = counts.backlog(conn, version.id)
        console.print(
            f"{name}: {backlog.scored} articles scored, {backlog.pending} pending, {backlog.set_aside} set aside."
        )
    return [str(trouble) for trouble in scorer.troubles.values()]


def _pending(conn: Connection, scorer: Scorer) -> int:
    working = [version for name, version in scorer.versions.items() if name not in scorer.troubles]
    return sum(counts.backlog(conn, version.id).pending for version in working)
