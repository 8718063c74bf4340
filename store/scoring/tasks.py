"""The work queue: which article waits for which stage, and how its tries went.

Anyone may add or claim a task. Other changes are made under the counts lock.
"""

import secrets
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple

from psycopg.types.json import Jsonb

from store.errors import Text, from_json, to_json
from store.postgres.connection import Connection, column, scalar

MAX_TRIES = 4


class Stage(StrEnum):
    LINK = "link"
    """Find the article's copies."""
    MATCH = "match"
    """Find the companies that it mentions."""
    TONE = "tone"


class Queue(NamedTuple):
    stage: Stage
    tool_version: int = 0
    """Zero for a stage that needs no tool."""


LINKING, MATCHING = Queue(Stage.LINK), Queue(Stage.MATCH)
UNMATCHED = (LINKING, MATCHING)
"""An article in one of these has not been searched for companies yet."""
IN_QUEUE = "stage = %(stage)s AND coalesce(tool_version, 0) = %(tool_version)s"


class Task(NamedTuple):
    id: int
    article: int
    tries: int


@dataclass(frozen=True, slots=True)
class Failure:
    """A task that was set aside."""

    article: int
    url: str
    step: str
    """The tool's name, or the stage's."""
    error: Text | None
    """None if it killed the process."""


def add(conn: Connection, queue: Queue, articles: Collection[int]) -> None:
    conn.execute(
        """INSERT INTO tasks (stage, tool_version, article, published)
           SELECT %(stage)s, nullif(%(tool_version)s, 0), id, published
           FROM articles WHERE id = ANY(%(articles)b::bigint[])
           ON CONFLICT (article, stage, tool_version) DO UPDATE SET published = excluded.published
           WHERE tasks.published <> excluded.published""",
        queue._asdict() | {"articles": list(articles)},
    )


def replace(conn: Connection, queue: Queue, articles: Collection[int], waiting: Mapping[int, bool]) -> None:
    """Queues the keys of `waiting` for a tool, and deletes the tasks of the other articles. A task keeps its tries.

    The values say whether the switch to that version has to wait for the article.
    """
    values = queue._asdict() | {
        "done": [article for article in articles if article not in waiting],
        "waiting": list(waiting),
        "blocks_switch": [article for article, blocks in waiting.items() if blocks],
    }
    # The unique index leads straight to these rows, however stale the planner's statistics are.
    own = "(stage, tool_version) = (%(stage)s, %(tool_version)s)"
    conn.execute(f"DELETE FROM tasks WHERE {own} AND article = ANY(%(done)b::bigint[])", values)
    if waiting:
        add(conn, queue, waiting)
        conn.execute(
            f"""UPDATE tasks SET blocks_switch = NOT blocks_switch
                WHERE {own} AND article = ANY(%(waiting)b::bigint[])
                  AND blocks_switch <> (article = ANY(%(blocks_switch)b::bigint[]))""",
            values,
        )


@contextmanager
def claim(conn: Connection, queue: Queue, limit: int) -> Iterator[list[Task]]:
    """The newest tasks that no other worker has. Those still there afterwards are free again, also after a crash.

    The lock is the connection's, not a transaction's, so that a try can be committed before the work begins.
    """
    key = secrets.randbits(63)
    conn.execute("SELECT pg_advisory_lock(%s::bigint)", [key])
    try:
        rows = conn.execute(
            f"""UPDATE tasks SET claim = %(key)s
                WHERE id = ANY(ARRAY(SELECT id FROM tasks
                                     WHERE {IN_QUEUE} AND NOT set_aside
                                       AND (claim IS NULL OR pg_try_advisory_xact_lock_shared(claim))
                                     ORDER BY published DESC LIMIT %(limit)s FOR UPDATE SKIP LOCKED))
                RETURNING id, article, tries""",
            queue._asdict() | {"key": key, "limit": limit},
        )
        yield [Task(*row) for row in rows]
    finally:
        if not conn.closed:
            conn.execute("SELECT pg_advisory_unlock(%s::bigint)", [key])


def set_tries(conn: Connection, tasks: Collection[Task], tries: int, error: Text | None = None) -> None:
    query = "UPDATE tasks SET tries = %s, error = %s WHERE id = ANY(%b::bigint[])"
    conn.execute(query, [tries, Jsonb(to_json(error)) if error else None, [task.id for task in tasks]])


