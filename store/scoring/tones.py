"""Tool versions, the tones that they gave, and the articles that they failed on."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from store.postgres.connection import Connection, column, scalar, snapshot
from store.postgres.locks import write_lock
from store.records import Prediction, Tone
from store.scoring.counts import Flag

MAX_TRIES = 4
"""One in a batch, and the rest alone."""
MOST_SET_ASIDE = 0.02
"""Of the articles that the old version had scored, the share that a new one may fail on and still take over."""


@dataclass(frozen=True, slots=True)
class ToolVersion:
    id: int
    tool: str
    version: str
    reads_target: bool
    shown: bool
    """Figures use it. Otherwise it is still being scored."""


@dataclass(frozen=True, slots=True)
class Rescoring:
    """How far a new version has come with the articles that the shown one has scored."""

    old: ToolVersion
    new: ToolVersion
    articles: int
    """When it began."""
    pending: int
    set_aside: int
    failing: bool
    """Too many are set aside for it to take over."""


@dataclass(frozen=True, slots=True)
class Attempt:
    tries: int
    error: str | None
    """None while the try is under way, and after the process died in it."""


def versions(conn: Connection) -> list[ToolVersion]:
    rows = conn.execute("SELECT id, tool, version, reads_target, shown FROM tool_versions ORDER BY id").fetchall()
    return [ToolVersion(*row) for row in rows]


def shown_version(conn: Connection, tool: str) -> ToolVersion | None:
    """None until the tool has first been run."""
    return next((version for version in versions(conn) if version.tool == tool and version.shown), None)


def hidden_version(conn: Connection, tool: str) -> ToolVersion | None:
    """The new one, while it is scoring everything again."""
    return next((version for version in versions(conn) if version.tool == tool and not version.shown), None)


def version_in_use(conn: Connection, tool: str, newest: bool) -> ToolVersion | None:
    return (hidden_version(conn, tool) if newest else None) or shown_version(conn, tool)


def register(conn: Connection, tool: str, version: str, reads_target: bool) -> ToolVersion:
    """Makes this the tool's latest version. If it is new, every mention becomes pending for it."""
    with write_lock(conn):
        for other in versions(conn):
            if other.tool == tool and other.version != version and not other.shown:
                _drop(conn, other.id)
        old = shown_version(conn, tool)
        added = scalar(
            conn,
            """INSERT INTO tool_versions (tool, version, reads_target, shown)
               SELECT %(tool)s, %(version)s, %(target)s, NOT EXISTS (SELECT FROM tool_versions WHERE tool = %(tool)s)
               WHERE NOT EXISTS (SELECT FROM tool_versions WHERE tool = %(tool)s AND version = %(version)s)
               RETURNING id""",
            {"tool": tool, "version": version, "target": reads_target},
        )
        if added:
            _make_pending(conn, added, old.id if old else 0)
        return next(each for each in versions(conn) if (each.tool, each.version) == (tool, version))


def _make_pending(conn: Connection, new: int, old: int) -> None:
    # What holds for a mention whatever the tool is copied from any version that has it.
    scored = "tool_version = %(old)s AND flags & 3 = 0"
    dropped = Flag.SET_ASIDE | Flag.CORRECTED | Flag.AWAITED
    conn.execute(
        f"""INSERT INTO counts
            SELECT DISTINCT ON (article, company) article, story, published, company, %(new)s, day,
                   flags & ~{dropped:d} | {Flag.PENDING:d} | ({scored})::int * {Flag.AWAITED:d},
                   0, 0, 0, 0, 0, 0, 0, 0, 0, 0, portal
            FROM counts ORDER BY article, company, tool_version <> %(old)s""",
        {"new": new, "old": old},
    )
    conn.execute(
        f"""UPDATE tool_versions SET to_rescore = (SELECT count(DISTINCT article) FROM counts WHERE {scored})
            WHERE id = %(new)s""",
        {"new": new, "old": old},
    )


def rescoring(conn: Connection, tool: str, exact: bool = True) -> Rescoring | None:
    """Unless `exact`, articles are counted only as far as it takes to tell whether the new version can take over."""
    with snapshot(conn):
        old, new = shown_version(conn, tool), hidden_version(conn, tool)
        if not old or not new:
            return None
        articles = scalar(conn, "SELECT to_rescore FROM tool_versions WHERE id = %s", [new.id])
        tolerated = int(MOST_SET_ASIDE * articles)
        pending = _awaited(conn, new.id, Flag.PENDING, None if exact else 1)
        set_aside = _awaited(conn, new.id, Flag.SET_ASIDE, None if exact else tolerated + 1)
    return Rescoring(old, new, articles, pending, set_aside, set_aside > tolerated)


