"""One company: its figure, its history, and the stories behind both."""

from dataclasses import dataclass
from datetime import date

from dateutil.relativedelta import relativedelta

from dashboard.pages.articles.data import SHOWN, ArticleRow, Picked, article_rows, picked
from dashboard.pages.shared.data import FigureBasis, basis, in_group, named
from dashboard.presentation.wording import leaning
from dashboard.request import RequestContext
from dashboard.url_state import BadUrl
from scoring.figures import trend
from scoring.figures.estimates import Estimate
from scoring.figures.listing import worst_stories
from scoring.figures.reputation import Reputation, by_portal, reputation
from scoring.figures.scope import LENGTHS
from scoring.figures.selection import Selection, SortOrder
from scoring.figures.trend import Contribution, Month, Movement, Point
from scoring.validation.error_rates import error_corrected
from store.news import articles
from store.news.articles import Heading
from store.postgres.connection import Connection
from store.records import Company, Tone
from store.review import reports
from store.review.reports import Edition

REPORT_MONTHS = 12
MOVED_OVER = ("30d", "7d", "90d")


@dataclass(frozen=True, slots=True)
class CompanyData:
    company: Company
    basis: FigureBasis
    corrected: Estimate | None
    recent: dict[str, Point]
    rolling: list[Point]
    months: list[Month]
    picked: Picked | None
    since: date
    movement: Movement | None
    movers: list[Contribution]
    """A story each."""
    headings: dict[int, Heading]
    """Of the first movers."""
    worst: list[ArticleRow]
    best: list[ArticleRow]
    portals: dict[str, Reputation]
    report_months: list[date]
    """Those that are over, the last first."""
    editions: list[Edition]

    @property
    def hidden_crisis(self) -> Estimate | None:
        """The last 30 days' figure, when it is unfavourable and that of the whole period is not."""
        month, whole = self.recent["30d"].ari, self.basis.reputation.ari
        hidden = month and whole and leaning(month) is Tone.NEGATIVE and leaning(whole) is not Tone.NEGATIVE
        return month if hidden else None


def chosen_company(conn: Connection, ctx: RequestContext) -> Company:
    """The company that the address names, or else the first."""
    if found := named(conn, ctx) or in_group(conn, ctx):
        return found[0]
    raise BadUrl("group")


def moved_since(ctx: RequestContext) -> date:
    return ctx.scope.as_of - LENGTHS[ctx.url.choice("moved", MOVED_OVER)]


def load(conn: Connection, ctx: RequestContext) -> CompanyData:
    scope, since = ctx.scope, moved_since(ctx)
    company = chosen_company(conn, ctx)
    history = trend.load_history(conn, scope, [company.id])
    current = scope.window.cut(history)
    movement = trend.movement(history, scope, since)
    movers = movement.stories() if movement else []
    stories = worst_stories(current, scope)
    return CompanyData(
        company,
        basis(conn, ctx, reputation(current, scope)),
        error_corrected(conn, scope, [company.id]).get(company.id),
        trend.recent(history, scope),
        trend.rolling(history, scope),
        trend.monthly(history, scope),
        picked(conn, ctx, company),
        since,
        movement,
        movers,
        articles.headings(conn, [each.article for each in movers[:SHOWN]]),
        article_rows(conn, Selection(SortOrder.WORST, Tone.NEGATIVE).of(stories, scope)[:SHOWN], scope),
        article_rows(conn, Selection(SortOrder.BEST, Tone.POSITIVE).of(stories, scope)[:SHOWN], scope),
        by_portal(conn, scope, company.id, current),
        [ctx.today.replace(day=1) - relativedelta(months=back) for back in range(1, REPORT_MONTHS + 1)],
        reports.editions(conn, company.id),
    )
