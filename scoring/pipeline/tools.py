"""Which tools get work: those that the settings name."""

from collections.abc import Collection

from more_itertools import chunked

from scoring.pipeline.count import RECOUNTED_AT_ONCE, recount
from scoring.tone.tool import ToneTool
from store.postgres.connection import Connection
from store.postgres.locks import WriteLock, write_lock
from store.scoring import counts, tool_versions
from store.scoring.tasks import Stage
from store.scoring.tool_versions import ToolVersion


def register_tool(conn: Connection, tool: ToneTool) -> ToolVersion:
    """Records the tool's version. Figures keep to an earlier one until this one has caught up with it."""
    with write_lock(conn, WriteLock.COUNTS):
        version = tool_versions.register(conn, Stage.TONE, tool.name, tool.version, tool.reads_target)
    tool_versions.delete_discarded(conn)
    catch_up(conn, tool.name)
    return version


def catch_up(conn: Connection, tool: str) -> None:
    """Queues what a new version lacks, or what a tool missed while it was out of use. Otherwise it is one query."""
    for version in tool_versions.every(conn):
        if version.tool != tool or version.complete:
            continue
        with write_lock(conn, WriteLock.COUNTS):
            tool_versions.use(conn, version)
        for batch in chunked(counts.uncounted(conn, version.id), RECOUNTED_AT_ONCE):
            with write_lock(conn, WriteLock.COUNTS):
                recount(conn, batch)
        with write_lock(conn, WriteLock.COUNTS):
            if not counts.uncounted(conn, version.id):
                tool_versions.mark_complete(conn, version)


def retire_other_tools(conn: Connection, in_use: Collection[str]) -> None:
    """A retired tool keeps its figures. If another worker still runs it, that worker's next batch brings it back."""
    with write_lock(conn, WriteLock.COUNTS):
        tool_versions.use_only(conn, in_use)
