"""An outside tool's labels or scores, looked up by sentence in a table."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from scoring.language.tables import Row, read_table
from scoring.language.text import normalised
from scoring.tone.fingerprints import fingerprint
from scoring.tone.parsing import read_score
from scoring.tone.scales import Scale, are_labels
from scoring.tone.tool import Passage
from store.errors import UserError
from store.records import Prediction, Tone


class ScoreTableTool:
    """Scores that are not labels are z-scored over the table."""

    reads_target = False

    def __init__(self, name: str, file: Path, column: str, language: str) -> None:
        found: dict[str, float] = {}

        def take(row: Row) -> None:
            score = read_score(row.text(column), language)
            if score is not None and found.setdefault(normalised(row.text("text")), score) != score:
                raise UserError("an earlier row gives the same text another score.")

        list(read_table(file, ["text", column], language=language).parse(take))
        scores = np.array(list(found.values()), dtype=float)
        tones = scores if are_labels(scores) else Scale.of(scores).tones(scores)
        self.name, self.version, self._file = name, fingerprint("table 1", found), file
        self._predictions = {
            text: Prediction(Tone(int(tone)), float(found[text])) for text, tone in zip(found, tones, strict=True)
        }

    def predict(self, passages: Sequence[Passage]) -> list[Prediction]:
        for passage in passages:
            if normalised(passage.text) not in self._predictions:
                raise UserError("{file} has no score for {text!r}.", file=self._file.name, text=passage.text[:80])
        return [self._predictions[normalised(passage.text)] for passage in passages]
