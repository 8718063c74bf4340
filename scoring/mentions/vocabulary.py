"""A language's word lists for names, declined and ready to look up."""

import re
from dataclasses import dataclass
from functools import cache

from scoring.language.data import language_data
from scoring.language.declension import decline
from scoring.language.dictionary import common_lemma, proper_lemma


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """The language's names.toml says what each list is for."""

    language: str
    legal_forms: frozenset[str]
    countries: frozenset[str]
    domains: frozenset[str]
    conjunctions: frozenset[str]
    prepositions: frozenset[str]
    governed: frozenset[str]
    possessives: frozenset[str]
    descriptors: frozenset[str]
    name_marks: frozenset[str]
    abroad: frozenset[str]
    bases: frozenset[str]
    name_tails: frozenset[str]
    generic_heads: frozenset[str]
    organisations: frozenset[str]
    places: frozenset[str]
    given_names: frozenset[str]
    other_names: frozenset[str]
    modifier: re.Pattern[str]
    surname: re.Pattern[str]
    derived: re.Pattern[str]

    def is_ordinary(self, word: str) -> bool:
        return common_lemma(word, self.language) is not None or self._is_derived(word.lower())

    def _is_derived(self, word: str) -> bool:
        if not (parts := self.derived.match(word)):
            return False
        return bool(parts["loan"]) or any(common_lemma(parts["stem"] + base, self.language) for base in self.bases)

    def is_proper(self, word: str) -> bool:
        """A person's or a place's name, whose capital shows nothing."""
        is_listed = word.lower() in self.given_names or word.lower() in self.other_names
        return is_listed or proper_lemma(word, self.language) is not None

    def is_known(self, word: str) -> bool:
        return self.is_ordinary(word) or self.is_proper(word)


def listed(words: str) -> frozenset[str]:
    return frozenset(words.lower().split())


def declined(words: str, language: str, before_noun: bool = False) -> frozenset[str]:
    return frozenset(form for word in listed(words) for form in decline(word, language, before_noun).every)


def in_own_number(words: str, language: str) -> frozenset[str]:
    return frozenset(form for word in listed(words) for form in decline(word, language).same_number)


@cache
def vocabulary(language: str) -> Vocabulary:
    data = language_data(language, "names")
    fixed: tuple[str, ...] = ("countries", "domains", "conjunctions", "prepositions", "governed", "possessives")
    fixed += ("descriptors", "name_marks", "abroad", "bases")
    declining = ("name_tails", "generic_heads", "places", "given_names", "other_names")
    return Vocabulary(
        language=language,
        legal_forms=frozenset(data["legal_forms"].upper().split()),
        organisations=in_own_number(data["organisations"], language),
        modifier=re.compile(data["modifier"]),
        surname=re.compile(data["surname"]),
        derived=re.compile(data["derived"]),
        **{name: listed(data[name]) for name in fixed},
        **{name: declined(data[name], language) for name in declining},
    )
