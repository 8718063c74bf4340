"""What is still on its way to a figure."""

from dataclasses import dataclass

from store.news import companies
from store.postgres.connection import Connection
from store.scoring import tasks, tool_versions

MOST_COUNTED = 10_000


@dataclass(frozen=True, slots=True)
class Backlog:
    """Articles are counted no further than `MOST_COUNTED`, so that every page can afford to ask."""

    unmatched: int
    unscored: int
    unsearched: int
    """Companies whose history has yet to be looked up."""

    def __bool__(self) -> bool:
        return any((self.unmatched, self.unscored, self.unsearched))


def backlog(conn: Connection, tool: str) -> Backlog:
    version = tool_versions.shown(conn, tool)
    return Backlog(
        tasks.count(conn, tasks.UNMATCHED, most=MOST_COUNTED),
        tasks.count(conn, [version.queue] if version and version.in_use else [], most=MOST_COUNTED),
        len(companies.unsearched(conn)),
    )
