"""A place that alerts are sent to."""

from collections.abc import Callable
from typing import Protocol

from dashboard.alerts.message import AlertMessage

TIMEOUT = 20.0


class Undelivered(Exception):
    """Its message is logged and shown, so it never quotes a password, a webhook's address or a server's reply."""


class Channel(Protocol):
    @property
    def name(self) -> str: ...

    def send(self, alert: AlertMessage, identity: str, before_sending: Callable[[], None]) -> None:
        """`identity` is the same at every try. `before_sending` is called once connected."""
