"""The table that every figure is made from: sentence counts per company, article and tool version."""

from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, fields
from datetime import date
from enum import IntFlag, auto
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from store.postgres.connection import Connection, column, copy_rows

Integers = NDArray[np.int64]


class Flag(IntFlag):
    """Each is a boolean column of the same name. Their bits exist only in memory."""

    PENDING = auto()
    SET_ASIDE = auto()
    PASSING = auto()
    SPONSORED = auto()
    PAYWALLED = auto()
    PRESS_RELEASE = auto()
    EXCLUDED = auto()
    NOT_THIS_COMPANY = auto()
    CORRECTED = auto()


UNSCORED = Flag.PENDING | Flag.SET_ASIDE


def flag_columns(flags: Iterable[Flag]) -> dict[str, int]:
    """Each flag's column, with its bit."""
    return {str(flag.name).lower(): int(flag) for flag in flags}


def _bits(flags: Iterable[Flag]) -> str:
    """SQL that makes an integer of these flags' columns."""
    return " + ".join(f"CASE WHEN {name} THEN {bit} ELSE 0 END" for name, bit in flag_columns(flags).items())


class Tally(NamedTuple):
    positive: int = 0
    negative: int = 0
    neutral: int = 0


class ArticleFacts(NamedTuple):
    """What counts repeat from their article."""

    story: int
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
    {"company": (32, 31), "day": (0, 32)},
    {"article": (len(Flag), 63 - len(Flag)), "flags": (0, len(Flag))},
    {"story": (0, 63)},
    {"f": (42, 21), "u": (21, 21), "n": (0, 21)},
    {"about_f": (42, 21), "about_u": (21, 21), "about_n": (0, 21)},
]
"""Each column's shift and width in bits."""
CORRECTED = "f, u, n, about_f, about_u, about_n"
UNCORRECTED = """tool_f, tool_u, f + u + n - tool_f - tool_u,
                 tool_about_f, tool_about_u, about_f + about_u + about_n - tool_about_f - tool_about_u"""


@dataclass(frozen=True, slots=True)
class CountsQuery:
    version: int
    complete: bool
    """Whether the version has a row for every mention."""
    companies: list[int]
    first: date
    last: date
    portals: list[str] | None


def _rows(query: CountsQuery, corrected: bool = True) -> str:
    """SQL for a row for each chosen mention: its portal, then the columns of `Counts`."""
    chosen = """company = ANY(%(companies)s::int[]) AND day BETWEEN %(first)s AND %(last)s
                AND (%(portals)s::text[] IS NULL OR portal = ANY(%(portals)s))"""
    mention = "portal, company, day - (date '0001-01-01' - 1), article, story"
    rows = f"""SELECT {mention}, {_bits(Flag)}, {CORRECTED if corrected else UNCORRECTED}
               FROM counts WHERE tool_version = %(version)s AND {chosen}"""
    if not query.complete:
        # A mention that only other versions have is one that this version has not scored.
        flags = f"{_bits(~(UNSCORED | Flag.CORRECTED))} + {Flag.PENDING:d}"
        rows += f""" UNION ALL
            SELECT DISTINCT ON (article, company) {mention}, {flags}, 0, 0, 0, 0, 0, 0 FROM counts AS other
            WHERE tool_version IN (SELECT id FROM tool_versions WHERE state <> 'discarded') AND {chosen}
              AND NOT EXISTS (SELECT FROM counts WHERE (article, company, tool_version)
                                                       = (other.article, other.company, %(version)s))"""
    return f"({rows}) AS chosen (portal, {', '.join(NAMES)})"


