"""Whether two articles are copies of one story: mostly the same wording, with the same names and numbers in it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby, pairwise
from typing import NamedTuple
from zlib import crc32

from rensa import RMinHash

from scoring.language.data import language_data
from scoring.language.dictionary import common_lemma, is_finite_verb
from scoring.language.text import WORD_WITH_UNDERSCORES, lower_words, words_only

SHARE_OF_SHORTER = 0.5
# In a text of fewer triples than this, a few changed words spoil many of them, and stock sentences can supply most.
SHORT_TEXT, SHARE_OF_SHORT_TEXTS = 100, 0.3
# A follow-up repeats the background but opens with its own news. So short of this share, the openings must agree.
SHARE_WHATEVER_THE_OPENING, SHARE_OF_OPENING = 0.75, 0.25
# A digest of the day holds many flashes, and must not join them into one story.
SHARE_OF_LONGER = 0.15
FEWEST_WORDS = 6
# One figure in this many may have been corrected.
NUMBERS_PER_CORRECTION = 8
# A copy is usually trimmed from the end, so its opening has bands of its own.
_BANDS, _OPENING_BANDS, _OPENING_WORDS = 12, 6, 70
_SEED = 1
_QUOTED = r'[„“"«](\w[^\s„“”"«»,!?]{0,30}(?: [^\s„“”"«»,!?]{1,30}){0,3})[“”"»]'


class Fact(NamedTuple):
    """A name or a number, where it stands."""

    value: str
    start: int
    end: int
    certain: bool
    """False for a word whose capital may only open a sentence."""

    @property
    def is_number(self) -> bool:
        return self.value.replace(".", "", 1).isdecimal()


@dataclass(frozen=True)
class Wording:
    title: str
    text: str
    language: str

    @cached_property
    def words(self) -> list[str]:
        return lower_words(self.text)

    @cached_property
    def title_words(self) -> list[str]:
        return lower_words(self.title)

    @cached_property
    def triples(self) -> list[str]:
        return list(map(" ".join, zip(self.words, self.words[1:], self.words[2:], strict=False)))

    @cached_property
    def triple_set(self) -> set[str]:
        return set(self.triples)

    def bands(self) -> set[int]:
        """32-bit numbers of which two copies almost surely share one, and two other texts seldom do."""
        if len(self.words) < FEWEST_WORDS:
            return set()
        whole, opening = RMinHash.digests_from_token_sets(
            [self.triples, self.triples[:_OPENING_WORDS]], 2 * (_BANDS + _OPENING_BANDS), _SEED
        )
        pairs = whole[: 2 * _BANDS] + opening[2 * _BANDS :]
        parts = [f"{first} {second}" for first, second in zip(pairs[::2], pairs[1::2], strict=True)]
        # Notices from one template share nearly all bands. Their names and numbers lead a copy to its own original.
        marks = _patterns(self.language).marks.findall(self.text)
        marked = [" ".join(marks[:count]) for count in (4, 8, None) if len(marks) >= (count or 1)]
        return {crc32(part.encode()) & ~1 for part in parts} | {crc32(part.encode()) | 1 for part in marked}

    @cached_property
    def document(self) -> str:
        return f"{self.text}\n{self.title}"

    @cached_property
    def facts(self) -> list[Fact]:
        patterns = _patterns(self.language)
        titled = {patterns.ending.sub("", word) for word in WORD_WITH_UNDERSCORES.findall(self.title)}
        # A stub may be cut in the middle of a name.
        cut = len(self.text.rstrip(" .…")) if self.text.endswith(("...", "…")) else len(self.text)
        facts = []
        for match in patterns.facts.finditer(self.text):
            quoted, number, word = match.groups()
            if quoted or match.end() < cut:
                value = number.replace(",", ".") if number else words_only(quoted or word)
                before = self.text[max(0, match.start() - 4) : match.start()]
                opens_sentence = word and word.istitle() and not patterns.mid_sentence.search(before)
                certain = not opens_sentence or patterns.ending.sub("", word) in titled
                facts.append(Fact(value, *match.span(), certain))
        return [fact for fact in (*facts, *self._names_from_title()) if not patterns.no_name.fullmatch(fact.value)]

    def _names_from_title(self) -> Iterator[Fact]:
        """A title is each portal's own, so it only helps where the text leaves a name unmarked or out."""
        patterns, offset = _patterns(self.language), len(self.text) + 1
        for name in patterns.two_word_name.findall(self.title):
            start, (first, second) = self.text.find(name), name.split()
            if start >= 0 and (first.endswith(patterns.genitives) or not is_finite_verb(second, self.language)):
                yield Fact(words_only(name), start, start + len(name), True)
        for match in re.finditer(_QUOTED, self.title):
            stems = [patterns.ending.sub("", word) for word in lower_words(match[1])]
            if not any(word.startswith(stems[0]) for word in self.words):
                yield Fact(" ".join(stems), offset + match.start(), offset + match.end(), True)

    @cached_property
    def vocabulary(self) -> set[str]:
        words = [*self.words, *self.title_words]
        return {*words, *map(" ".join, pairwise(words))}

    @cached_property
    def values(self) -> set[str]:
        return {fact.value for fact in self.facts}

    def has(self, fact: Fact) -> bool:
        if fact.value in self.values or fact.is_number:
            return fact.value in self.values
        pairs = [" ".join(pair) for pair in pairwise(fact.value.split())]
        return self.vocabulary.issuperset(pairs or [fact.value])

    def places(self, fact: Fact) -> set[tuple[str, ...]]:
        """The words before it, after it and around it."""
        before = ["", "", *lower_words(self.document[max(0, fact.start - 60) : fact.start])][-2:]
        after = [*lower_words(self.document[fact.end : fact.end + 60]), "", ""][:2]
        places = {("before", *before), ("after", *after), ("around", before[1], after[0])}
        return {place for place in places if any(place[1:]) or place[0] == "before"}


