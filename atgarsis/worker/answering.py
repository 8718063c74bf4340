"""Carries out one of the dashboard's requests."""

import logging
from collections.abc import Callable

from atgarsis.worker.schedule import Stopped
from store import requests
from store.database import Database, DatabaseDown
from store.errors import UserError
from store.records import Clock
from store.requests import Request

log = logging.getLogger(__name__)


def answer(database: Database, request: Request, clock: Clock, work: Callable[[Request], str]) -> None:
    with database.connection() as conn:
        requests.start(conn, request.id, clock())
    try:
        outcome, failed = work(request), False
    except (Stopped, DatabaseDown):
        raise
    except UserError as error:
        outcome, failed = str(error), True
    except Exception:
        # Left waiting, it would be tried again for ever, ahead of everything else.
        log.exception("Request %s failed", request.id)
        outcome, failed = "It failed unexpectedly. The worker's log has the details.", True
    with database.connection() as conn:
        requests.finish(conn, request.id, clock(), outcome, failed)
