"""What tool versions said of passages. Every kind of label is stored here; `tones` reads and writes one kind."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from psycopg.types.json import Jsonb

from store.postgres.connection import Connection, array_literal

# One lookup for each passage. The planner takes a new version's rows for few, and would read them all each time.
CHOSEN = """unnest(%b::bigint[]) AS wanted,
            LATERAL (SELECT * FROM labels WHERE (tool_version, passage, kind) = (%s, wanted, %s) LIMIT 1) AS found"""


class Label(NamedTuple):
    value: int
    """The class."""
    score: float
    probabilities: list[float] | None = None
    details: Any = None
    """JSON, for a kind that needs more than a class."""


def save(conn: Connection, version: int, kind: str, labels: Mapping[int, Label]) -> None:
    conn.execute(
        """INSERT INTO labels (tool_version, kind, passage, value, score, probabilities, details)
           SELECT %s, %s, passage, value, score, probabilities::float8[], details
           FROM unnest(%b::bigint[], %b::int[], %b::float8[], %b::text[], %b::jsonb[])
                AS given (passage, value, score, probabilities, details)
           ON CONFLICT DO NOTHING""",
        [
            *(version, kind, list(labels)),
            [label.value for label in labels.values()],
            [float(label.score) for label in labels.values()],
            [array_literal(label.probabilities) if label.probabilities else None for label in labels.values()],
            [None if label.details is None else Jsonb(label.details) for label in labels.values()],
        ],
    )


def load(conn: Connection, version: int, kind: str, passages: Collection[int]) -> dict[int, Label]:
    query = f"SELECT passage, {', '.join(Label._fields)} FROM {CHOSEN}"
    return {row[0]: Label(*row[1:]) for row in conn.execute(query, [list(passages), version, kind])}


def values(conn: Connection, version: int, kind: str, passages: Collection[int]) -> dict[int, int]:
    """The classes alone, which is several times quicker."""
    query = f"SELECT passage, value FROM {CHOSEN}"
    return dict(conn.execute(query, [sorted(passages), version, kind], binary=True).fetchall())
