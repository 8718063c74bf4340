"""The items drawn for coding and the codes that people gave them. Rows are only ever added."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple

from store.postgres.connection import Connection, column, scalar
from store.scoring.counts import Flag, flag_columns


class Unit(StrEnum):
    SENTENCE = "sentence"
    HEADLINE = "headline"
    ARTICLE = "article"


@dataclass(frozen=True, slots=True)
class CodingItem:
    unit: Unit
    article: int | None
    """None for a text from a file, which is no part of the random sample."""
    key: str
    text: str
    sentences: list[str]
    day: date | None
    id: int = 0
    codes: Mapping[str, int | None] = field(default_factory=dict)
    """Each coder's latest tone; None where they skipped it."""

    @property
    def tones(self) -> dict[str, int]:
        return {coder: tone for coder, tone in self.codes.items() if tone is not None}


class Code(NamedTuple):
    item: int
    coder: str
    tone: int | None


def add_item(conn: Connection, item: CodingItem, who: str, now: datetime) -> int | None:
    """Its id, or None if it is there already."""
    added: int | None = scalar(
        conn,
        """INSERT INTO coding_items (unit, article, key, text, sentences, day, added_by, added_at)
           VALUES (%s, %s, %s, %s, %s, %s, %s, %s) ON CONFLICT DO NOTHING RETURNING id""",
        [item.unit, item.article, item.key, item.text, item.sentences, item.day, who, now],
    )
    return added


def add_codes(conn: Connection, codes: Iterable[Code], now: datetime) -> None:
    query = "INSERT INTO codes (item, coder, tone, made_at) VALUES (%s, %s, %s, %s)"
    conn.cursor().executemany(query, [(*code, now) for code in codes])


def items(conn: Connection, unit: Unit | None = None, drawn_only: bool = False) -> list[CodingItem]:
    """In the order in which they were drawn, which is random."""
    rows = conn.execute(
        """SELECT unit, article, key, text, sentences, day, id,
                  (SELECT jsonb_object_agg(coder, tone ORDER BY id) FROM codes WHERE item = coding_items.id)
           FROM coding_items WHERE unit = coalesce(%s, unit) AND (article IS NOT NULL OR NOT %s) ORDER BY id""",
        [unit, drawn_only],
    )
    return [
        CodingItem(Unit(kind), article, key, text, sentences, day, id_, codes or {})
        for kind, article, key, text, sentences, day, id_, codes in rows
    ]


def coders(conn: Connection) -> list[str]:
    return column(conn, "SELECT DISTINCT coder FROM codes ORDER BY coder")


def articles_without(conn: Connection, flags: Flag) -> list[int]:
    """Those that mention a tracked company with none of these flags."""
    return column(
        conn,
        f"""SELECT DISTINCT article FROM counts JOIN companies ON companies.id = company
            WHERE NOT ({" OR ".join(["archived", *flag_columns(flags)])}) ORDER BY article""",
    )
