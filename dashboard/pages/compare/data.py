"""Competitors side by side."""

from dataclasses import dataclass

from dashboard.pages.articles.data import Picked, picked
from dashboard.pages.shared.data import FigureBasis, basis, in_group, named
from dashboard.presentation.palette import SERIES
from dashboard.request import RequestContext
from dashboard.url_state import BadUrl
from scoring.companies.groups import rivals_of
from scoring.figures import trend
from scoring.figures.estimates import Difference
from scoring.figures.reputation import RankedCompany, compare, ranking, reputation
from scoring.figures.trend import Point
from store.news.companies import tracked
from store.postgres.connection import Connection
from store.records import Company

MOST = len(SERIES)
OFFERED = 4


@dataclass(frozen=True, slots=True)
class Rival:
    ranked: RankedCompany
    colour: str
    rolling: list[Point]
    lead: Difference | None
    """The first company's over this one. None for the first itself, and with too few stories."""


@dataclass(frozen=True, slots=True)
class CompareData:
    rivals: list[Rival]
    """In the order chosen: the first is the client."""
    basis: FigureBasis
    picked: Picked | None


def compared(conn: Connection, ctx: RequestContext) -> list[Company]:
    """Those that the address names; until any is picked, a client and some of its rivals."""
    chosen = named(conn, ctx)
    if len(chosen) > MOST:
        raise BadUrl("company")
    if chosen or ctx.url.switch("picked"):
        return chosen
    client, offered = ctx.url.number("client"), in_group(conn, ctx)
    return with_rivals(next((each for each in tracked(conn) if each.id == client), None), offered)


def with_rivals(company: Company | None, offered: list[Company]) -> list[Company]:
    """The company and a few that share a group with it; with none, the first that has a rival."""
    if company is None:
        return next((found for each in offered if len(found := with_rivals(each, offered)) > 1), offered[:OFFERED])
    return [company, *rivals_of(company, offered)][:OFFERED]


def load(conn: Connection, ctx: RequestContext) -> CompareData:
    scope = ctx.scope
    chosen = compared(conn, ctx)
    ids = [company.id for company in chosen]
    by_company = {row.company.id: row for row in ranking(conn, scope, chosen)}
    history = trend.load_history(conn, scope, ids)
    current = scope.window.cut(history)
    rivals = [
        Rival(
            by_company[company],
            colour,
            trend.rolling(history.of(company), scope),
            compare(current.of(ids[0]), current.of(company), scope) if company != ids[0] else None,
        )
        for company, colour in zip(ids, SERIES, strict=False)
    ]
    clicked = (picked(conn, ctx, company) for company in chosen if company.id == ctx.url.number("line"))
    return CompareData(rivals, basis(conn, ctx, reputation(scope.pooled(current), scope)), next(clicked, None))
