"""Sending what waits in the outbox."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, timedelta
from hashlib import sha256

from pydantic import TypeAdapter

from dashboard.alerts.channel import Channel, Undelivered
from dashboard.alerts.message import AlertMessage
from store.backoff import back_off
from store.postgres.connection import Connection, DatabaseDown
from store.records import Clock
from store.worker import alerts
from store.worker.alerts import Delivery, DeliveryState

log = logging.getLogger(__name__)

FIRST_WAIT, LONGEST_WAIT = timedelta(minutes=1), timedelta(hours=1)
STALE_AFTER = timedelta(days=3)


class _Taken(Exception):
    """Another worker has sent it meanwhile."""


def send_due(conn: Connection, channels: Sequence[Channel], clock: Clock, stopping: Callable[[], bool]) -> None:
    """A channel that fails is left alone until the next call, and the others go on."""
    working = {channel.name: channel for channel in channels}
    for delivery in alerts.due(conn, clock()):
        if stopping():
            return
        if clock() - delivery.raised_at > STALE_AFTER:
            log.error("Gave up on an alert to %s. %s", delivery.channel, delivery.error or "")
            alerts.record_attempt(conn, delivery, DeliveryState.ABANDONED, clock(), delivery.error)
        elif delivery.channel in working:
            with suppress(_Taken):
                if not _send(conn, working[delivery.channel], delivery, clock):
                    del working[delivery.channel]


def _send(conn: Connection, channel: Channel, delivery: Delivery, clock: Clock) -> bool:
    def before_sending() -> None:
        if not alerts.mark_unconfirmed(conn, delivery):
            raise _Taken

    identity = sha256(f"{delivery.key} {delivery.raised_at.timestamp()} {channel.name}".encode()).hexdigest()[:32]
    try:
        channel.send(TypeAdapter(AlertMessage).validate_python(delivery.message), identity, before_sending)
    except (_Taken, DatabaseDown):
        raise
    except Exception as error:
        # Left untried, it would stay ahead of every other. An unforeseen error's words could hold a secret.
        fault = str(error) if isinstance(error, Undelivered) else f"It failed unexpectedly ({type(error).__name__})."
        wait = back_off(delivery.tries + 1, FIRST_WAIT, LONGEST_WAIT)
        alerts.record_attempt(conn, delivery, DeliveryState.WAITING, clock().astimezone(UTC) + wait, fault)
        log.warning("An alert to %s failed, and is tried again in %s. %s", channel.name, wait, fault)
        return False
    alerts.record_attempt(conn, delivery, DeliveryState.SENT, clock())
    return True