def is_band_of_facts(band: int) -> bool:
    return bool(band & 1)


def are_copies(one: Wording, other: Wording) -> bool:
    if min(len(one.words), len(other.words)) < FEWEST_WORDS:
        return False
    shorter, longer = (text.triple_set for text in sorted((one, other), key=lambda text: len(text.triple_set)))
    shared = len(shorter & longer)
    enough = max(SHARE_OF_SHORTER * len(shorter), SHARE_OF_LONGER * len(longer))
    if shared < (min(enough, SHARE_OF_SHORT_TEXTS * len(longer)) if len(longer) < SHORT_TEXT else enough):
        return False
    if shared < SHORT_TEXT and _news_differ(one, other):
        return False
    if shared < SHARE_WHATEVER_THE_OPENING * len(shorter) and not (_opens_in(one, other) or _opens_in(other, one)):
        return False
    return not (_subjects_differ(one, other) or _facts_differ(one, other))


def _opens_in(one: Wording, other: Wording) -> bool:
    opening = one.triples[: min(_OPENING_WORDS, len(one.triples) // 3)]
    return sum(triple in other.triple_set for triple in opening) >= SHARE_OF_OPENING * len(opening)


class _OwnWords(NamedTuple):
    """Words that the other text lacks in any form."""

    after: tuple[str, ...]
    size: int
    is_news: bool
    """It opens the text or gives it its title."""


def _news_differ(one: Wording, other: Wording) -> bool:
    """Short articles on one company can be mostly its stock sentences, around a few words of news."""
    mine, theirs = list(_own_words(one, other)), list(_own_words(other, one))
    if any(part.is_news for part in mine) and any(part.is_news for part in theirs):
        return True
    replaced = {part.after for part in mine} & {part.after for part in theirs}
    return any(part.is_news and part.size >= 3 and part.after in replaced for part in mine + theirs)


def _own_words(one: Wording, other: Wording) -> Iterator[_OwnWords]:
    starts = (start for start, triple in enumerate(one.triples) if triple in other.triple_set)
    copied = {start + step for start in starts for step in range(3)}
    said, titled = _stems([*other.words, *other.title_words]), _stems(one.title_words)
    names = _stems(word for fact in one.facts if other.has(fact) for word in fact.value.split())
    for is_copied, run in groupby(range(len(one.words)), copied.__contains__):
        places = list(run)
        stems = set() if is_copied else _stems(one.words[place] for place in places) - names
        new, start = stems - said, places[0]
        if len(new) >= max(2, 0.7 * len(stems)):
            in_title = len(new & titled)
            is_news = in_title >= 2 or (in_title > 0 and len(new) >= 3) or (start < 15 and len(new) >= 4)
            yield _OwnWords(tuple(one.words[max(0, start - 2) : start]), len(new), is_news)


def _stems(words: Iterable[str]) -> set[str]:
    return {word[:4] for word in words if len(word) > 3 and word.isalpha()}


def _subjects_differ(one: Wording, other: Wording) -> bool:
    """The first name says whose news it is, even where each text mentions the other's company further on."""
    mine, theirs = (
        next((fact for fact in text.facts if fact.certain and not fact.is_number), None) for text in (one, other)
    )
    if mine is None or theirs is None or mine.value == theirs.value:
        return False
    both_quoted = not (one.document[mine.start].isalnum() or other.document[theirs.start].isalnum())
    if mine.value.startswith(theirs.value) or theirs.value.startswith(mine.value):
        return both_quoted and one.places(mine) == other.places(theirs) and not (one.has(theirs) and other.has(mine))
    return one.places(mine) == other.places(theirs) or (both_quoted and not one.has(theirs) and not other.has(mine))


def _facts_differ(one: Wording, other: Wording) -> bool:
    """Editors add and drop names and numbers. Putting another in the same place makes it other news."""
    only_mine = [fact for fact in one.facts if not other.has(fact)]
    only_theirs = [fact for fact in other.facts if not one.has(fact)] if only_mine else []
    theirs_at = {(fact.is_number, place): fact for fact in only_theirs for place in other.places(fact)}
    mine_at = {(fact.is_number, place): fact for fact in only_mine if theirs_at for place in one.places(fact)}
    changed = set()
    for place in mine_at.keys() & theirs_at.keys():
        mine, theirs = mine_at[place], theirs_at[place]
        if mine.is_number and not _rounds_to(mine.value, theirs.value):
            changed.add((mine.value, theirs.value))
        elif not mine.is_number and _are_names(mine, theirs, one.language):
            return True
    same = {fact.value for fact in one.facts if fact.is_number} & other.values
    return len(changed) > len(same) // NUMBERS_PER_CORRECTION


def _are_names(one: Fact, other: Fact, language: str) -> bool:
    if one.certain and other.certain:
        return True
    return not any(common_lemma(fact.value, language) for fact in (one, other) if not fact.certain)


def _rounds_to(one: str, other: str) -> bool:
    rough, exact = sorted((one, other), key=lambda number: len(number.partition(".")[2]))
    return round(float(exact), len(rough.partition(".")[2])) == float(rough)


class _Patterns:
    def __init__(self, language: str) -> None:
        data = language_data(language, "copies")
        capital = f"[{data['capitals']}]"
        self.facts = re.compile(rf"{_QUOTED}|\b(\d{{1,15}}(?:[.,]\d{{1,9}})?)\b|\b({capital}\w*)")
        self.marks = re.compile(rf"[{data['capitals']}0-9](?<![.!?][ \n].)\w*")
        self.mid_sentence = re.compile(rf"[\w,] $|\b{capital}\. ?$|\($")
        self.two_word_name = re.compile(rf"\b{capital}\w{{3,}} \w{{3,}}")
        self.genitives = tuple(data["genitive_endings"])
        self.ending = re.compile(data["ending"])
        self.no_name = re.compile(f"{data['outlets']}|{data['legal_forms']}")


_patterns = cache(_Patterns)
