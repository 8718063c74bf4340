"""The narrow table that every figure is made from: sentence counts per company, article and tool version."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields
from datetime import date, datetime
from enum import IntFlag
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from store.postgres.connection import Connection, copy_rows, scalar

Integers = NDArray[np.int64]


class Flag(IntFlag):
    PENDING = 1
    SET_ASIDE = 2
    PASSING = 4
    SPONSORED = 8
    PAYWALLED = 16
    PRESS_RELEASE = 32
    EXCLUDED = 64
    NOT_THIS_COMPANY = 128
    CORRECTED = 256
    AWAITED = 512
    """Not scored by a new version, though it is by the shown one."""


class Tally(NamedTuple):
    positive: int = 0
    negative: int = 0
    neutral: int = 0


class ArticleFacts(NamedTuple):
    """What counts repeat from their article."""

    story: int
    published: datetime
    day: date
    portal: str
    revision: int
    flags: int


class Count(NamedTuple):
    article: int
    facts: ArticleFacts
    company: int
    tool_version: int
    flags: int
    whole: Tally = Tally()
    about: Tally = Tally()
    tool_whole: Tally = Tally()
    tool_about: Tally = Tally()


@dataclass(frozen=True, slots=True)
class Counts:
    """Many counts as columns, in order of company and day. Days are ordinals, as from `date.toordinal`."""

    company: Integers
    day: Integers
    article: Integers
    story: Integers
    flags: Integers
    f: Integers
    u: Integers
    n: Integers
    about_f: Integers
    about_u: Integers
    about_n: Integers

    def __len__(self) -> int:
        return len(self.article)

    def __getitem__(self, rows: slice | NDArray[Any]) -> Self:
        return type(self)(*(getattr(self, name)[rows] for name in NAMES))

    def of(self, company: int) -> Self:
        return self[slice(*np.searchsorted(self.company, [company, company + 1]))]


NAMES = [field.name for field in fields(Counts)]
PACKING = [
    {"company": (32, 31), "day": (10, 22), "flags": (0, 10)},
    {"article": (0, 63)},
    {"story": (0, 63)},
    {"f": (42, 21), "u": (21, 21), "n": (0, 21)},
    {"about_f": (42, 21), "about_u": (21, 21), "about_n": (0, 21)},
]
"""Each column's shift and width in bits."""
CORRECTED = "f, u, n, about_f, about_u, about_n"
UNCORRECTED = """tool_f, tool_u, f + u + n - tool_f - tool_u,
                 tool_about_f, tool_about_u, about_f + about_u + about_n - tool_about_f - tool_about_u"""
CHOSEN = """tool_version = %(version)s AND company = ANY(%(companies)s::int[]) AND day BETWEEN %(first)s AND %(last)s
            AND (%(portals)s::text[] IS NULL OR portal = ANY(%(portals)s))"""


@dataclass(frozen=True, slots=True)
class CountsQuery:
    version: int
    companies: list[int]
    first: date
    last: date
    portals: list[str] | None


def _params(choice: CountsQuery) -> dict[str, Any]:
    return {field.name: getattr(choice, field.name) for field in fields(choice)}


def load(conn: Connection, choice: CountsQuery, corrected: bool) -> Counts:
    # Time goes by the value sent. So columns share 64-bit words, and each word travels as one array that NumPy reads.
    words = [" | ".join(f"({name}::bigint << {shift})" for name, (shift, _) in word.items()) for word in PACKING]
    query = f"""SELECT {", ".join(f"array_send(array_agg({word}))" for word in words)}
                FROM (SELECT company, day - date '0001-01-01' + 1, article, story, flags,
                             {CORRECTED if corrected else UNCORRECTED}
                      FROM counts WHERE {CHOSEN}) AS chosen ({", ".join(NAMES)})"""
    (row,) = conn.execute(query, _params(choice), binary=True).fetchall()
    header, element = 20, np.dtype([("length", ">i4"), ("value", ">i8")])
    arrays = [np.frombuffer(memoryview(sent or b"")[header:], element)["value"].astype(np.int64) for sent in row]
    order = np.lexsort((arrays[1], arrays[0] >> PACKING[0]["day"][0]))
    return Counts(
        **{
            name: ordered >> shift & (1 << bits) - 1
            for word, ordered in zip(PACKING, (array[order] for array in arrays), strict=True)
            for name, (shift, bits) in word.items()
        }
    )


def articles_by_portal(conn: Connection, choice: CountsQuery) -> dict[str, list[int]]:
    query = f"SELECT portal, array_agg(article) FROM counts WHERE {CHOSEN} GROUP BY portal ORDER BY portal"
    return dict(conn.execute(query, _params(choice)).fetchall())


def portals(conn: Connection) -> list[str]:
    """Every portal with an article about a tracked company, crawled or imported."""
    return list(
        scalar(conn, "SELECT array_agg(portal ORDER BY portal) FROM (SELECT DISTINCT portal FROM counts) p") or []
    )


def facts(conn: Connection, articles: Collection[int]) -> dict[int, ArticleFacts]:
    rows = conn.execute(
        f"""SELECT id, story, published, (published AT TIME ZONE 'Europe/Vilnius')::date, portal, revision,
                   sponsored::int * {Flag.SPONSORED:d} | paywalled::int * {Flag.PAYWALLED:d}
                   | press_release::int * {Flag.PRESS_RELEASE:d}
            FROM articles WHERE id = ANY(%s::bigint[])""",
        [list(articles)],
        binary=True,
    )
    return {row[0]: ArticleFacts(*row[1:]) for row in rows.fetchall()}


def replace(conn: Connection, articles: Collection[int], counts: Iterable[Count]) -> None:
    conn.execute("DELETE FROM counts WHERE article = ANY(%s::bigint[])", [list(articles)])
    integers = ["company", "tool_version", "flags", *CORRECTED.split(", ")]
    integers += ["tool_f", "tool_u", "tool_about_f", "tool_about_u"]
    copy_rows(
        conn,
        "counts",
        {"article": "int8", "story": "int8", "published": "timestamptz", "day": "date", "portal": "text"}
        | dict.fromkeys(integers, "int4"),
        (
            (
                *(count.article, *count.facts[:4], count.company, count.tool_version, count.flags),
                *(*count.whole, *count.about, *count.tool_whole[:2], *count.tool_about[:2]),
            )
            for count in counts
        ),
    )


@dataclass(frozen=True, slots=True)
class Backlog:
    """Articles that mention a tracked company, for one tool version."""

    scored: int
    pending: int
    set_aside: int


def backlog(conn: Connection, version: int) -> Backlog:
    (row,) = conn.execute(
        """SELECT count(*) FILTER (WHERE state = 0), count(*) FILTER (WHERE state & 1 <> 0),
                  count(*) FILTER (WHERE state = 2)
           FROM (SELECT bit_or(flags & 3) FROM counts WHERE tool_version = %s GROUP BY article) AS each (state)""",
        [version],
    ).fetchall()
    return Backlog(*row)
