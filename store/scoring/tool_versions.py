"""The versions of each tool: the one that figures show, and the next while it scores the archive again.

Functions that change them are called under the counts lock.
"""

from collections.abc import Collection
from dataclasses import dataclass

from store.postgres.connection import Connection, scalar, snapshot
from store.scoring import counts, tasks
from store.scoring.tasks import Queue, Stage

MOST_SET_ASIDE = 0.02
"""Of the articles that the old version had scored, the share that a new one may fail on and still take over."""
DELETED_AT_ONCE = 10_000


@dataclass(frozen=True, slots=True)
class ToolVersion:
    id: int
    stage: Stage
    tool: str
    version: str
    reads_target: bool
    shown: bool
    """Figures use it. Otherwise it is the next version."""
    in_use: bool
    """The settings name the tool. Otherwise it keeps what it has scored, and gets no new work."""
    complete: bool
    """Every mention has a count for it, scored or not."""
    to_rescore: int
    """The articles that the shown version had scored when this one came."""

    @property
    def queue(self) -> Queue:
        return Queue(self.stage, self.id)


@dataclass(frozen=True, slots=True)
class Rescoring:
    """How far a new version has come with the articles that the shown one has scored."""

    old: ToolVersion
    new: ToolVersion
    pending: int
    set_aside: int
    failing: bool
    """Too many are set aside for it to take over."""


def every(conn: Connection, stage: Stage = Stage.TONE) -> list[ToolVersion]:
    rows = conn.execute(
        """SELECT id, tool, version, reads_target, state = 'shown', in_use, complete, to_rescore FROM tool_versions
           WHERE stage = %s AND state <> 'discarded' ORDER BY id""",
        [stage],
    )
    return [ToolVersion(row[0], stage, *row[1:]) for row in rows]


def shown(conn: Connection, tool: str) -> ToolVersion | None:
    """None until the tool has first been run."""
    return next((version for version in every(conn) if version.tool == tool and version.shown), None)


def upcoming(conn: Connection, tool: str) -> ToolVersion | None:
    return next((version for version in every(conn) if version.tool == tool and not version.shown), None)


def chosen(conn: Connection, tool: str, newest: bool) -> ToolVersion | None:
    return (upcoming(conn, tool) if newest else None) or shown(conn, tool)


def register(conn: Connection, stage: Stage, tool: str, version: str, reads_target: bool) -> ToolVersion:
    """Makes this the tool's latest version. The first of a tool is shown at once."""
    conn.execute(
        "UPDATE tool_versions SET state = 'discarded' WHERE (stage, tool, state) = (%s, %s, 'next') AND version <> %s",
        [stage, tool, version],
    )
    own = {each.version: each for each in every(conn, stage) if each.tool == tool}
    if version not in own:
        scored = sum(counts.progress(conn, old.id).scored for old in own.values())
        conn.execute(
            """INSERT INTO tool_versions (stage, tool, version, reads_target, state, to_rescore)
               VALUES (%s, %s, %s, %s, %s, %s)""",
            [stage, tool, version, reads_target, "next" if own else "shown", scored],
        )
    return next(each for each in every(conn, stage) if (each.tool, each.version) == (tool, version))


def use(conn: Connection, version: ToolVersion) -> None:
    conn.execute("UPDATE tool_versions SET in_use = true WHERE id = %s", [version.id])


def use_only(conn: Connection, tools: Collection[str], stage: Stage = Stage.TONE) -> None:
    query = "UPDATE tool_versions SET in_use = false, complete = false WHERE in_use AND stage = %s AND tool <> ALL(%s)"
    conn.execute(query, [stage, list(tools)])


def mark_complete(conn: Connection, version: ToolVersion) -> None:
    conn.execute("UPDATE tool_versions SET complete = in_use WHERE id = %s", [version.id])


def rescoring(conn: Connection, tool: str, exact: bool = True) -> Rescoring | None:
    """Unless `exact`, articles are counted only as far as it takes to tell whether the new version can take over."""
    with snapshot(conn):
        old, new = shown(conn, tool), upcoming(conn, tool)
        if not old or not new:
            return None
        tolerated = int(MOST_SET_ASIDE * new.to_rescore)
        pending = tasks.count(conn, [new.queue], blocking_switch=True, most=None if exact else 1)
        aside = tasks.count(
            conn, [new.queue], blocking_switch=True, set_aside=True, most=None if exact else tolerated + 1
        )
    return Rescoring(old, new, pending, aside, aside > tolerated)


def switch(conn: Connection, finished: Rescoring) -> None:
    """Moves the figures over to the new version."""
    for version, state in ((finished.old, "discarded"), (finished.new, "shown")):
        conn.execute("UPDATE tool_versions SET state = %s WHERE id = %s", [state, version.id])


def delete_discarded(conn: Connection) -> None:
    """Needs no lock. The rows that a recount may also delete go first, in short transactions that never wait."""
    while version := scalar(conn, "SELECT min(id) FROM tool_versions WHERE state = 'discarded'"):
        for table in ("tasks", "counts"):
            rows = f"SELECT ctid FROM {table} WHERE tool_version = %s LIMIT {DELETED_AT_ONCE} FOR UPDATE SKIP LOCKED"
            while conn.execute(f"DELETE FROM {table} WHERE ctid = ANY(ARRAY({rows}))", [version]).rowcount:
                pass
        conn.execute("DELETE FROM tool_versions WHERE id = %s", [version])
