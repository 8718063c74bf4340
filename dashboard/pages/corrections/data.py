"""Everything that analysts have corrected."""

from dataclasses import dataclass

from dashboard.pages.shared.paging import Paging, paging
from dashboard.request import RequestContext
from scoring.pipeline.corrections import orphans
from store.news import articles, companies
from store.news.articles import Heading
from store.postgres.connection import Connection
from store.records import Company
from store.review import corrections
from store.review.corrections import Correction

PAGE = 25


@dataclass(frozen=True, slots=True)
class CorrectionsData:
    listed: list[Correction]
    """The newest first."""
    paging: Paging
    made: int
    lost: frozenset[int]
    """Those whose sentence is no longer in their article."""
    headings: dict[int, Heading]
    """Of this page's."""
    companies: dict[int, Company]


def load(conn: Connection, ctx: RequestContext) -> CorrectionsData:
    every, lost = corrections.history(conn), orphans(conn, ctx.site.language)
    listed = (lost if ctx.url.switch("lost") else every)[::-1]
    page = paging(ctx.url, len(listed), PAGE)
    headings = articles.headings(conn, {each.article for each in listed[page.rows]})
    known = {company.id: company for company in companies.every(conn)}
    return CorrectionsData(listed, page, len(every), frozenset(each.id for each in lost), headings, known)
