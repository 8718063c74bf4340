"""The stage that joins copies into stories. It comes before matching, so no figure takes a copy for a story."""

from collections.abc import Sequence
from functools import partial

from scoring.pipeline.attempts import Save, run_tasks
from scoring.stories.linking import find_copies, read_wordings, update_stories
from store.postgres.connection import Connection
from store.postgres.locks import WriteLock, lock_if_free, write_lock
from store.scoring import tasks
from store.scoring.tasks import LINKING, MATCHING, Task

BATCH = 2000


def link_next(conn: Connection) -> int:
    """Links the newest waiting articles, and says how many. Zero when none is left for this worker."""
    # Two workers would each miss the copies that the other has in hand.
    with lock_if_free(conn, "linking") as alone, tasks.claim(conn, LINKING, BATCH if alone else 0) as claimed:
        run_tasks(conn, claimed, partial(_link, conn))
    return len(claimed)


def _link(conn: Connection, batch: Sequence[Task]) -> Save:
    articles = {task.article for task in batch}
    wordings = read_wordings(conn, articles)

    def save() -> None:
        with conn.transaction():
            changes = find_copies(conn, wordings)
            tasks.add(conn, MATCHING, articles)
            with write_lock(conn, WriteLock.ARTICLES), write_lock(conn, WriteLock.COUNTS):
                update_stories(conn, changes)
                tasks.finish(conn, LINKING, batch)
                tasks.forget_tries(conn, articles)

    return save
