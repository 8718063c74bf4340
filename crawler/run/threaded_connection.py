"""The crawl's one database connection, used from a thread so that downloads go on meanwhile."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Concatenate, ParamSpec, TypeVar

from crawler.job import CrawlProgress, Phase
from store.crawling import portals
from store.postgres import locks
from store.postgres.connection import Connection, DatabaseDown

P = ParamSpec("P")
T = TypeVar("T")


class ThreadedConnection:
    """The connection also holds the portals' locks: a crawl that has lost those can write nothing more."""

    def __init__(self, conn: Connection) -> None:
        self._conn = conn
        self._thread = ThreadPoolExecutor(1)

    async def __call__(self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.shield(asyncio.wrap_future(self._thread.submit(work, self._conn, *args, **kwargs)))

    async def lock(self, portal: str, seconds: float, report: Callable[[CrawlProgress], None]) -> bool:
        give_up = time.monotonic() + seconds
        while not await self(locks.try_lock, portals.lock_name(portal)):
            if time.monotonic() >= give_up:
                return False
            report(CrawlProgress(portal, Phase.WAITING))
            await asyncio.sleep(0.25)
        return True

    async def unlock(self, portal: str) -> None:
        with suppress(DatabaseDown):
            await self(locks.unlock, portals.lock_name(portal))
