"""What an export is asked for."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from scoring.figures.scope import Scope
from store.records import Company
from store.scoring.counts import Counts


@dataclass(frozen=True, slots=True)
class ExportRequest:
    """Each table reads the parts that it needs."""

    scope: Scope
    companies: Sequence[Company]
    today: date
    language: str = "lt"
    """Of the news."""
    pool: str | None = None
    """Counts the companies as one, under this name."""
    since: date | None = None
    """Where movement starts; by default 30 days before the as-of day."""
    step: int = 7
    """Days between a trend's points."""

    @property
    def ids(self) -> list[int]:
        return [company.id for company in self.companies]

    def subjects(self, load: Callable[[Collection[int]], Counts]) -> Iterator[tuple[str, Counts]]:
        """Each company's name and mentions, or the pool's. They are loaded in turn, so memory follows the largest."""
        if self.pool is None:
            yield from ((company.name, load([company.id])) for company in self.companies)
        else:
            yield self.pool, self.scope.pooled(load(self.ids))
