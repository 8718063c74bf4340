"""Whose articles a table goes through: each company's in turn, or those of all of them as one."""

from collections.abc import Callable, Collection, Iterator, Sequence

from scoring.figures.scope import Scope
from store.records import Company
from store.scoring.counts import Counts


def subjects(
    load: Callable[[Collection[int]], Counts], scope: Scope, chosen: Sequence[Company], pool: str | None
) -> Iterator[tuple[str, Counts]]:
    """A company is loaded when its turn comes, so memory follows the largest and not their number."""
    if pool is None:
        yield from ((company.name, load([company.id])) for company in chosen)
    else:
        yield pool, scope.pooled(load([company.id for company in chosen]))
