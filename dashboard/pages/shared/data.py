"""What surrounds every page: the companies on offer, the state of the work, and what stands behind a figure."""

from dataclasses import dataclass

from dashboard.presentation.locale import alphabetical
from dashboard.request import RequestContext
from dashboard.url_state import BadUrl
from scoring.companies.groups import distinct_groups, members
from scoring.figures.completeness import Completeness, completeness_of
from scoring.figures.reputation import Reputation
from scoring.figures.scope import Window
from scoring.validation.tool_accuracy import ToolAccuracy, tool_accuracy
from store.crawling.health import HealthState, PortalHealth, portal_health
from store.errors import Message
from store.news import articles, companies
from store.postgres.connection import Connection
from store.records import Company
from store.scoring import backlog
from store.scoring.backlog import Backlog
from store.worker import requests, runs
from store.worker.requests import RequestKind


@dataclass(frozen=True, slots=True)
class WorkStatus:
    has_articles: bool
    has_worker: bool
    error: Message | None
    """Why the workers cannot score."""
    backlog: Backlog
    requests: int
    portals: list[PortalHealth]
    """Those that are crawled."""
    by_new_version: bool
    """The address asks for the tones of a version that has not taken over yet."""

    @property
    def failing(self) -> list[PortalHealth]:
        return [portal for portal in self.portals if portal.state == HealthState.FAILING]

    @property
    def collecting(self) -> list[PortalHealth]:
        """The portals whose past is still being fetched."""
        return [each for each in self.portals if each.state != HealthState.FAILING and not each.backfill.finished]

    @property
    def changing(self) -> bool:
        """Whether a page would soon show something else."""
        return not self.has_worker or not self.has_articles or bool(self.backlog or self.requests or self.collecting)


def work_status(conn: Connection, ctx: RequestContext) -> WorkStatus:
    workers = runs.live_workers(conn, ctx.now)
    errors = sorted({worker.error for worker in workers if worker.error}, key=str)
    return WorkStatus(
        articles.any_stored(conn),
        bool(workers),
        Message("{errors: }", errors=errors) if errors else None,
        backlog.backlog(conn, ctx.scope.tool),
        len(requests.waiting(conn, list(RequestKind))),
        [portal for portal in portal_health(conn, ctx.now) if portal.enabled],
        ctx.scope.newest and ctx.scope.for_news(conn).newest,
    )


@dataclass(frozen=True, slots=True)
class FigureBasis:
    reputation: Reputation
    completeness: Completeness
    accuracy: ToolAccuracy


def basis(conn: Connection, ctx: RequestContext, reputation: Reputation, window: Window | None = None) -> FigureBasis:
    scope = ctx.scope
    return FigureBasis(reputation, completeness_of(conn, scope, ctx.today, window), tool_accuracy(conn, scope.tool))


def groups_of(offered: list[Company], *spelled: str) -> list[str]:
    """The companies' groups and those `spelled`, whose spelling is kept."""
    names = (*spelled, *(group for company in offered for group in company.groups))
    return sorted(distinct_groups(filter(None, names)), key=alphabetical)


def narrowed_to_group(offered: list[Company], ctx: RequestContext) -> list[Company]:
    group = ctx.url.get("group")
    return members(offered, group) if group else offered


def in_group(conn: Connection, ctx: RequestContext) -> list[Company]:
    """The tracked companies of the address's group, or all."""
    return narrowed_to_group(companies.tracked(conn), ctx)


def named(conn: Connection, ctx: RequestContext) -> list[Company]:
    """The companies that the address names, archived ones included."""
    wanted = ctx.url.numbers("company")
    known = {company.id: company for company in companies.every(conn)} if wanted else {}
    if not known.keys() >= set(wanted):
        raise BadUrl("company")
    return [known[company] for company in wanted]
