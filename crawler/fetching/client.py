"""Polite requests to one portal: robots.txt, pace, retries, and a check on every hop of a redirect."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Protocol
from urllib.parse import urljoin, urlsplit

from protego import Protego
from scrapy import Request
from scrapy.exceptions import DownloadCancelledError, DownloadTimeoutError, IgnoreRequest
from scrapy.http import Response
from w3lib.url import safe_url_string

from crawler import limits
from crawler.fetching.rate_limit import RateLimiter
from crawler.portals.addresses import is_on_portal, may_connect, may_request, origin_of
from crawler.portals.definition import Portal
from scoring.language.dates import parse_time
from store.crawling.failures import CrawlFailure, FailureCode
from store.crawling.portals import RobotsFile
from store.errors import Message, Text
from store.records import Clock

ROBOTS_NAME = "Atgarsis"
_TRANSIENT = {FailureCode.UNREACHABLE, FailureCode.TIMEOUT, FailureCode.SERVER_ERROR, FailureCode.RATE_LIMITED}
_STATUSES = dict.fromkeys((401, 402, 403, 451), FailureCode.BLOCKED) | {
    408: FailureCode.SERVER_ERROR,
    429: FailureCode.RATE_LIMITED,
}

OnRedirect = Callable[[str], Awaitable[None]]
"""Hears where a redirect leads before it is followed, and may raise to stop there."""


class Downloader(Protocol):
    async def download(self, request: Request) -> Response: ...

    async def resolve(self, host: str) -> str: ...


class FetchFailed(CrawlFailure):
    """Of one address; the crawl goes on."""


@dataclass(frozen=True, slots=True)
class DownloadLimits:
    size: int
    seconds: float
    timeouts: int
    """All of them must fit in one slice of a crawl, or the failure would never be recorded."""


PAGE = DownloadLimits(limits.PAGE_BYTES, limits.PAGE_SECONDS, timeouts=2)
SITEMAP = DownloadLimits(limits.PAGE_BYTES, limits.SITEMAP_SECONDS, timeouts=1)
LARGE_SITEMAP = DownloadLimits(limits.SITEMAP_BYTES, limits.SITEMAP_SECONDS, timeouts=1)


class HttpClient:
    def __init__(
        self, portal: Portal, downloader: Downloader, limiter: RateLimiter, clock: Clock, public_only: bool = False
    ) -> None:
        self.portal, self.limiter = portal, limiter
        self.robots_files: dict[str, RobotsFile] = {}
        self.on_limits_changed: Callable[[], Awaitable[None]] | None = None
        """Called when the portal has asked for something that must outlive a killed crawl."""
        self._downloader, self._clock, self._public_only = downloader, clock, public_only
        self._rules: dict[str, Protego | FetchFailed] = {}
        self._reading_rules = asyncio.Lock()

    async def get(
        self,
        url: str,
        allowance: DownloadLimits = PAGE,
        headers: Mapping[str, str] | None = None,
        on_redirect: OnRedirect | None = None,
    ) -> Response:
        """A response with the status 200 or 304, from the end of any redirects."""
        return await self._follow(url, allowance, headers or {}, by_robots=True, on_redirect=on_redirect)

    async def rules(self, url: str) -> Protego:
        origin = origin_of(url)
        async with self._reading_rules:
            if origin not in self._rules:
                try:
                    self._rules[origin] = await self._read_rules(origin)
                except FetchFailed as failure:
                    self._rules[origin] = failure
        if isinstance(rules := self._rules[origin], FetchFailed):
            raise FetchFailed(rules.code, rules.detail)
        return rules

    def forget_rules(self) -> None:
        self._rules.clear()

    async def _read_rules(self, origin: str) -> Protego:
        cached = self.robots_files.get(origin)
        # Under a long Crawl-delay, reading it anew would use up each short crawl.
        still_good = timedelta(seconds=min(100 * self.limiter.delay, 24 * 3600) if self.limiter.delay > 10 else 0)
        if not cached or not timedelta() <= self._clock() - cached.read_at < still_good:
            cached = self.robots_files[origin] = RobotsFile(await self._robots_text(origin), self._clock())
        rules = Protego.parse(cached.text)
        self.limiter.obey(rules.crawl_delay(ROBOTS_NAME) or 0)
        await self._notify_limits_changed()
        return rules

    async def _robots_text(self, origin: str) -> str:
        try:
            response = await self._follow(f"{origin}/robots.txt", PAGE, {}, by_robots=False)
        except FetchFailed as failure:
            # As RFC 9309 has it: a file that is absent or withheld sets no rules, one that fails forbids everything.
            if failure.code in (FailureCode.GONE, FailureCode.BLOCKED):
                return ""
            if failure.code in (FailureCode.UNREACHABLE, FailureCode.TIMEOUT, FailureCode.PRIVATE_ADDRESS):
                raise
            raise FetchFailed(FailureCode.ROBOTS_UNREADABLE, failure.detail) from None
        return response.body[: limits.ROBOTS_BYTES].decode("utf-8-sig", "replace").replace("\0", "")

    async def _follow(
        self,
        url: str,
        allowance: DownloadLimits,
        headers: Mapping[str, str],
        by_robots: bool,
        on_redirect: OnRedirect | None = None,
    ) -> Response:
        # Only the sources that a definition names may be elsewhere.
        permits = is_on_portal if is_on_portal(url, self.portal) else may_request
        target: str | bytes = url
        for hop in range(limits.REDIRECTS + 1):
            try:
                url = urljoin(url, safe_url_string(target))
                meta = {"download_maxsize": allowance.size, "download_timeout": allowance.seconds}
                request = Request(url, headers=headers, meta=meta)
            except ValueError:
                raise FetchFailed(FailureCode.OFF_PORTAL, Message("a malformed address")) from None
            if not permits(request.url, self.portal):
                raise FetchFailed(FailureCode.OFF_PORTAL, request.url[:200])
            if hop and on_redirect:
                await on_redirect(request.url)
            if by_robots and not (await self.rules(request.url)).can_fetch(request.url, ROBOTS_NAME):
                raise FetchFailed(FailureCode.ROBOTS_FORBIDS, request.url)
            response = await self._send_with_retries(request, allowance)
            if response.status < 300 or (response.status == 304 and headers):
                return response
            if not (target := response.headers.get("Location") or b""):
                raise FetchFailed(FailureCode.SERVER_ERROR, f"HTTP {response.status}")
        raise FetchFailed(FailureCode.REDIRECT_LOOP, url)

    async def _send_with_retries(self, request: Request, allowance: DownloadLimits) -> Response:
        tries, timeouts, successes = 0.0, 0, self.limiter.successes
        while True:
            try:
                return await self._send(request.copy())
            except FetchFailed as failure:
                # While other pages get through, a refusal for rate only shows that the pace is still being found.
                tries += 0.4 if failure.code is FailureCode.RATE_LIMITED and self.limiter.successes > successes else 1
                timeouts, successes = timeouts + (failure.code is FailureCode.TIMEOUT), self.limiter.successes
                if failure.code not in _TRANSIENT or tries >= limits.TRIES or timeouts >= allowance.timeouts:
                    raise
            await self._notify_limits_changed()
            await asyncio.sleep(tries / 2)

    async def _send(self, request: Request) -> Response:
        async with self.limiter.acquire():
            try:
                response = await self._download(request)
                self._raise_for_status(response)
            except FetchFailed as failure:
                if failure.code in {*_TRANSIENT, FailureCode.BLOCKED}:
                    self.limiter.failed()
                raise
            self.limiter.succeeded()
            return response

    async def _download(self, request: Request) -> Response:
        try:
            await self._check_address(request.url)
            return await self._downloader.download(request)
        except FetchFailed:
            raise
        except DownloadTimeoutError:
            raise FetchFailed(
                FailureCode.TIMEOUT, Message("over {seconds} s", seconds=request.meta["download_timeout"])
            ) from None
        except (DownloadCancelledError, IgnoreRequest):
            raise FetchFailed(
                FailureCode.TOO_LARGE, f"{request.meta['download_maxsize'] // limits.MEGABYTE} MB"
            ) from None
        except Exception as error:  # Twisted, OpenSSL and the resolver each have their own.
            raise FetchFailed(
                FailureCode.UNREACHABLE,
                Message("{address}: {cause}", address=origin_of(request.url), cause=_cause(error)),
            ) from None

    async def _check_address(self, url: str) -> None:
        """The connection is made to the very address checked here, as both come from one cache."""
        address = await self._downloader.resolve(urlsplit(url).hostname or "")
        if not may_connect(address, None):
            home = (
                None if self._public_only else await self._downloader.resolve(urlsplit(self.portal.home).hostname or "")
            )
            if not may_connect(address, home):
                raise FetchFailed(FailureCode.PRIVATE_ADDRESS, origin_of(url))

    def _raise_for_status(self, response: Response) -> None:
        if response.status < 400:
            return
        code = _STATUSES.get(response.status, FailureCode.SERVER_ERROR if response.status >= 500 else FailureCode.GONE)
        seconds = retry_after((response.headers.get("Retry-After") or b"").decode("latin-1"), self._clock())
        if code is FailureCode.RATE_LIMITED or (seconds is not None and code is not FailureCode.GONE):
            self.limiter.throttle(seconds)
        raise FetchFailed(code, f"HTTP {response.status}")

    async def _notify_limits_changed(self) -> None:
        if self.on_limits_changed:
            await self.on_limits_changed()


def retry_after(value: str, now: datetime) -> float | None:
    if value.strip().replace(".", "", 1).isdecimal():
        return float(value)
    moment = parse_time(value)
    return max(0, (moment - now).total_seconds()) if moment else None


def _cause(error: Exception) -> Text:
    text = str(error)
    if "certificate" in text.lower() or "VerificationError" in text:
        return Message("its TLS certificate is not valid")
    return Message("the connection was lost") if "Failure" in text else text.rstrip(".")[:200] or type(error).__name__
