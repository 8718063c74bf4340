"""What every stage does about an article that makes it fail: find which one, try again, and set it aside."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress

from more_itertools import chunked
from psycopg.errors import ProgramLimitExceeded

from scoring.pipeline.count import RECOUNTED_AT_ONCE, recount
from scoring.tone.tool import ToolUnavailable
from store.errors import Text, UserError
from store.postgres.connection import Connection, DatabaseDown
from store.postgres.locks import WriteLock, write_lock
from store.scoring import tasks
from store.scoring.tasks import MAX_TRIES, Task

log = logging.getLogger(__name__)


def is_input_fault(error: BaseException) -> bool:
    """Whether the text at hand may have caused it, as opposed to the tool, the database or the user."""
    outage = isinstance(error, ToolUnavailable | DatabaseDown) and not isinstance(error, ProgramLimitExceeded)
    return isinstance(error, Exception) and not outage


Save = Callable[[], None]


def run_tasks(conn: Connection, claimed: Sequence[Task], work: Callable[[Sequence[Task]], Save]) -> None:
    """`work` reads a batch, and returns what saves the results and finishes its tasks.

    Tasks that failed or crashed before go to it one by one, and a batch that fails is halved.
    """
    batches = [[task] for task in claimed if task.tries] + [[task for task in claimed if not task.tries]]
    while batches:
        if not (batch := batches.pop()):
            continue
        if batch[0].tries >= MAX_TRIES:
            with write_lock(conn, WriteLock.COUNTS):
                tasks.set_aside(conn, batch[0])
                recount(conn, [batch[0].article])
            continue
        _record_try(conn, batch, failed=True)
        try:
            save = work(batch)
            # Before saving, so that a database which dies or fills up is not held against the articles.
            _record_try(conn, batch, failed=False)
            save()
        except BaseException as error:
            if not is_input_fault(error):
                with suppress(DatabaseDown):
                    _record_try(conn, batch, failed=False)
                raise
            if len(batch) > 1:
                _record_try(conn, batch, failed=False)
                batches += [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
            else:
                cause = error.message if isinstance(error, UserError) else f"{error!r:.500}"
                log.warning("Article %d failed: %s", batch[0].article, cause)
                _record_try(conn, batch, failed=True, error=cause)


def _record_try(conn: Connection, batch: Sequence[Task], failed: bool, error: Text | None = None) -> None:
    with write_lock(conn, WriteLock.COUNTS):
        tasks.set_tries(conn, batch, batch[0].tries + failed, error)


def retry_set_aside(conn: Connection, afresh: bool = False) -> int:
    """One more try for those that failed with an error; `afresh`, a full set of tries, even after a crash.

    Returns how many articles that is.
    """
    articles: set[int] = set()
    for batch in chunked(tasks.retriable(conn, crashed=afresh), RECOUNTED_AT_ONCE):
        with write_lock(conn, WriteLock.COUNTS):
            reopened = tasks.reopen(conn, batch, MAX_TRIES if afresh else 1)
            recount(conn, reopened)
        articles |= reopened
    return len(articles)
