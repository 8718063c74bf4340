"""The stage that joins copies into stories. It comes before matching, so no figure takes a copy for a story."""

from collections.abc import Collection, Sequence
from functools import partial

from scoring.pipeline.attempts import attempt
from scoring.stories.linking import find_copies, update_stories
from store.postgres.connection import Connection
from store.postgres.locks import WriteLock, attempt_lock, write_lock
from store.scoring import tasks
from store.scoring.tasks import LINKING, MATCHING, Task

BATCH = 2000


def link_next(conn: Connection) -> int:
    """Links the newest waiting articles, and says how many. Zero when none is left for this worker."""
    # Two workers would each miss the copies that the other has in hand.
    with attempt_lock(conn, "linking") as alone, tasks.claim(conn, LINKING, BATCH if alone else 0) as claimed:
        attempt(conn, claimed, partial(_link, conn), when_set_aside=_queue_matching)
    return len(claimed)


def _link(conn: Connection, batch: Sequence[Task]) -> None:
    articles = {task.article for task in batch}
    with conn.transaction():
        changes = find_copies(conn, articles)
        _queue_matching(conn, articles)
        with write_lock(conn, WriteLock.ARTICLES), write_lock(conn, WriteLock.COUNTS):
            update_stories(conn, changes)
            tasks.finish(conn, LINKING, batch)


def _queue_matching(conn: Connection, articles: Collection[int]) -> None:
    tasks.add(conn, MATCHING, articles)
