"""Making a report, or finding the one that was made."""

import json
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import partial

from dashboard.presentation.locale import Locale
from dashboard.presentation.templates import render
from dashboard.report import charts
from dashboard.report.data import load_report
from scoring.figures.scope import TWO_YEARS, Scope, month_of
from scoring.language.text import slug
from store.errors import UserError
from store.postgres.connection import Connection
from store.records import Company, day_of
from store.review import reports
from store.review.reports import Edition


@dataclass(frozen=True, slots=True)
class ReportRequest:
    company: Company
    month: date
    """Any day of it."""
    scope: Scope
    """Gives the tool, the portals and the switches. Its as-of day and length are not used."""
    language: str
    demo: bool = False
    rivals: tuple[Company, ...] = ()
    """By default, the companies that share a group with it."""

    @property
    def filters(self) -> str:
        rivals = {rival.id for rival in self.rivals}
        return json.dumps([sorted(set(self.scope.portals)), sorted(self.scope.switched), sorted(rivals)])


def report_for(conn: Connection, asked: ReportRequest, who: str, now: datetime, new_edition: bool = False) -> Edition:
    """The latest edition that was made for this request, or else a new one.

    One made before the month was over does not stand for the whole month once it is.
    """
    month, today = month_of(asked.month), day_of(now)
    if month.first > today:
        raise UserError("{month} has not begun.", month=f"{month.first:%Y-%m}")
    wanted = (month.last < today, asked.scope.tool, asked.filters)
    stored = partial(editions_of, conn, asked.company, asked.month, asked.language)

    def made() -> Edition | None:
        same = (each for each in stored() if (each.complete, each.tool, each.filters) == wanted)
        return None if new_edition else next(same, None)

    if edition := made():
        return edition
    if asked.company.archived:
        raise UserError("{name} is archived. Restore it to make a new report.", name=asked.company.name)
    scope = replace(asked.scope, as_of=min(month.last, today), length=TWO_YEARS)
    data = load_report(conn, asked.company, scope, asked.rivals, today)
    with reports.numbering(conn, asked.company.id):
        if edition := made():
            return edition
        number = len(stored()) + 1
        name = f"{slug(asked.company.name)[:60] or 'report'}-{month.first:%Y-%m}-{asked.language}-{number}.html"
        edition = Edition(asked.company.id, month.first, asked.language, number, *wanted, name, who, now)
        values = {"report": data, "asked": asked, "edition": edition, "charts": charts}
        html = render("report/report.html", Locale(asked.language), **values)
        return reports.add(conn, edition, html)


def editions_of(conn: Connection, company: Company, month: date, language: str) -> list[Edition]:
    """The latest first."""
    ours = (month_of(month).first, language)
    return [each for each in reports.editions(conn, company.id) if (each.month, each.language) == ours]
