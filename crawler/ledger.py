"""The crawl's one database connection, used from a thread so that downloads go on meanwhile."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Concatenate, ParamSpec, TypeVar

from store.database import Connection

P = ParamSpec("P")
T = TypeVar("T")


class Ledger:
    """The connection also holds the portals' locks: a crawl that has lost those can write nothing more."""

    def __init__(self, conn: Connection) -> None:
        self._conn = conn
        self._thread = ThreadPoolExecutor(1)

    async def __call__(self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.shield(asyncio.wrap_future(self._thread.submit(work, self._conn, *args, **kwargs)))