def load(conn: Connection, query: CountsQuery, corrected: bool) -> Counts:
    # Time goes by the value sent. So columns share 64-bit words, and each word travels as one array that NumPy reads.
    words = [
        " + ".join(f"{name} * {1 << shift}::bigint" if shift else name for name, (shift, _) in word.items())
        for word in PACKING
    ]
    sql = f"SELECT {', '.join(f'array_send(array_agg({word}))' for word in words)} FROM {_rows(query, corrected)}"
    (row,) = conn.execute(sql, asdict(query), binary=True).fetchall()
    header, element = 20, np.dtype([("length", ">i4"), ("value", ">i8")])
    arrays = [np.frombuffer(memoryview(sent or b"")[header:], element)["value"].astype(np.int64) for sent in row]
    order = np.lexsort((arrays[1], arrays[0]))
    return Counts(
        **{
            name: ordered >> shift & (1 << bits) - 1
            for word, ordered in zip(PACKING, (array[order] for array in arrays), strict=True)
            for name, (shift, bits) in word.items()
        }
    )


def articles_by_portal(conn: Connection, query: CountsQuery) -> dict[str, list[int]]:
    sql = f"SELECT portal, array_agg(article) FROM {_rows(query)} GROUP BY portal ORDER BY portal"
    return dict(conn.execute(sql, asdict(query)).fetchall())


def portals(conn: Connection) -> list[str]:
    """Every portal with an article about a tracked company, crawled or imported."""
    return column(conn, "SELECT DISTINCT portal FROM counts ORDER BY portal")


def facts(conn: Connection, articles: Collection[int]) -> dict[int, ArticleFacts]:
    rows = conn.execute(
        f"""SELECT id, story, (published AT TIME ZONE 'Europe/Vilnius')::date, portal, revision,
                   {_bits(Flag.SPONSORED | Flag.PAYWALLED | Flag.PRESS_RELEASE)}
            FROM articles WHERE id = ANY(%s::bigint[])""",
        [list(articles)],
        binary=True,
    )
    return {row[0]: ArticleFacts(*row[1:]) for row in rows.fetchall()}


def replace(conn: Connection, articles: Collection[int], counts: Iterable[Count]) -> None:
    conn.execute("DELETE FROM counts WHERE article = ANY(%s::bigint[])", [list(articles)])
    integers = ["company", "tool_version", *CORRECTED.split(", "), "tool_f", "tool_u", "tool_about_f", "tool_about_u"]
    bits = flag_columns(Flag)
    copy_rows(
        conn,
        "counts",
        {"article": "int8", "story": "int8", "day": "date", "portal": "text"}
        | dict.fromkeys(integers, "int4")
        | dict.fromkeys(bits, "bool"),
        (
            (
                *(count.article, *count.facts[:3], count.company, count.tool_version),
                *(*count.whole, *count.about, *count.tool_whole[:2], *count.tool_about[:2]),
                *(bool(int(count.flags) & bit) for bit in bits.values()),
            )
            for count in counts
        ),
    )


UNCOUNTED = """mentions WHERE NOT EXISTS (SELECT FROM counts WHERE (article, company, tool_version)
                                                                 = (mentions.article, mentions.company, %(version)s))"""


def uncounted(conn: Connection, version: int) -> list[int]:
    """The articles with a mention that has no row for the version."""
    return column(conn, f"SELECT DISTINCT article FROM {UNCOUNTED} ORDER BY article DESC", {"version": version})


@dataclass(frozen=True, slots=True)
class Progress:
    """Articles that mention a tracked company, for one tool version."""

    scored: int
    pending: int
    set_aside: int


def progress(conn: Connection, version: int) -> Progress:
    ((mentioning, pending, set_aside),) = conn.execute(
        f"""SELECT (SELECT count(*) FROM sentences),
                   count(*) FILTER (WHERE pending), count(*) FILTER (WHERE NOT pending)
            FROM (SELECT bool_or(pending) AS pending FROM (
                      SELECT article, pending FROM counts WHERE tool_version = %(version)s AND (pending OR set_aside)
                      UNION ALL
                      SELECT article, true FROM {UNCOUNTED}
                         AND NOT EXISTS (SELECT FROM tool_versions WHERE id = %(version)s AND complete)
                  ) AS mentions GROUP BY article) AS unscored""",
        {"version": version},
    ).fetchall()
    return Progress(mentioning - pending - set_aside, pending, set_aside)
