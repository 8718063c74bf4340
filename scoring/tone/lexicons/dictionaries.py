"""Tone from word lists: by counting, or by the rules of SentiStrength or Pattern."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from scoring.tone.fingerprints import fingerprint
from scoring.tone.lexicons.word_list import WordList, WordMatch, dictionary_words
from scoring.tone.tool import Passage
from store.records import Prediction, Tone

NEGATION_REACH = 2
_CLAUSE_END = re.compile(r"[,;:.!?]\s")


@dataclass(frozen=True, slots=True)
class Modifiers:
    negations: Sequence[str]
    negating_prefixes: Sequence[str]
    boosters: Mapping[str, float]
    """What each multiplies the next word by."""


class DictionaryTool:
    """The tone is the sign of the score."""

    reads_target = False

    def __init__(self, name: str, score: Callable[[str], float], *inputs: object) -> None:
        self.name, self.version, self._score = name, fingerprint("dictionary 1", *inputs), score

    def predict(self, passages: Sequence[Passage]) -> list[Prediction]:
        # Rounded, or polarities that cancel out would leave a sign behind.
        scores = (round(self._score(passage.text), 9) for passage in passages)
        return [Prediction(Tone((score > 0) - (score < 0)), score) for score in scores]


def count(listed: WordList, text: str) -> float:
    """Positive words less negative ones."""
    return sum(hit.value for hit in listed.find(dictionary_words(text)))


def percentage(listed: WordList, text: str) -> float:
    """The same as a percentage of all words, as LIWC gives it."""
    return 100 * count(listed, text) / max(1, len(dictionary_words(text)))


def strongest(listed: WordList, modifiers: Modifiers, text: str) -> float:
    """The strongest positive word plus the strongest negative one.

    A booster adds or takes one step. Negation turns a positive word into half a negative, and cancels a negative one.
    """
    strengths = [0.0]
    for value, boost, negated in _modified(listed, modifiers, text):
        size = max(0.0, abs(value) + (boost > 1) - (boost < 1))
        strengths.append((-size / 2 if negated else size) if value > 0 else 0.0 if negated else -size)
    return max(strengths) + min(strengths)


def mean_polarity(listed: WordList, modifiers: Modifiers, text: str) -> float:
    """The mean over the words found. A booster multiplies, and negation multiplies by −0.5."""
    found = [value * boost * (-0.5 if negated else 1) for value, boost, negated in _modified(listed, modifiers, text)]
    return fmean(found) if found else 0.0


def _modified(listed: WordList, modifiers: Modifiers, text: str) -> Iterator[tuple[float, float, bool]]:
    for words in clauses(text):
        for hit, negated in with_negation(listed, modifiers, words):
            if not (words[hit.start] in modifiers.boosters and hit.end < len(words) and listed.at(words, hit.end)):
                yield hit.value, modifiers.boosters.get(words[hit.start - 1], 1.0) if hit.start else 1.0, negated


def clauses(text: str) -> Iterable[list[str]]:
    return map(dictionary_words, _CLAUSE_END.split(text))


def with_negation(listed: WordList, modifiers: Modifiers, words: Sequence[str]) -> Iterator[tuple[WordMatch, bool]]:
    """The entries in a clause, and whether each is negated: by a word just before it, or by a prefix (ne-augo)."""
    bare = list(words)
    for position, word in enumerate(words):
        if word not in modifiers.negations and not listed.at(words, position):
            prefix = max(filter(word.startswith, modifiers.negating_prefixes), key=len, default="")
            bare[position] = word.removeprefix(prefix)
    for hit in listed.find(bare):
        if words[hit.start] not in modifiers.negations or hit.end > hit.start + 1:
            before = words[max(0, hit.start - NEGATION_REACH) : hit.start]
            yield hit, bare[hit.start] != words[hit.start] or any(word in modifiers.negations for word in before)
