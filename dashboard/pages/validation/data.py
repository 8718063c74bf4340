"""The report on the team's coding."""

from dataclasses import dataclass

from dashboard.exports.table import PRECISE, TEXT, WHOLE, Table
from dashboard.pages.coding.data import chosen_unit
from dashboard.pages.shared.data import in_group
from dashboard.pages.shared.paging import Paging, paging
from dashboard.presentation.palette import SERIES
from dashboard.request import Visit
from scoring.figures.estimates import Estimate
from scoring.validation.error_rates import ErrorRates, error_rates
from scoring.validation.report import Pairs, Report, report
from scoring.validation.team import Spread, spreads, team_study
from scoring.validation.tool_accuracy import ToolStanding, tool_standing
from store.postgres.connection import Connection, snapshot
from store.review import coding
from store.worker import requests
from store.worker.requests import Job, Request

COMPANIES_A_PAGE = 25


@dataclass(frozen=True, slots=True)
class Validation:
    report: Report
    has_imported: bool
    standings: dict[str, ToolStanding]
    rates: ErrorRates
    """Of the tool that is looked at."""
    spreads: list[Spread]
    paging: Paging
    colours: dict[str, str]
    request: Request | None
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


def is_imported(visit: Visit) -> bool:
    """Texts from files are reported apart from the random sample."""
    return visit.address.choice("sample", ("random", "imported")) == "imported"


def _report(conn: Connection, visit: Visit) -> tuple[Report, bool]:
    items = coding.items(conn, chosen_unit(visit))
    chosen = [item for item in items if (item.article is None) == is_imported(visit)]
    return report(team_study(conn, chosen, visit.site.tools)), any(item.article is None for item in items)


def load(conn: Connection, visit: Visit) -> Validation:
    tools = visit.site.tools
    with snapshot(conn):
        moved = spreads(conn, visit.scope, in_group(conn, visit), tools) if len(tools) > 1 else []
        return Validation(
            *_report(conn, visit),
            {tool: tool_standing(conn, tool) for tool in tools},
            error_rates(conn, visit.scope.tool),
            moved,
            paging(visit.address, len(moved), COMPANIES_A_PAGE),
            {tool: SERIES[number % len(SERIES)] for number, tool in enumerate(tools)},
            next(iter(requests.recent(conn, [Job.VALIDATE], 1)), None),
        )


def measures(conn: Connection, visit: Visit) -> Table:
    numbers = ("alpha", "alpha_low", "alpha_high", "precision_weighted", "recall_weighted", "f1_weighted")
    rows = (
        (
            *(name, tool.items, found.verdict, found.alpha, found.low, found.high),
            *(tool.weighted.precision, tool.weighted.recall, tool.weighted.f1),
        )
        for name, tool in _report(conn, visit)[0].tools.items()
        if (found := tool.agreement)
    )
    return Table("validation", {"tool": TEXT, "items": WHOLE, "verdict": TEXT} | dict.fromkeys(numbers, PRECISE), rows)
