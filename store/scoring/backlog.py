"""What has just come in, and what is still on its way to a figure."""

from dataclasses import dataclass
from datetime import datetime

from store.postgres.connection import Connection, column


def stored_between(conn: Connection, after: datetime, until: datetime, published_after: datetime) -> list[int]:
    query = "SELECT id FROM articles WHERE published > %s AND stored_at > %s AND stored_at <= %s"
    return column(conn, query, [published_after, after, until])


@dataclass(frozen=True, slots=True)
class Queue:
    """Each is counted no further than `MOST_COUNTED`, so that every page can afford to ask."""

    unmatched: int
    unscored: int
    unsearched: int
    """Companies whose history has yet to be looked up."""

    def __bool__(self) -> bool:
        return any((self.unmatched, self.unscored, self.unsearched))


MOST_COUNTED = 10_000


def queue(conn: Connection, tool: str) -> Queue:
    (row,) = conn.execute(
        """SELECT (SELECT count(*) FROM (SELECT FROM unmatched LIMIT %(most)s) AS some_of),
                  (SELECT CASE count(*) WHEN %(most)s THEN %(most)s ELSE count(DISTINCT article) END
                   FROM (SELECT article FROM counts
                         WHERE flags & 1 <> 0
                           AND tool_version = (SELECT id FROM tool_versions WHERE tool = %(tool)s AND shown)
                         LIMIT %(most)s) AS some_of),
                  (SELECT count(*) FROM companies WHERE searched_with IS NULL)""",
        {"most": MOST_COUNTED, "tool": tool},
    ).fetchall()
    return Queue(*row)
