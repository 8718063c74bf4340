"""Words for matching and for the index: one spelling for each however it was encoded, with its place in the text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from scoring.language.text import ACCENTS, JOINERS_AND_DIRECTION_MARKS, WORD, ZERO_WIDTH, composed
from store.records import Span

LONGEST_INDEXED_WORD = 60

# İ is the one letter that grows in lower case.
_ODD = f"{ACCENTS}{ZERO_WIDTH}{JOINERS_AND_DIRECTION_MARKS}İ"
_ODD_CHARACTER = re.compile(f"[{_ODD}]")
_ODD_CLUSTER = re.compile(f"[^{_ODD}]?[{_ODD}]+")
_ODD_BYTE, _SPACE_BYTE = 0, 32


@dataclass(frozen=True, slots=True)
class Plain:
    """A text with its letters composed and its invisible characters gone."""

    text: str
    outline: bytes
    origins: Sequence[int]
    """Where each character, and the end, lay in the original."""

    def original(self, start: int, end: int) -> Span:
        return Span(self.origins[start], self.origins[end])


def plain(text: str) -> Plain:
    outlined = outline(text)
    if _ODD_BYTE not in outlined:
        return Plain(text, outlined, range(len(text) + 1))
    pieces: list[str] = []
    origins: list[int] = []
    done = 0
    for cluster in _ODD_CLUSTER.finditer(text):
        letters = _letters_of(cluster)
        pieces += text[done : cluster.start()], letters
        origins += [*range(done, cluster.start()), *[cluster.start()] * len(letters)]
        done = cluster.end()
    cleaned = "".join(pieces) + text[done:]
    return Plain(cleaned, outline(cleaned), [*origins, *range(done, len(text) + 1)])


def _letters_of(cluster: re.Match[str]) -> str:
    # Normalising takes quadratic time on a pile of accents, and no letter has more than a few.
    letters = composed(cluster[0][:4]) + "İ" * cluster[0][4:].count("İ")
    return _ODD_CHARACTER.sub("", letters.replace("İ", "I"))


def outline(text: str) -> bytes:
    """A byte per character: the same for a letter in either case, and a space for all that is not part of a word.

    Rare letters share bytes, so what is found in an outline must be checked in the text.
    """
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    return _outline_table().take(points, mode="clip").tobytes()


@cache
def _outline_table() -> NDArray[np.uint8]:
    table = np.full(0x10000, _SPACE_BYTE, dtype=np.uint8)
    for point in range(0x10000):
        if chr(point).isalnum():
            small = ord(chr(point).casefold()[0])
            table[point] = small if small < 128 else 128 + small % 128
    for odd in _ODD_CHARACTER.findall("".join(map(chr, range(0x10000)))):
        table[ord(odd)] = _ODD_BYTE
    return table


def words_of(text: str) -> list[str]:
    """The lower-cased words of a text, in order."""
    return WORD.findall(plain(text).text.lower())


def index_words(text: str) -> set[str]:
    """The words under which an article is indexed."""
    # Most pieces between spaces are whole words already, and splitting is far quicker than the pattern.
    pieces = set(plain(text).text.lower().split())
    words = set(filter(str.isalnum, pieces))
    words.update(WORD.findall(" ".join(pieces - words)))
    if max(map(len, words), default=0) > LONGEST_INDEXED_WORD:
        return {word for word in words if len(word) <= LONGEST_INDEXED_WORD}
    return words
