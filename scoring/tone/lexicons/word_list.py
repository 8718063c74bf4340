"""Finding a dictionary's entries in a sentence. An entry is a word or a phrase, and `*` stands for any letters."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from operator import itemgetter
from statistics import fmean
from typing import NamedTuple

from more_itertools import map_reduce

from scoring.language.text import WORD_WITH_UNDERSCORES, composed

Entry = tuple[str, float]

_WORD_WITH_WILDCARDS = re.compile(r"[\w*]+")


class WordMatch(NamedTuple):
    start: int
    end: int
    """Positions of words, as in `words[start:end]`."""
    value: float


def dictionary_words(text: str, pattern: re.Pattern[str] = WORD_WITH_UNDERSCORES) -> list[str]:
    """Of the invisible characters only soft hyphens go: dropping more would change labels under the same version."""
    return pattern.findall(composed(text.replace("\xad", "")).lower())


class WordList:
    """The most specific entry wins, so one worth 0 is an exception to a wildcard. A repeated one has its mean."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        phrases = ((tuple(dictionary_words(entry, _WORD_WITH_WILDCARDS)), value) for entry, value in entries)
        means = map_reduce(phrases, itemgetter(0), itemgetter(1), fmean)
        self.values = {
            words: means[words] for words in sorted(means) if words and all(word.strip("*") for word in words)
        }
        self._by_start = map_reduce(self.values, lambda words: "".join(words[0].partition("*")[:2]))
        self._stem_lengths = sorted({len(start) - 1 for start in self._by_start if start.endswith("*")})

    def find(self, words: Sequence[str]) -> Iterator[WordMatch]:
        position = 0
        while position < len(words):
            hit = self.at(words, position)
            if hit and hit.value:
                yield hit
            position = hit.end if hit else position + 1

    def at(self, words: Sequence[str], position: int) -> WordMatch | None:
        word = words[position]
        starts = [word, *(f"{word[:length]}*" for length in self._stem_lengths if length <= len(word))]
        fitting = (
            entry
            for start in starts
            for entry in self._by_start.get(start, ())
            if position + len(entry) <= len(words)
            and all(map(fnmatchcase, words[position : position + len(entry)], entry))
        )
        best = max(fitting, key=_specificity, default=None)
        return WordMatch(position, position + len(best), self.values[best]) if best else None


def _specificity(entry: tuple[str, ...]) -> tuple[int, int, int]:
    written = "".join(entry)
    return len(entry), len(written) - written.count("*"), -written.count("*")
