"""The forms that a word can take."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from scoring.language.data import language_data
from scoring.language.dictionary import common_lemma, listed_forms, proper_lemma
from scoring.language.words import words_of


@dataclass(frozen=True, slots=True)
class Forms:
    every: frozenset[str]
    same_number: frozenset[str]
    """Those in the number of the word as given: "bankas" and "banko", but not "bankai"."""


@dataclass(frozen=True, slots=True)
class _Paradigm:
    nominative: str
    same_number: tuple[str, ...]
    other_number: tuple[str, ...]


@cache
def _paradigms(language: str, kind: str) -> list[_Paradigm]:
    paradigms: list[_Paradigm] = []
    for row in language_data(language, "declension")[kind]:
        singular, plural = tuple(row["singular"].split()), tuple(row["plural"].split())
        paradigms += _Paradigm(singular[0], singular, plural), _Paradigm(plural[0], plural, singular)
    return paradigms


@cache
def _pattern(language: str, name: str) -> re.Pattern[str]:
    return re.compile(language_data(language, "declension")[name])


@cache
def endings(language: str) -> frozenset[str]:
    return frozenset(ending for paradigm in _paradigms(language, "nouns") for ending in paradigm.same_number)


def looks_genitive(word: str, language: str) -> bool:
    return _pattern(language, "genitive").search(word) is not None


def is_native(word: str, language: str) -> bool:
    """Whether it ends as the language's own nominatives do."""
    return any(_fitting(word, "nouns", language))


def looks_native(word: str, language: str) -> bool:
    """Whether its letters too are the language's own."""
    return is_native(word, language) and set(word).isdisjoint(language_data(language, "declension")["foreign_letters"])


@lru_cache(maxsize=8192)
def decline(word: str, language: str, before_noun: bool = False) -> Forms:
    """The forms of a lower-case word, taken to be a nominative or a foreign name."""
    every, same = {word}, {word}
    for stem, paradigm in _stems_and_paradigms(word, language, before_noun):
        same.update(_join(stem, ending, language) for ending in paradigm.same_number)
        every.update(_join(stem, ending, language) for ending in paradigm.other_number)
    return Forms(frozenset(every | same), frozenset(same))


def word_forms(word: str, language: str = "lt") -> set[str]:
    """Every form of a word that is given in any of its forms, in lower case."""
    forms: set[str] = set()
    for part in words_of(word):
        lemma = common_lemma(part, language) or proper_lemma(part, language)
        forms |= decline(part, language).every
        if lemma:
            forms |= decline(lemma.lower(), language).every | set(listed_forms(lemma, language))
    return forms


def _stems_and_paradigms(word: str, language: str, before_noun: bool) -> Iterator[tuple[str, _Paradigm]]:
    data = language_data(language, "declension")
    if len(word) < 3 or not word[-1].isalpha():
        return
    yield from _fitting(word, "nouns", language)
    is_known = common_lemma(word, language) or proper_lemma(word, language)
    if before_noun:
        yield from _fitting(word, "adjectives", language)
    if is_known and is_native(word, language):
        return
    for ending, respelled in data["respelled"].items():
        if word.endswith(ending):
            yield from _fitting(word.removesuffix(ending) + respelled, "nouns", language)
    stem = word.removesuffix(data["silent"])
    if stem[-1] not in data["vowels"]:
        first_of_each = {paradigm.nominative: paradigm for paradigm in reversed(_paradigms(language, "nouns"))}
        yield from ((stem, first_of_each[nominative]) for nominative in data["foreign"])


def _fitting(word: str, kind: str, language: str) -> Iterator[tuple[str, _Paradigm]]:
    fits = [
        paradigm
        for paradigm in _paradigms(language, kind)
        if word.endswith(paradigm.nominative) and len(word) > len(paradigm.nominative) + 1
    ]
    longest = max((len(paradigm.nominative) for paradigm in fits), default=0)
    for paradigm in fits:
        # A noun can look like a definite adjective ("Oasis"), so those endings rule out no others.
        if len(paradigm.nominative) == longest or longest > 3:
            yield _hardened(word.removesuffix(paradigm.nominative), paradigm.nominative, language), paradigm


def _hardened(stem: str, ending: str, language: str) -> str:
    if _pattern(language, "softening").match(ending):
        for hard, soft in language_data(language, "declension")["softened"].items():
            if stem.endswith(soft):
                return stem.removesuffix(soft) + str(hard)
    return stem


def _join(stem: str, ending: str, language: str) -> str:
    data = language_data(language, "declension")
    if not _pattern(language, "softening").match(ending):
        return stem + ending
    if stem[-1] in data["already_soft"]:
        return stem + ending[1:]
    return f"{stem[:-1]}{data['softened'].get(stem[-1], stem[-1])}{ending}"
