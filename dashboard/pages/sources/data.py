"""Each portal's health and crawled days, and how far the worker has come."""

from dataclasses import dataclass
from itertools import groupby

from dashboard.request import RequestContext
from scoring.figures.completeness import Completeness, completeness_of
from scoring.figures.scope import DAY, Scope, Window, month_of
from store.crawling import crawls, sources
from store.crawling.crawls import CrawlRun
from store.crawling.health import PortalHealth, portal_health
from store.crawling.sources import Source
from store.postgres.connection import Connection
from store.scoring import counts, tasks, tool_versions
from store.scoring.counts import Progress
from store.scoring.tool_versions import Rescoring
from store.worker import requests, runs
from store.worker.requests import RequestKind, WorkRequest
from store.worker.runs import Heartbeat

RUNS = 8
REQUESTS = 5


@dataclass(frozen=True, slots=True)
class DayRange:
    window: Window
    crawled: bool


@dataclass(frozen=True, slots=True)
class PortalRow:
    health: PortalHealth
    months: list[list[DayRange]]
    missed: int
    """Days."""
    runs: list[CrawlRun]
    sources: list[Source]


@dataclass(frozen=True, slots=True)
class SourcesData:
    portals: list[PortalRow]
    switched_off: list[str]
    completeness: Completeness
    progress: Progress
    rescoring: Rescoring | None
    unmatched: int
    unmatchable: int
    """Articles set aside before they could be matched to companies."""
    workers: list[Heartbeat]
    requests: list[WorkRequest]


def load(conn: Connection, ctx: RequestContext) -> SourcesData:
    completeness = completeness_of(conn, Scope(ctx.today, ctx.scope.tool), ctx.today)
    health, version = portal_health(conn, ctx.now), tool_versions.shown(conn, ctx.scope.tool)
    return SourcesData(
        [_portal(conn, each, completeness) for each in health if each.enabled],
        [each.name for each in health if not each.enabled],
        completeness,
        counts.progress(conn, version.id if version else 0),
        tool_versions.rescoring(conn, ctx.scope.tool),
        tasks.count(conn, tasks.UNMATCHED),
        tasks.count(conn, tasks.UNMATCHED, set_aside=True),
        runs.live_workers(conn, ctx.now),
        requests.recent(conn, [RequestKind.CRAWL, RequestKind.ADD_ARTICLE], REQUESTS),
    )


def _portal(conn: Connection, health: PortalHealth, completeness: Completeness) -> PortalRow:
    missed = {gap.first + ahead * DAY for gap in completeness.gaps[health.name] for ahead in range(gap.days)}
    days = (completeness.window.first + ahead * DAY for ahead in range(completeness.window.days))
    months: dict[Window, list[DayRange]] = {}
    for (_, _, is_missed), run in groupby(days, key=lambda day: (day.year, day.month, day in missed)):
        alike = list(run)
        months.setdefault(month_of(alike[0]), []).append(DayRange(Window(alike[0], alike[-1]), not is_missed))
    latest = crawls.recent_runs(conn, health.name, RUNS)
    return PortalRow(health, list(months.values()), len(missed), latest, sources.sources_in_use(conn, health.name))
