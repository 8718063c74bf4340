"""What a monthly report says, gathered from the figures at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from dateutil.relativedelta import relativedelta

from scoring.companies.groups import rivals_of
from scoring.figures import trend
from scoring.figures.brief import quotes
from scoring.figures.completeness import Completeness, completeness_of
from scoring.figures.estimates import Difference, Estimate
from scoring.figures.indices import NEUTRAL
from scoring.figures.listing import Entry, by_story, entries
from scoring.figures.reputation import RankedCompany, Reputation, by_portal, compare, headline, ranking, reputation
from scoring.figures.scope import DAY, Scope, Window, month_of
from scoring.figures.sentences import Sentence
from scoring.figures.trend import Month, Movement, Point
from scoring.validation.error_rates import error_corrected
from scoring.validation.tool_accuracy import ToolAccuracy, tool_accuracy
from store.news import companies
from store.postgres.connection import Connection, snapshot
from store.records import Company
from store.scoring.counts import Counts

MOST_RIVALS = 7
STORIES_EACH_WAY = 3


@dataclass(frozen=True, slots=True)
class Story:
    first: Entry
    """Its first article of the month."""
    articles: int
    points: float | None
    """What it did to the long-run figure. None if there was no figure before the month."""
    quote: Sentence | None


@dataclass(frozen=True, slots=True)
class Competitor:
    long_run: RankedCompany
    month: RankedCompany
    lead: Difference | None
    """The client's over this one, in the long run."""


@dataclass(frozen=True, slots=True)
class ReportData:
    company: Company
    scope: Scope
    days: Window
    """The month, or as much of it as has begun."""
    month: Reputation
    month_before: Estimate | None
    long_run: Reputation
    error_corrected: Estimate | None
    rolling: list[Point]
    months: list[Month]
    movement: Movement | None
    lifting: list[Story]
    lowering: list[Story]
    competitors: list[Competitor]
    """In the order of the ranking, the client among them. Empty with no rivals."""
    compared: int
    """The companies that share the voice, shown or not."""
    portals: dict[str, Reputation]
    month_completeness: Completeness
    completeness: Completeness
    accuracy: ToolAccuracy
    tool_version: str | None

    @property
    def points_of_expired(self) -> float:
        return sum(each.points for each in self.movement.contributions if not each.entered) if self.movement else 0.0

    @property
    def points_of_the_rest(self) -> float:
        """Of the stories not shown. It takes up the rounding, so that the printed column adds up."""
        printed = [self.points_of_expired, *(story.points or 0.0 for story in (*self.lifting, *self.lowering))]
        return round(self.movement.change, 2) - sum(round(each, 2) for each in printed) if self.movement else 0.0


def load_report(conn: Connection, company: Company, scope: Scope, rivals: Sequence[Company], today: date) -> ReportData:
    """Of the month that ends with the scope's as-of day. With no rivals given, those that share a group."""
    days = Window(month_of(scope.as_of).first, scope.as_of)
    month_scope = replace(scope, length=relativedelta(days=days.days))
    with snapshot(conn):
        history = trend.load_history(conn, scope, [company.id])
        movement = trend.movement(history, scope, days.first - DAY)
        rivals = rivals or rivals_of(company, companies.tracked(conn))
        compared = [company, *(each for each in rivals if each.id != company.id)]
        lifting, lowering = _stories(conn, scope.counted(days.cut(history)), scope, movement)
        version = scope.version(conn)
        return ReportData(
            company=company,
            scope=scope,
            days=days,
            month=reputation(days.cut(history), scope),
            month_before=headline(month_of(days.first - DAY).cut(history), scope),
            long_run=reputation(scope.window.cut(history), scope),
            error_corrected=error_corrected(conn, scope, [company.id]).get(company.id),
            rolling=trend.rolling(history, scope),
            months=trend.monthly(history, scope),
            movement=movement,
            lifting=lifting,
            lowering=lowering,
            competitors=_competitors(conn, compared, scope, month_scope) if compared[1:] else [],
            compared=len(compared),
            portals={name: each for name, each in by_portal(conn, month_scope, company.id).items() if each.articles},
            month_completeness=completeness_of(conn, scope, today, days),
            completeness=completeness_of(conn, scope, today),
            accuracy=tool_accuracy(conn, scope.tool),
            tool_version=version.version if version else None,
        )


def _competitors(conn: Connection, compared: list[Company], scope: Scope, month_scope: Scope) -> list[Competitor]:
    """The client, who is the first of those compared, and the rivals most written about."""
    client, ranked = compared[0].id, ranking(conn, scope, compared)
    monthly = {each.company.id: each for each in ranking(conn, month_scope, compared)}
    by_articles = sorted(ranked, key=lambda each: (each.company.id != client, -each.reputation.articles))
    shown = {each.company.id for each in by_articles[: MOST_RIVALS + 1]}
    found = scope.load(conn, shown)
    return [
        Competitor(each, monthly[each.company.id], compare(found.of(client), found.of(each.company.id), scope))
        for each in ranked
        if each.company.id in shown
    ]


def _stories(conn: Connection, new: Counts, scope: Scope, movement: Movement | None) -> tuple[list[Story], list[Story]]:
    """Those that lifted the figure most, and those that lowered it. With no earlier figure, the best and the worst."""
    points = {each.article: each.points for each in movement.contributions} if movement else {}
    stories = by_story(sorted(entries(conn, new, scope), key=lambda entry: entry.heading.published))

    def effect(story: list[Entry]) -> float:
        # Rounded, so that a story exactly at the old figure is on neither side.
        return round(sum(points.get(each.heading.id, (each.ari or 0.0) - NEUTRAL) for each in story), 9)

    def side(sign: int) -> list[Story]:
        on_side = [story for story in stories if sign * effect(story) > 0]
        strongest = sorted(on_side, key=lambda story: -sign * effect(story))[:STORIES_EACH_WAY]
        quoted = quotes(conn, [story[0] for story in strongest], scope)
        return [
            Story(
                story[0],
                len(story),
                effect(story) if movement else None,
                quoted.get((story[0].heading.id, story[0].company)),
            )
            for story in strongest
        ]

    return side(1), side(-1)
