"""The articles behind a figure."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from more_itertools import map_reduce

from scoring.figures.reputation import first_reason
from scoring.figures.scope import Scope
from store.news import articles
from store.news.articles import Heading
from store.postgres.connection import Connection
from store.scoring.counts import Counts, Flag, Tally

BATCH = 2000


@dataclass(frozen=True, slots=True)
class Entry:
    """One article, as it counts for one company."""

    company: int
    heading: Heading
    story: int
    tally: Tally
    ari: float | None
    """None until it is scored."""
    flags: Flag
    left_out: Flag | None
    """Why it is not in the figure."""


def entries(conn: Connection, found: Counts, scope: Scope) -> Iterator[Entry]:
    """In the order given. Pass `scope.counted(found)` for exactly the articles in the figure."""
    left_out = int(scope.left_out)
    for start in range(0, len(found), BATCH):
        batch = found[start : start + BATCH]
        headings = articles.headings(conn, batch.article.tolist())
        columns = (batch.company, batch.article, batch.story, batch.flags, scope.scores(batch), *scope.tallies(batch))
        for company, article, story, flags, score, *tally in zip(*(each.tolist() for each in columns), strict=True):
            reason = first_reason(flags & left_out) if flags & left_out else None
            yield Entry(
                company, headings[article], story, Tally(*tally), score if any(tally) else None, Flag(flags), reason
            )


def worst_stories(found: Counts, scope: Scope) -> Counts:
    """The first article of each counted story, from the worst to the best."""
    counted = scope.counted(found)
    firsts = counted[np.unique(counted.story, return_index=True)[1]]
    return firsts[np.argsort(scope.scores(firsts), kind="stable")]


def by_story(listed: Iterable[Entry]) -> list[list[Entry]]:
    """Each story's copies, all in the order given."""
    return list(map_reduce(listed, lambda entry: entry.story).values())