def set_aside(conn: Connection, task: Task) -> None:
    """Also deletes the task of an earlier text of the article, if that was set aside in the same queue."""
    conn.execute(
        """WITH this AS (UPDATE tasks SET set_aside = true WHERE id = %s RETURNING id, article, stage, tool_version)
           DELETE FROM tasks USING this
           WHERE (tasks.article, tasks.stage) = (this.article, this.stage) AND this.tool_version IS NULL
             AND set_aside AND tasks.id <> this.id""",
        [task.id],
    )


def finish(conn: Connection, queue: Queue, tasks: Collection[Task]) -> None:
    """Also forgets that an earlier text of these articles was set aside."""
    conn.execute(
        f"""DELETE FROM tasks
            WHERE article = ANY(%(articles)b::bigint[])
              AND (id = ANY(%(ids)b::bigint[]) OR set_aside AND {IN_QUEUE})""",
        queue._asdict() | {"ids": [task.id for task in tasks], "articles": [task.article for task in tasks]},
    )


def forget_tries(conn: Connection, articles: Collection[int]) -> None:
    """For revised articles: what tools made of the old text says nothing about the new."""
    conn.execute(
        """UPDATE tasks SET tries = 0, error = NULL, set_aside = false
           WHERE article = ANY(%b::bigint[]) AND tool_version IS NOT NULL AND tries > 0""",
        [list(articles)],
    )


def count(
    conn: Connection,
    queues: Collection[Queue],
    *,
    set_aside: bool = False,
    blocking_switch: bool = False,
    days: tuple[date, date] | None = None,
    most: int | None = None,
) -> int:
    """The tasks that wait, or those set aside. With `most`, counting stops there, so that every page can ask."""
    conditions = [IN_QUEUE, "set_aside = %(set_aside)s"]
    conditions += ["blocks_switch"] if blocking_switch else []
    conditions += ["published >= %(first)s::date AND published < %(last)s::date + 1"] if days else []
    query = f"SELECT count(*) FROM (SELECT FROM tasks WHERE {' AND '.join(conditions)} LIMIT %(most)s) AS some_of"
    values = {"set_aside": set_aside, "most": most} | ({"first": days[0], "last": days[1]} if days else {})
    total = sum(int(scalar(conn, query, queue._asdict() | values)) for queue in queues)
    return min(total, most or total)


def without_task(conn: Connection, articles: Collection[int]) -> list[int]:
    """Those that are not on their way to being matched, nor set aside on that way."""
    query = "SELECT unnest(%b::bigint[]) EXCEPT SELECT article FROM tasks WHERE stage IN (%s, %s)"
    return column(conn, query, [list(articles), Stage.LINK, Stage.MATCH])


def is_unmatched(conn: Connection, article: int) -> bool:
    query = "SELECT EXISTS (SELECT FROM tasks WHERE article = %s AND stage IN (%s, %s))"
    return bool(scalar(conn, query, [article, Stage.LINK, Stage.MATCH]))


def waiting_since(conn: Connection, queues: Collection[Queue]) -> datetime | None:
    """When a waiting article was stored: the earliest of a sample."""
    query = f"""SELECT min(stored_at) FROM articles WHERE id = ANY(ARRAY(
                    SELECT article FROM tasks WHERE {IN_QUEUE} AND NOT set_aside ORDER BY published LIMIT 1000))"""
    return min(filter(None, (scalar(conn, query, queue._asdict()) for queue in queues)), default=None)


def failures(conn: Connection, queues: Collection[Queue], articles: Collection[int] | None = None) -> list[Failure]:
    """Of those articles or of all; in each queue, the newest first."""
    query = f"""SELECT article, url, coalesce((SELECT tool FROM tool_versions WHERE id = tool_version), stage), error
                FROM tasks JOIN articles ON articles.id = article
                WHERE {IN_QUEUE} AND set_aside
                  AND (%(articles)b::bigint[] IS NULL OR article = ANY(%(articles)b::bigint[]))
                ORDER BY tasks.published DESC"""
    chosen = {"articles": None if articles is None else list(articles)}
    rows = (row for queue in queues for row in conn.execute(query, queue._asdict() | chosen))
    return [Failure(article, url, step, from_json(error)) for article, url, step, error in rows]


def retriable(conn: Connection, crashed: bool) -> list[int]:
    """The ids of the tasks that were set aside with an error, and if `crashed` of those that killed the process."""
    return column(conn, "SELECT id FROM tasks WHERE set_aside AND (error IS NOT NULL OR %s)", [crashed])


def reopen(conn: Connection, ids: Collection[int], tries_left: int) -> set[int]:
    """Returns their articles."""
    query = "UPDATE tasks SET set_aside = false, tries = %s WHERE id = ANY(%b::bigint[]) RETURNING article"
    return set(column(conn, query, [MAX_TRIES - tries_left, list(ids)]))
