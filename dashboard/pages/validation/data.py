"""The report on the team's coding."""

from dataclasses import dataclass

from dashboard.pages.coding.data import chosen_unit
from dashboard.pages.shared.data import in_group
from dashboard.pages.shared.paging import Paging, paging
from dashboard.presentation.palette import SERIES
from dashboard.request import RequestContext
from scoring.figures.estimates import Estimate
from scoring.validation.error_rates import ErrorRates, error_rates
from scoring.validation.report import Pairs, StudyReport, report
from scoring.validation.team import Spread, spreads, team_study
from scoring.validation.tool_accuracy import ToolAccuracy, tool_accuracy
from store.files.export_table import PRECISE, TEXT, WHOLE, Table
from store.postgres.connection import Connection
from store.review import coding
from store.worker import requests
from store.worker.requests import RequestKind, WorkRequest

COMPANIES_A_PAGE = 25


@dataclass(frozen=True, slots=True)
class ValidationData:
    report: StudyReport
    has_imported: bool
    accuracies: dict[str, ToolAccuracy]
    rates: ErrorRates
    """Of the tool that is looked at."""
    spreads: list[Spread]
    paging: Paging
    colours: dict[str, str]
    request: WorkRequest | None
    """The last one for scoring the coded texts."""

    @property
    def tabs(self) -> list[tuple[str, str]]:
        return [(tool, tool) for tool in self.report.tools]

    @property
    def alphas(self) -> Pairs:
        """Between the tools, and with the team, whose name is empty."""
        return self.report.between_tools | {("", name): tool.agreement for name, tool in self.report.tools.items()}

    @property
    def drawn(self) -> list[Estimate]:
        return [figure for spread in self.spreads for figure in spread.by_tool.values()]

    @property
    def unscored(self) -> bool:
        return any(tool.items < self.report.coded for tool in self.report.tools.values())


def is_imported(ctx: RequestContext) -> bool:
    """Texts from files are reported apart from the random sample."""
    return ctx.url.choice("sample", ("random", "imported")) == "imported"


def _report(conn: Connection, ctx: RequestContext) -> tuple[StudyReport, bool]:
    items = coding.items(conn, chosen_unit(ctx))
    chosen = [item for item in items if (item.article is None) == is_imported(ctx)]
    return report(team_study(conn, chosen, ctx.site.tools)), any(item.article is None for item in items)


def load(conn: Connection, ctx: RequestContext) -> ValidationData:
    tools = ctx.site.tools
    moved = spreads(conn, ctx.scope, in_group(conn, ctx), tools) if len(tools) > 1 else []
    return ValidationData(
        *_report(conn, ctx),
        {tool: tool_accuracy(conn, tool) for tool in tools},
        error_rates(conn, ctx.scope.tool),
        moved,
        paging(ctx.url, len(moved), COMPANIES_A_PAGE),
        {tool: SERIES[number % len(SERIES)] for number, tool in enumerate(tools)},
        next(iter(requests.recent(conn, [RequestKind.VALIDATE], 1)), None),
    )


def measures(conn: Connection, ctx: RequestContext) -> Table:
    numbers = ("alpha", "alpha_low", "alpha_high", "precision_weighted", "recall_weighted", "f1_weighted")
    rows = (
        (
            *(name, tool.items, found.verdict, found.alpha, found.low, found.high),
            *(tool.weighted.precision, tool.weighted.recall, tool.weighted.f1),
        )
        for name, tool in _report(conn, ctx)[0].tools.items()
        if (found := tool.agreement)
    )
    return Table("validation", {"tool": TEXT, "items": WHOLE, "verdict": TEXT} | dict.fromkeys(numbers, PRECISE), rows)
