"""Competitors side by side."""

from dataclasses import dataclass

from dashboard.pages.articles.data import Picked, picked
from dashboard.pages.shared.data import Basis, basis, in_group, named
from dashboard.presentation.palette import SERIES
from dashboard.request import Visit
from dashboard.url_state import BadAddress
from scoring.figures import trend
from scoring.figures.estimates import Difference
from scoring.figures.reputation import Standing, compare, ranking, reputation
from scoring.figures.trend import Point
from store.news.companies import tracked
from store.postgres.connection import Connection, snapshot
from store.records import Company

MOST = len(SERIES)
OFFERED = 4


@dataclass(frozen=True, slots=True)
class Rival:
    standing: Standing
    colour: str
    rolling: list[Point]
    lead: Difference | None
    """The first company's over this one. None for the first itself, and with too few stories."""


@dataclass(frozen=True, slots=True)
class Comparison:
    rivals: list[Rival]
    """In the order chosen: the first is the client."""
    basis: Basis
    picked: Picked | None


def compared(conn: Connection, visit: Visit) -> list[Company]:
    """Those that the address names; until any is picked, a client and some of its rivals."""
    chosen = named(conn, visit)
    if len(chosen) > MOST:
        raise BadAddress("company")
    if chosen or visit.address.switch("picked"):
        return chosen
    client, offered = visit.address.number("client"), in_group(conn, visit)
    return with_rivals(next((each for each in tracked(conn) if each.id == client), None), offered)


def with_rivals(company: Company | None, offered: list[Company]) -> list[Company]:
    """The company and a few that share a group with it; with none, the first that has a rival."""
    if company is None:
        return next((found for each in offered if len(found := with_rivals(each, offered)) > 1), offered[:OFFERED])
    return [company, *(each for each in offered if each != company and set(each.groups) & set(company.groups))][
        :OFFERED
    ]


def load(conn: Connection, visit: Visit) -> Comparison:
    scope = visit.scope
    with snapshot(conn):
        chosen = compared(conn, visit)
        ids = [company.id for company in chosen]
        standings = {row.company.id: row for row in ranking(conn, scope, chosen)}
        history = trend.load_history(conn, scope, ids)
        current = scope.window.cut(history)
        rivals = [
            Rival(
                standings[company],
                colour,
                trend.rolling(history.of(company), scope),
                compare(current.of(ids[0]), current.of(company), scope) if company != ids[0] else None,
            )
            for company, colour in zip(ids, SERIES, strict=False)
        ]
        clicked = (picked(conn, visit, company) for company in chosen if company.id == visit.address.number("line"))
        return Comparison(rivals, basis(conn, visit, reputation(scope.pooled(current), scope)), next(clicked, None))
