import asyncio
import time

import pytest

from crawler.pace import OutOfTime, Pace
from store import portals


def start(conn):
    return Pace(0, portals.take_rest(conn, "example"), deadline=time.monotonic() + 60)


def request(pace):
    async def send():
        async with pace.turn():
            pass

    asyncio.run(send())


@pytest.mark.parametrize("killed", [False, True])
def test_a_crawl_delay_holds_from_one_crawl_to_the_next(conn, killed):
    first = start(conn)
    request(first)
    first.obey(100)
    portals.save_rest(conn, "example", first.rest, last=not killed)

    with pytest.raises(OutOfTime):
        request(start(conn))
