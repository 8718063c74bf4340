"""Which of an article's corrections are in force, and what they make of a tool's tones."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from scoring.language.text import normalised
from store.review.corrections import Correction, CorrectionKind
from store.scoring.counts import Flag


@dataclass(frozen=True, slots=True)
class ActiveCorrections:
    """The corrections in force on one article."""

    corrections: Sequence[Correction]
    tones: Mapping[tuple[int, int | None], Correction]
    """By sentence and company."""
    of_sentences: Mapping[int, Sequence[Correction]]
    """By sentence, the corrections of it as a whole, overruled ones included."""
    tool: str

    def flags(self, company: int) -> int:
        kinds = {each.kind for each in self.corrections if each.company in (None, company)}
        return (CorrectionKind.EXCLUSION in kinds) * Flag.EXCLUDED | (
            CorrectionKind.NOT_THIS_COMPANY in kinds
        ) * Flag.NOT_THIS_COMPANY

    def whole(self, position: int, by_tool: int) -> int:
        correction = self.tones.get((position, None))
        return by_tool if correction is None or correction.tone is None else correction.tone

    def toward(self, position: int, company: int, by_tool: int, whole_by_tool: int) -> int:
        correction = self.tones.get((position, company))
        if correction and correction.tone is not None:
            return correction.tone
        return (
            self.whole(position, by_tool)
            if self.applies_to_company(position, company, by_tool, whole_by_tool)
            else by_tool
        )

    def applies_to_company(self, position: int, company: int, by_tool: int, whole_by_tool: int) -> bool:
        """Where the tool gives one answer to both questions, or once did, a correction of the sentence mends both."""
        return by_tool == whole_by_tool or any(
            (self.tool, company) in each.targets for each in self.of_sentences.get(position, ())
        )


def active_corrections(history: Iterable[Correction], sentences: Sequence[str], tool: str) -> ActiveCorrections:
    """Of two corrections of one sentence, the later holds."""
    in_force = [each for each in history if not each.undone]
    positions, of_sentences = defaultdict(list), defaultdict(list)
    for position, sentence in enumerate(sentences):
        positions[normalised(sentence)].append(position)
    changed = {}
    for each in in_force:
        for position in () if each.sentence is None else positions[normalised(each.sentence)]:
            changed[position, each.company] = each
            if each.company is None:
                of_sentences[position].append(each)
    return ActiveCorrections(in_force, changed, of_sentences, tool)
