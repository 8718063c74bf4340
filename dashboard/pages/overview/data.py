"""All companies or a group, ranked."""

from collections.abc import Callable
from dataclasses import dataclass

from dashboard.pages.shared.data import FigureBasis, basis, in_group
from dashboard.pages.shared.paging import Paging, paging
from dashboard.presentation.locale import alphabetical
from dashboard.request import RequestContext
from scoring.figures.estimates import Estimate
from scoring.figures.reputation import RankedCompany, load_for_ranking, rank, reputation
from scoring.validation.error_rates import error_corrected
from store.postgres.connection import Connection

PAGE = 40
SORTS: dict[str, Callable[[RankedCompany], float | str]] = {
    "rank": lambda row: 0,
    "worst": lambda row: ari.mean + 100 * ari.too_few if (ari := row.reputation.ari) else 300,
    "name": lambda row: alphabetical(row.company.name),
    "articles": lambda row: -row.reputation.articles,
    "change": lambda row: 300 if row.change is None else row.change,
}


@dataclass(frozen=True, slots=True)
class OverviewData:
    ranked: list[RankedCompany]
    """Those with enough stories, the best first."""
    places: dict[int, int]
    """By company."""
    companies: int
    rows: list[RankedCompany]
    """Of this page."""
    paging: Paging
    corrected: dict[int, Estimate]
    basis: FigureBasis


def listed(ranking: list[RankedCompany], ctx: RequestContext) -> list[RankedCompany]:
    wanted = ctx.url.get("name").casefold().strip()
    found = [row for row in ranking if wanted in row.company.name.casefold()]
    return sorted(found, key=SORTS[ctx.url.choice("sort", SORTS)])


def load(conn: Connection, ctx: RequestContext) -> OverviewData:
    scope = ctx.scope
    companies = in_group(conn, ctx)
    counts = load_for_ranking(conn, scope, companies)
    ranking = rank(counts, scope, companies)
    ranked = [row for row in ranking if row.reputation.ari and not row.reputation.ari.too_few]
    found = listed(ranking, ctx)
    page = paging(ctx.url, len(found), PAGE)
    return OverviewData(
        ranked,
        {row.company.id: place for place, row in enumerate(ranked, 1)},
        len(companies),
        found[page.rows],
        page,
        error_corrected(conn, scope, [row.company.id for row in found[page.rows]]),
        basis(conn, ctx, reputation(scope.pooled(scope.window.cut(counts)), scope)),
    )