def _awaited(conn: Connection, version: int, state: Flag, most: int | None) -> int:
    query = """SELECT count(*) FROM (SELECT DISTINCT article FROM counts
                                     WHERE tool_version = %s AND flags & 3 = %s AND flags & 512 = 512
                                     ORDER BY article LIMIT %s) AS some_of"""
    return int(scalar(conn, query, [version, int(state), most]))


def switch(conn: Connection, finished: Rescoring) -> None:
    """Moves the figures over to the new version, and forgets the old one. The caller holds the write lock."""
    _drop(conn, finished.old.id)
    conn.execute("UPDATE tool_versions SET shown = true WHERE id = %s", [finished.new.id])


def _drop(conn: Connection, version: int) -> None:
    conn.execute("DELETE FROM counts WHERE tool_version = %s", [version])
    conn.execute("DELETE FROM tones WHERE tool_version = %s", [version])
    conn.execute("DELETE FROM tool_versions WHERE id = %s", [version])


@contextmanager
def claim(conn: Connection, version: int, limit: int) -> Iterator[list[int]]:
    """The newest pending articles that no other worker has.

    The locks are the connection's, not a transaction's, so that a try can be committed before the model runs.
    """
    articles = column(
        conn,
        """WITH pending AS MATERIALIZED (
               SELECT DISTINCT article, published
               FROM (SELECT article, published FROM counts WHERE tool_version = %(version)s AND flags & 1 <> 0
                     ORDER BY published DESC LIMIT 5000) AS newest
               ORDER BY published DESC)
           SELECT article FROM pending WHERE pg_try_advisory_lock(%(version)s::int, article::bit(32)::int)
           LIMIT %(limit)s""",
        {"version": version, "limit": limit},
    )
    try:
        yield articles
    finally:
        if not conn.closed:
            release = "SELECT pg_advisory_unlock(%s::int, article::bit(32)::int) FROM unnest(%s::bigint[]) AS article"
            conn.execute(release, [version, articles])


def save(conn: Connection, version: int, predictions: Mapping[int, Prediction]) -> None:
    conn.cursor().executemany(
        "INSERT INTO tones VALUES (%s, %s, %s, %s, %s) ON CONFLICT DO NOTHING",
        [
            (version, passage, int(each.tone), each.score, list(each.probabilities) if each.probabilities else None)
            for passage, each in predictions.items()
        ],
    )


def known(conn: Connection, version: int, passages: Collection[int]) -> dict[int, int]:
    """The tone, as -1, 0 or 1, of those passages that have been scored."""
    query = "SELECT passage, tone FROM tones WHERE tool_version = %s AND passage = ANY(%b::bigint[])"
    return dict(conn.execute(query, [version, sorted(passages)], binary=True).fetchall())


def predictions(conn: Connection, version: int, passages: Collection[int]) -> dict[int, Prediction]:
    rows = conn.execute(
        "SELECT passage, tone, score, probabilities FROM tones WHERE tool_version = %s AND passage = ANY(%s::bigint[])",
        [version, list(passages)],
    )
    return {key: Prediction(Tone(tone), score, shares and tuple(shares)) for key, tone, score, shares in rows}


def attempts(conn: Connection, version: int, articles: Collection[int]) -> dict[int, Attempt]:
    query = "SELECT article, tries, error FROM attempts WHERE tool_version = %s AND article = ANY(%s::bigint[])"
    return {article: Attempt(tries, error) for article, tries, error in conn.execute(query, [version, list(articles)])}


def count_tries(conn: Connection, version: int, articles: Collection[int], change: int, error: str | None) -> None:
    conn.execute(
        """INSERT INTO attempts SELECT id, unnest(%s::bigint[]), %s, %s FROM tool_versions WHERE id = %s
           ON CONFLICT (tool_version, article)
           DO UPDATE SET tries = attempts.tries + excluded.tries, error = excluded.error""",
        [list(articles), change, error, version],
    )


def clear_attempts(conn: Connection, version: int, articles: Collection[int]) -> None:
    conn.execute(
        "DELETE FROM attempts WHERE tool_version = %s AND article = ANY(%s::bigint[])", [version, list(articles)]
    )


def allow_another_try(conn: Connection) -> set[int]:
    """For the articles set aside with an error. Those that killed the process stay aside."""
    query = "UPDATE attempts SET tries = %(most)s - 1 WHERE tries >= %(most)s AND error IS NOT NULL RETURNING article"
    return set(column(conn, query, {"most": MAX_TRIES}))
