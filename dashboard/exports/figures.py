"""Tables of companies' figures in one window."""

from collections.abc import Iterator
from datetime import date
from itertools import combinations

from dashboard.exports.request import ExportRequest
from scoring.figures import reputation, spikes
from scoring.figures.completeness import Completeness, completeness_of
from scoring.figures.estimates import Estimate
from scoring.figures.reputation import REASONS, RankedCompany, Reputation
from scoring.figures.scope import Scope
from scoring.validation.error_rates import error_corrected
from scoring.validation.tool_accuracy import tool_accuracy
from store.files.export_table import DAY, DECIMAL, FLAG, TEXT, WHOLE, Row, Table
from store.news import articles
from store.postgres.connection import Connection
from store.records import Company

FIGURES = (
    dict.fromkeys(("articles", "stories", "positive_articles", "negative_articles", "neutral_articles"), WHOLE)
    | dict.fromkeys(("ari", "ari_margin", "ari_margin_normal", "cmf", "cmf_margin", "cme", "cme_margin"), DECIMAL)
    | dict.fromkeys(("focused_ari", "focused_ari_margin", "janis_fadner", "janis_fadner_margin"), DECIMAL)
    | {"too_few": FLAG, "corrected_articles": WHOLE}
    | {f"left_out_{str(reason.name).lower()}": WHOLE for reason in REASONS}
    | {"scored_share": DECIMAL}
)
RANKED = dict.fromkeys(("share_of_voice", "change_30d", "error_corrected_ari", "error_corrected_ari_margin"), DECIMAL)
CONTEXT = {"crawled_share": DECIMAL, "first_day": DAY, "last_day": DAY, "tool": TEXT, "tool_version": TEXT}
CONTEXT |= {"tool_validation": TEXT, "tool_alpha": DECIMAL, "tool_verdict": TEXT}


def with_margin(figure: Estimate | None) -> tuple[float | None, float | None]:
    return (figure.mean, figure.margin) if figure else (None, None)


def figure_cells(figure: Reputation) -> Row:
    """Under `FIGURES`."""
    ari, others = figure.ari, (figure.cmf, figure.cme, figure.focused_ari, figure.janis_fadner)
    return (
        *(figure.articles, figure.stories, figure.positive_articles, figure.negative_articles, figure.neutral_articles),
        *(*with_margin(ari), ari and ari.normal_margin),
        *(cell for other in others for cell in with_margin(other)),
        *(not ari or ari.too_few, figure.corrected_articles),
        *(figure.left_out[reason] for reason in REASONS),
        100 * figure.scored_share,
    )


def crawled_percent(completeness: Completeness) -> float | None:
    return None if completeness.crawled_share is None else 100 * completeness.crawled_share


def _context_cells(conn: Connection, scope: Scope, today: date) -> Row:
    version, accuracy = scope.version(conn), tool_accuracy(conn, scope.tool)
    found = accuracy.agreement
    return (
        *(crawled_percent(completeness_of(conn, scope, today)), scope.window.first, scope.window.last),
        *(scope.tool, version and version.version, accuracy.basis, found and found.alpha, found and found.verdict),
    )


def companies(conn: Connection, request: ExportRequest) -> Table:
    """In the order of the ranking. A pool has one row."""
    scope, chosen = request.scope, request.companies
    if request.pool is None:
        ranked, corrected = reputation.ranking(conn, scope, chosen), error_corrected(conn, scope, request.ids)
    else:
        together = reputation.reputation(scope.pooled(scope.load(conn, request.ids)), scope)
        ranked, corrected = [RankedCompany(Company(request.pool), together, None, None)], {}
    context = _context_cells(conn, scope, request.today)
    rows = (
        (
            *(each.company.name, *figure_cells(each.reputation), each.share_of_voice, each.change),
            *(*with_margin(corrected.get(each.company.id)), *context),
        )
        for each in ranked
    )
    return Table("companies", {"company": TEXT} | FIGURES | RANKED | CONTEXT, rows)


def portals(conn: Connection, request: ExportRequest) -> Table:
    rows = (
        (company.name, portal, *figure_cells(figure))
        for company in request.companies
        for portal, figure in reputation.by_portal(conn, request.scope, company.id).items()
    )
    return Table("portals", {"company": TEXT, "portal": TEXT} | FIGURES, rows)


def comparison(conn: Connection, request: ExportRequest) -> Table:
    """Each pair once."""
    scope = request.scope

    def rows() -> Iterator[Row]:
        found = scope.load(conn, request.ids)
        own = {company.id: found.of(company.id) for company in request.companies}
        figures = {company: with_margin(reputation.headline(counts, scope)) for company, counts in own.items()}
        for first, second in combinations(request.companies, 2):
            pair = (first.name, second.name, *figures[first.id], *figures[second.id])
            if gap := reputation.compare(own[first.id], own[second.id], scope):
                outcome = "too_close_to_call" if gap.too_close_to_call else "higher" if gap.points > 0 else "lower"
                yield *pair, gap.points, gap.margin, gap.shared_stories, outcome
            else:
                yield *pair, None, None, None, "too_few"

    numbers = ("ari", "ari_margin", "rival_ari", "rival_ari_margin", "difference", "difference_margin")
    columns = {"company": TEXT, "rival": TEXT} | dict.fromkeys(numbers, DECIMAL)
    return Table("comparison", columns | {"shared_stories": WHOLE, "verdict": TEXT}, rows())


def current_spikes(conn: Connection, request: ExportRequest) -> Table:
    scope = request.scope
    # A new version may not have reached an earlier day yet.
    found = spikes.spikes(conn, scope.for_news(conn) if scope.as_of >= request.today else scope, request.companies)
    worst = articles.headings(conn, [spike.articles[0] for spike in found.values()])
    rows = (
        (
            *(company.name, spike.window.first, spike.window.last, spike.stories, spike.usual, len(spike.articles)),
            *(worst[spike.articles[0]].title, worst[spike.articles[0]].url),
        )
        for company, spike in found.items()
    )
    columns = {"company": TEXT, "first_day": DAY, "last_day": DAY, "negative_stories": WHOLE, "usual_stories": DECIMAL}
    return Table("spikes", columns | {"negative_articles": WHOLE, "title": TEXT, "url": TEXT}, rows)
