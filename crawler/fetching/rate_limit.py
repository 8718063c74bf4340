"""When the next request to a portal may be sent."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from crawler import limits
from store.crawling.failures import CrawlFailure, FailureCode
from store.crawling.portals import RateLimitState

_DAY = 24 * 3600
_LONGEST_GAP = 30
"""Seconds that errors can stretch the delay to."""


class OutOfTime(Exception):
    """The crawl's slice of time is over; the next crawl goes on from here."""


class PortalDown(CrawlFailure):
    """There is no use in going on with this portal for now."""


class RateLimiter:
    """With a delay, requests go one at a time and the delay counts from each answer: a slow portal gets fewer."""

    def __init__(self, delay: float, state: RateLimitState, deadline: float) -> None:
        now = time.monotonic()
        self.requests = self.successes = 0
        self._own_delay = self._asked_delay = delay
        self._earlier_delay = state.delay
        self._deadline = deadline
        self._last_answer = now - min(state.since_request, _DAY)
        self._paused_until = now + state.pause
        self._failures = 0
        self._throttled_gap = 0.0
        self._queue = asyncio.Lock()

    @property
    def delay(self) -> float:
        return max(self._asked_delay, self._earlier_delay)

    @property
    def state(self) -> RateLimitState:
        now = time.monotonic()
        return RateLimitState(self.delay, now - self._last_answer, max(0, self._paused_until - now))

    def obey(self, crawl_delay: float) -> None:
        """The last crawl's delay holds until robots.txt has been read again."""
        self._asked_delay = max(self._asked_delay, min(crawl_delay, limits.LONGEST_PAUSE_SECONDS))
        self._earlier_delay = 0

    def succeeded(self) -> None:
        self._failures = 0
        self.successes += 1
        self._throttled_gap *= 0.98

    def failed(self) -> None:
        self._failures += 1

    def throttle(self, seconds: float | None) -> None:
        """The portal said that it gets too many requests, and perhaps how long to stay away."""
        if seconds is None:
            seconds = max(self._own_delay, 1) * (1 << min(self._failures, 5))
        now = time.monotonic()
        # Requests that were under way together are refused together, and count once.
        if now >= self._paused_until:
            self._throttled_gap = max(2 * self.delay, 0.25, min(2 * self._throttled_gap, seconds, _LONGEST_GAP))
        self._paused_until = max(self._paused_until, now + min(seconds, limits.LONGEST_PAUSE_SECONDS))

    @asynccontextmanager
    async def acquire(self) -> AsyncIterator[None]:
        async with self._queue:
            await self._wait()
            if self._gap():
                with self._request():
                    yield
                return
        with self._request():
            yield

    @contextmanager
    def _request(self) -> Iterator[None]:
        self.requests += 1
        try:
            yield
        finally:
            self._last_answer = time.monotonic()

    def _gap(self) -> float:
        gap = max(self.delay, self._throttled_gap if self._throttled_gap > 0.05 else 0)
        if self._failures > 1:
            return max(gap, min(max(self.delay, 0.02) * (1 << min(self._failures - 1, 4)), _LONGEST_GAP))
        return gap

    async def _wait(self) -> None:
        while True:
            now = time.monotonic()
            if (pause := self._paused_until - now) > limits.LONGEST_WAIT_SECONDS:
                raise PortalDown(FailureCode.RATE_LIMITED, f"Retry-After: {pause / 60:.0f} more minutes")
            ready = max(now, self._paused_until, self._last_answer + self._gap())
            if ready > self._deadline:
                raise OutOfTime
            if ready == now:
                return
            await asyncio.sleep(ready - now)
