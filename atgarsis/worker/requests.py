"""Carries out one of the dashboard's requests."""

from collections.abc import Callable

from atgarsis.worker.schedule import attempt
from store.errors import Message
from store.postgres.connection import Database
from store.records import Clock
from store.worker import requests
from store.worker.requests import WorkRequest


def answer(database: Database, request: WorkRequest, clock: Clock, work: Callable[[WorkRequest], Message]) -> None:
    with database.connection() as conn:
        requests.start(conn, request.id, clock())
    outcome, failed = attempt(f"request {request.id}", lambda: work(request))
    with database.connection() as conn:
        requests.finish(conn, request.id, clock(), outcome, failed)
