"""Translations already paid for, and the characters spent each month.

They are in a SQLite file, not in PostgreSQL, because the commands that need no database must share both.
"""

import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

SCHEMA = """
CREATE TABLE IF NOT EXISTS translations (language TEXT, text TEXT, english TEXT NOT NULL, PRIMARY KEY (language, text));
CREATE TABLE IF NOT EXISTS spending (month TEXT PRIMARY KEY, characters INTEGER NOT NULL);
"""


@contextmanager
def opened(file: Path) -> Iterator[sqlite3.Connection]:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with closing(sqlite3.connect(file, timeout=60)) as conn:
        conn.executescript(SCHEMA)
        yield conn


def known(conn: sqlite3.Connection, language: str, texts: Collection[str]) -> dict[str, str]:
    query = "SELECT text, english FROM translations WHERE language = ? AND text = ?"
    return dict(row for text in texts for row in conn.execute(query, (language, text)))


def save(conn: sqlite3.Connection, language: str, english: Mapping[str, str]) -> None:
    with conn:
        rows = ((language, *pair) for pair in english.items())
        conn.executemany("INSERT OR IGNORE INTO translations VALUES (?, ?, ?)", rows)


def reserve(conn: sqlite3.Connection, month: str, characters: int, cap: int) -> bool:
    """Books them if they fit under the cap. The test and the booking are one statement, so processes cannot race."""
    with conn:
        conn.execute("INSERT OR IGNORE INTO spending VALUES (?, 0)", (month,))
        query = (
            "UPDATE spending SET characters = characters + :more WHERE month = :month AND characters + :more <= :cap"
        )
        return conn.execute(query, {"more": characters, "month": month, "cap": cap}).rowcount == 1


def refund(conn: sqlite3.Connection, month: str, characters: int) -> None:
    with conn:
        conn.execute("UPDATE spending SET characters = characters - ? WHERE month = ?", (characters, month))
