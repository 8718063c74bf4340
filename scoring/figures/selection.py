"""A part of the articles behind a figure, in the order that an analyst asks for."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from scoring.figures.reputation import REASONS
from scoring.figures.scope import Scope
from store.records import Tone
from store.scoring.counts import Counts, Flag


class SortOrder(StrEnum):
    NEWEST = "newest"
    WORST = "worst"
    BEST = "best"


@dataclass(frozen=True, slots=True)
class Selection:
    order: SortOrder = SortOrder.NEWEST
    tone: Tone | None = None
    reason: Flag | None = None
    """Those left out of the figure for it, instead of those in the figure. `Flag.CORRECTED`: the corrected ones."""

    def of(self, found: Counts, scope: Scope) -> Counts:
        if self.reason in REASONS:
            earlier = sum(REASONS[: REASONS.index(self.reason)])
            flags = found.flags & int(scope.left_out)
            chosen = found[(flags & int(self.reason or 0) != 0) & (flags & earlier == 0)]
        else:
            chosen = scope.counted(found)
        if self.reason is Flag.CORRECTED:
            chosen = chosen[chosen.flags & int(Flag.CORRECTED) != 0]
        if self.tone is not None:
            positive, negative, _ = scope.tallies(chosen)
            chosen = chosen[np.sign(positive - negative) == self.tone]
        direction = {SortOrder.NEWEST: 0, SortOrder.WORST: 1, SortOrder.BEST: -1}[self.order]
        return chosen[np.lexsort((-chosen.article, -chosen.day, direction * np.nan_to_num(scope.scores(chosen))))]
