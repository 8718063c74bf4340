"""What a crawl's process is asked to do, and what it reports."""

import math
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from crawler.portals.definition import Portal
from store.crawling.crawls import CrawlKind, CrawlRun
from store.crawling.health import Diagnosis
from store.crawling.raw_pages import Retention


@dataclass(frozen=True, slots=True)
class CrawlJob:
    kind: CrawlKind
    portals: tuple[Portal, ...]
    now: datetime
    """At the start; the process counts on from it."""
    since: datetime
    """What is listed as older is not fetched, unless a feed lists it."""
    language: str
    user_agent: str
    poll_seconds: float
    retention: Retention
    floor: datetime | None = None
    """The user's own --since: nothing older is stored. Without one, whatever has been fetched is kept."""
    check: bool = False
    """Only try the portals, and store nothing."""
    database_url: str = field(default="", repr=False)
    """A check can do without."""
    seconds: float = math.inf
    """No request starts later than this after the start."""
    lock_seconds: float = 0
    """How long to wait for another crawl of the same portal."""
    url: str = ""
    """The one article to add."""
    public_only: bool = False
    """Keep off private addresses even where the portal's home is one."""


class Phase(StrEnum):
    WAITING = "waiting for another crawl"
    LISTING = "reading feeds and sitemaps"
    FETCHING = "fetching articles"
    EXTRACTING = "extracting"


@dataclass(frozen=True, slots=True)
class CrawlProgress:
    portal: str
    phase: Phase
    done: int = 0
    total: int | None = None


@dataclass(frozen=True, slots=True)
class PortalResult:
    portal: str
    diagnosis: Diagnosis
    run: CrawlRun | None = None
    notes: tuple[str, ...] = ()
    """Of a check, line by line."""

    @property
    def heading(self) -> str:
        return f"{self.portal}: {self.diagnosis.state}. {self.diagnosis.words}".rstrip()
