"""The outbox of alerts, and when each watched thing was last seen."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from psycopg.types.json import Jsonb

from store.postgres.connection import Connection, scalar


class DeliveryState(StrEnum):
    WAITING = "waiting"
    UNCONFIRMED = "unconfirmed"
    """It has left, and no answer was recorded. It is not sent again."""
    SENT = "sent"
    ABANDONED = "abandoned"


@dataclass(frozen=True, slots=True)
class Delivery:
    alert: int
    channel: str
    state: str
    tries: int
    error: str | None
    key: str
    raised_at: datetime
    message: Mapping[str, Any]


DELIVERIES = """SELECT alert, channel, state, tries, error, key, raised_at, message
                FROM deliveries JOIN alerts ON alerts.id = alert"""


def add(conn: Connection, key: str, message: Mapping[str, Any], channels: Collection[str], now: datetime) -> None:
    """Does nothing if an alert with that key was ever added."""
    conn.execute(
        """WITH added AS (INSERT INTO alerts (key, raised_at, message) VALUES (%(key)s, %(now)s, %(message)s)
                          ON CONFLICT (key) DO NOTHING RETURNING id)
           INSERT INTO deliveries (alert, channel, state, due_at)
           SELECT id, unnest(%(channels)s::text[]), 'waiting', %(now)s FROM added""",
        {"key": key, "now": now, "message": Jsonb(message), "channels": list(channels)},
    )


def due(conn: Connection, now: datetime) -> list[Delivery]:
    query = f"{DELIVERIES} WHERE state = 'waiting' AND due_at <= %s ORDER BY tries, alert, channel"
    return [Delivery(*row) for row in conn.execute(query, [now])]


def latest(conn: Connection, limit: int) -> list[Delivery]:
    return [Delivery(*row) for row in conn.execute(f"{DELIVERIES} ORDER BY alert DESC, channel LIMIT %s", [limit])]


def mark_unconfirmed(conn: Connection, delivery: Delivery) -> bool:
    """Just before it is sent. False if another process has tried it since it was read."""
    query = """UPDATE deliveries SET state = 'unconfirmed'
               WHERE (alert, channel, state, tries) = (%s, %s, 'waiting', %s) RETURNING true"""
    return bool(scalar(conn, query, [delivery.alert, delivery.channel, delivery.tries]))


def record_attempt(
    conn: Connection, delivery: Delivery, state: DeliveryState, due_at: datetime, error: str | None = None
) -> None:
    conn.execute(
        """UPDATE deliveries SET state = %s, tries = tries + 1, due_at = %s, error = %s
           WHERE (alert, channel, tries) = (%s, %s, %s)""",
        [state, due_at, error, delivery.alert, delivery.channel, delivery.tries],
    )


def last_seen(conn: Connection) -> dict[str, datetime]:
    return dict(conn.execute("SELECT subject, seen_at FROM alerts_last_seen").fetchall())


def mark_seen(conn: Connection, subjects: Collection[str], now: datetime) -> None:
    conn.execute(
        """INSERT INTO alerts_last_seen SELECT unnest(%s::text[]), %s
           ON CONFLICT (subject) DO UPDATE SET seen_at = excluded.seen_at""",
        [list(subjects), now],
    )
