"""What follows the nightly crawl, once its articles are scored."""

from collections.abc import Callable
from datetime import timedelta

from atgarsis.crawling import Crawling
from atgarsis.nightly_tables import drop_tables
from atgarsis.settings import Settings
from atgarsis.worker import schedule
from scoring.judging import retry_set_aside
from store import runs
from store.database import Database
from store.records import Clock

PATIENCE = timedelta(hours=2)
"""Scoring a backfill can take days, and the backup cannot wait that long."""


def do_chores(settings: Settings, database: Database, clock: Clock, scoring_is_idle: bool) -> None:
    def retry() -> None:
        with database.connection() as conn:
            retry_set_aside(conn)

    chores: dict[str, Callable[[], object]] = {
        "prune": Crawling(settings, database, clock, None).prune_raw_pages,
        "retry": retry,
    }
    # The demonstration would overwrite real tables with invented ones.
    if (folder := settings.export_folder) and not settings.demo:
        chores["export"] = lambda: drop_tables(settings, folder, database, clock)
    for job, work in chores.items():
        with database.connection() as conn:
            night, last = runs.last_finished(conn, schedule.NIGHTLY), runs.last_finished(conn, job)
        if not night or not night.finished_at or (last and last.started_at >= night.finished_at):
            continue
        if scoring_is_idle or clock() - night.finished_at > PATIENCE:
            schedule.record(database, job, clock, work)
