"""How much of a window was crawled and read."""

from dataclasses import dataclass
from datetime import date

from scoring.figures.scope import DAY, Scope, Window
from store.crawling import gaps as crawl_gaps
from store.news import companies
from store.postgres.connection import Connection
from store.scoring import tasks


@dataclass(frozen=True, slots=True)
class Completeness:
    """What was scored is a company's own matter: see `Reputation.scored_share`."""

    window: Window
    """Its days that are over: today is never crawled to its end."""
    gaps: dict[str, list[Window]]
    """For each portal that is crawled, the days that were not."""
    unmatched: int
    """Stored articles of the window that are waiting to be matched to companies."""
    unmatchable: int
    """Those set aside because linking or matching failed. They may be about any company."""
    unsearched: frozenset[int]
    """Companies added or edited so lately that their history has not been looked up."""

    @property
    def crawled_share(self) -> float | None:
        """Of the portals' days, from 0 to 1. None if no portal is crawled."""
        missed = sum(gap.days for gaps in self.gaps.values() for gap in gaps)
        return 1 - missed / (len(self.gaps) * self.window.days) if self.gaps else None


def completeness_of(conn: Connection, scope: Scope, today: date, window: Window | None = None) -> Completeness:
    asked = window or scope.window
    days = Window(asked.first, max(asked.first, min(asked.last, today - DAY)))
    gaps = crawl_gaps.gaps(conn, days.first, days.last)
    chosen = [portal for portal in gaps if not scope.portals or portal in scope.portals]
    return Completeness(
        days,
        {portal: [Window(*gap) for gap in gaps[portal]] for portal in chosen},
        tasks.count(conn, tasks.UNMATCHED, days=(asked.first, asked.last)),
        tasks.count(conn, tasks.UNMATCHED, set_aside=True, days=(asked.first, asked.last)),
        frozenset(company.id for company in companies.unsearched(conn)),
    )
