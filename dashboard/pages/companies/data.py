"""The companies that are tracked, and those archived."""

from dataclasses import dataclass, replace

from dashboard.pages.shared.data import groups_of, named, narrowed_to_group
from dashboard.pages.shared.paging import Paging, paging
from dashboard.request import RequestContext
from store.news import companies
from store.postgres.connection import Connection
from store.records import Company

PAGE = 40


@dataclass(frozen=True, slots=True)
class CompaniesData:
    every: list[Company]
    rows: list[Company]
    paging: Paging
    unsearched: frozenset[int]
    edited: Company | None


def listed(every: list[Company], ctx: RequestContext) -> list[Company]:
    archived, wanted = ctx.url.switch("archived"), ctx.url.get("name").casefold().strip()
    return [
        company
        for company in narrowed_to_group(every, ctx)
        if company.archived == archived and any(wanted in name.casefold() for name in (company.name, *company.aliases))
    ]


def load(conn: Connection, ctx: RequestContext) -> CompaniesData:
    every = companies.every(conn)
    found = listed(every, ctx)
    page = paging(ctx.url, len(found), PAGE)
    unsearched = frozenset(company.id for company in companies.unsearched(conn))
    spelled = {group.casefold(): group for group in groups_of(every)}
    rows = [replace(row, groups=tuple(spelled[group.casefold()] for group in row.groups)) for row in found[page.rows]]
    return CompaniesData(every, rows, page, unsearched, next(iter(named(conn, ctx)), None))
