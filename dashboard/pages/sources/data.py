"""Each portal's health and coverage, and how far the worker has come."""

from dataclasses import dataclass
from itertools import groupby

from dashboard.request import Visit
from scoring.figures.completeness import Coverage, coverage_of
from scoring.figures.scope import DAY, Scope, Window, month_of
from store.crawling import crawls, sources
from store.crawling.crawls import Run
from store.crawling.health import PortalHealth, portal_health
from store.crawling.sources import Source
from store.postgres.connection import Connection, snapshot
from store.scoring import counts, mentions, tones
from store.scoring.counts import Backlog
from store.scoring.tones import Rescoring
from store.worker import requests, runs
from store.worker.requests import Job, Request
from store.worker.runs import Heartbeat

RUNS = 8
REQUESTS = 5


@dataclass(frozen=True, slots=True)
class Stretch:
    window: Window
    crawled: bool


@dataclass(frozen=True, slots=True)
class Portal:
    health: PortalHealth
    months: list[list[Stretch]]
    missed: int
    """Days."""
    runs: list[Run]
    sources: list[Source]


@dataclass(frozen=True, slots=True)
class Sources:
    portals: list[Portal]
    switched_off: list[str]
    coverage: Coverage
    backlog: Backlog
    rescoring: Rescoring | None
    unread: int
    workers: list[Heartbeat]
    requests: list[Request]


def load(conn: Connection, visit: Visit) -> Sources:
    with snapshot(conn):
        coverage = coverage_of(conn, Scope(visit.today, visit.scope.tool), visit.today)
        health, version = portal_health(conn, visit.now), tones.shown_version(conn, visit.scope.tool)
        return Sources(
            [_portal(conn, each, coverage) for each in health if each.enabled],
            [each.name for each in health if not each.enabled],
            coverage,
            counts.backlog(conn, version.id if version else 0),
            tones.rescoring(conn, visit.scope.tool),
            mentions.waiting(conn),
            runs.live_workers(conn, visit.now),
            requests.recent(conn, [Job.CRAWL, Job.ADD_ARTICLE], REQUESTS),
        )


def _portal(conn: Connection, health: PortalHealth, coverage: Coverage) -> Portal:
    missed = {gap.first + ahead * DAY for gap in coverage.gaps[health.name] for ahead in range(gap.days)}
    days = (coverage.window.first + ahead * DAY for ahead in range(coverage.window.days))
    months: dict[Window, list[Stretch]] = {}
    for (_, _, is_missed), run in groupby(days, key=lambda day: (day.year, day.month, day in missed)):
        alike = list(run)
        months.setdefault(month_of(alike[0]), []).append(Stretch(Window(alike[0], alike[-1]), not is_missed))
    latest = crawls.recent_runs(conn, health.name, RUNS)
    return Portal(health, list(months.values()), len(missed), latest, sources.sources_in_use(conn, health.name))
