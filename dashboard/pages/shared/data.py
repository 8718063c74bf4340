"""What surrounds every page: the companies on offer, the state of the work, and what stands behind a figure."""

from dataclasses import dataclass

from dashboard.presentation.locale import alphabetical
from dashboard.request import Visit
from dashboard.url_state import BadAddress
from scoring.figures.completeness import Coverage, coverage_of
from scoring.figures.reputation import Reputation
from scoring.figures.scope import Window
from scoring.validation.tool_accuracy import ToolStanding, tool_standing
from store.crawling.health import PortalHealth, State, portal_health
from store.news import articles, companies
from store.postgres.connection import Connection
from store.records import Company
from store.scoring import backlog
from store.scoring.backlog import Queue
from store.worker import requests, runs
from store.worker.requests import Job


@dataclass(frozen=True, slots=True)
class Situation:
    has_articles: bool
    has_worker: bool
    troubles: list[str]
    """Why the workers cannot score."""
    queue: Queue
    requests: int
    portals: list[PortalHealth]
    """Those that are crawled."""
    by_new_version: bool
    """The address asks for the tones of a version that has not taken over yet."""

    @property
    def failing(self) -> list[PortalHealth]:
        return [portal for portal in self.portals if portal.state == State.FAILING]

    @property
    def collecting(self) -> list[PortalHealth]:
        """The portals whose past is still being fetched."""
        return [each for each in self.portals if each.state != State.FAILING and not each.backfill.finished]

    @property
    def changing(self) -> bool:
        """Whether a page would soon show something else."""
        return not self.has_worker or not self.has_articles or bool(self.queue or self.requests or self.collecting)


def situation(conn: Connection, visit: Visit) -> Situation:
    workers = runs.live_workers(conn, visit.now)
    return Situation(
        articles.any_stored(conn),
        bool(workers),
        sorted({worker.trouble for worker in workers if worker.trouble}),
        backlog.queue(conn, visit.scope.tool),
        len(requests.waiting(conn, list(Job))),
        [portal for portal in portal_health(conn, visit.now) if portal.enabled],
        visit.scope.newest and visit.scope.for_news(conn).newest,
    )


@dataclass(frozen=True, slots=True)
class Basis:
    reputation: Reputation
    coverage: Coverage
    standing: ToolStanding


def basis(conn: Connection, visit: Visit, reputation: Reputation, window: Window | None = None) -> Basis:
    scope = visit.scope
    return Basis(reputation, coverage_of(conn, scope, visit.today, window), tool_standing(conn, scope.tool))


def groups_of(tracked: list[Company]) -> list[str]:
    return sorted({group for company in tracked for group in company.groups}, key=alphabetical)


def in_group(conn: Connection, visit: Visit) -> list[Company]:
    """The tracked companies of the address's group, or all."""
    group = visit.address.get("group")
    return [company for company in companies.tracked(conn) if not group or group in company.groups]


def named(conn: Connection, visit: Visit) -> list[Company]:
    """The companies that the address names, archived ones included."""
    wanted = visit.address.numbers("company")
    known = {company.id: company for company in companies.every(conn)} if wanted else {}
    if not known.keys() >= set(wanted):
        raise BadAddress("company")
    return [known[company] for company in wanted]
