"""ARI% corrected for a tool's errors, with a margin that includes the uncertainty of their rates.

Let M hold the share of each true tone that the tool calls negative, neutral and positive. Counting a sentence as
w = M⁻¹(−1, 0, 1), by the tool's label, gives its true tone on average. An article's ARI is a mean over sentences, so
the same weights correct each article, and the usual margin over stories applies to the result. The error of M adds
to it. All this assumes that M is the same for every company.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from scoring.figures.estimates import Estimate, estimate, student
from scoring.figures.indices import NEUTRAL
from scoring.figures.scope import Scope
from scoring.tone.scales import Floats
from scoring.validation.agreement import TONES, confusion
from scoring.validation.tool_accuracy import coded_pairs
from store.postgres.connection import Connection
from store.review.coding import Unit
from store.scoring.counts import Integers

FEWEST_SENTENCES = 100
FEWEST_OF_A_TONE = 10
CLEAR_OF_CHANCE = 2.5
"""How many standard errors M's determinant must be above zero. Nearer, its inverse could be anything."""


@dataclass(frozen=True, slots=True)
class ErrorRates:
    confusion: Integers

    @property
    def sentences(self) -> int:
        return int(self.confusion.sum())

    @property
    def enough_coded(self) -> bool:
        return self.sentences >= FEWEST_SENTENCES and bool(self._of_tone.min() >= FEWEST_OF_A_TONE)

    @property
    def usable(self) -> bool:
        """Enough is coded, and it shows that the tool tells all three tones apart."""
        if not self.enough_coded:
            return False
        cofactors = np.cross(np.roll(self._rates, -1, axis=0), np.roll(self._rates, -2, axis=0))
        return bool(np.linalg.det(self._rates) > CLEAR_OF_CHANCE * np.sqrt(self._variances(cofactors).sum()))

    def correct(self, tallies: tuple[Integers, Integers, Integers], stories: Integers) -> Estimate | None:
        """From the tool's own (f, u, n) of each article. None with no articles, or if the rates are not usable."""
        if not self.usable or not len(stories):
            return None
        f, u, n = tallies
        shares = np.stack([u, n, f], axis=1) / (f + u + n)[:, None]
        weights = np.linalg.solve(self._rates, TONES).astype(np.float64)
        found = estimate(NEUTRAL + 50 * shares @ weights, stories)
        if not found:
            return None
        true_shares = np.linalg.solve(self._rates.T, shares.mean(axis=0))
        of_rates = student(self.sentences - len(TONES)) * 50 * np.sqrt(true_shares**2 @ self._variances(weights))
        margin = None if found.margin is None else float(np.hypot(found.margin, of_rates))
        return replace(found, mean=min(100.0, max(0.0, found.mean)), margin=margin, normal_margin=None)

    @property
    def _of_tone(self) -> Integers:
        return np.asarray(self.confusion.sum(axis=1))

    @property
    def _rates(self) -> Floats:
        return self.confusion / self._of_tone[:, None]

    def _variances(self, weights: Floats) -> Floats:
        """For each true tone, the variance of its row of M times the weights."""
        # Half a sentence in each cell: an error that the sample happens to lack is still possible.
        rates = (self.confusion + 0.5) / (self._of_tone[:, None] + 1.5)
        return np.asarray(((rates * weights**2).sum(axis=1) - (rates * weights).sum(axis=1) ** 2) / self._of_tone)


def error_rates(conn: Connection, tool: str) -> ErrorRates:
    """From the randomly drawn sentences alone."""
    return ErrorRates(confusion(*coded_pairs(conn, tool, Unit.SENTENCE)))


def error_corrected(conn: Connection, scope: Scope, companies: Sequence[int]) -> dict[int, Estimate]:
    """By company. Empty until the rates are usable, and for the company-focused ARI%, which nobody coded."""
    rates = error_rates(conn, scope.tool)
    if scope.focused or not rates.usable:
        return {}
    # The rates are those of the tool's own labels: a sentence that an analyst has mended would be mended twice.
    found = scope.counted(replace(scope, corrected=False).load(conn, companies))
    own = {company: found.of(company) for company in companies}
    figures = {company: rates.correct(scope.tallies(rows), rows.story) for company, rows in own.items()}
    return {company: figure for company, figure in figures.items() if figure}
