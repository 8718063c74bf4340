"""A language's word lists for names, declined and ready to look up."""

import re
from functools import cache

from scoring.language.data import language_data
from scoring.language.declension import decline
from scoring.language.dictionary import common_lemma, proper_lemma


class Vocabulary:
    """The language's names.toml says what each list is for."""

    def __init__(self, language: str) -> None:
        data = language_data(language, "names")
        self.language = language
        self.legal_forms = frozenset(data["legal_forms"].upper().split())
        self.countries = listed(data["countries"])
        self.domains = listed(data["domains"])
        self.conjunctions = listed(data["conjunctions"])
        self.prepositions = listed(data["prepositions"])
        self.governed = listed(data["governed"])
        self.possessives = listed(data["possessives"])
        self.descriptors = listed(data["descriptors"])
        self.name_marks = listed(data["name_marks"])
        self.abroad = listed(data["abroad"])
        self.bases = listed(data["bases"])
        self.name_tails = declined(data["name_tails"], language)
        self.generic_heads = declined(data["generic_heads"], language)
        self.places = declined(data["places"], language)
        self.given_names = declined(data["given_names"], language)
        self.other_names = declined(data["other_names"], language)
        self.organisations = in_own_number(data["organisations"], language)
        self.modifier = re.compile(data["modifier"])
        self.surname = re.compile(data["surname"])
        self.derived = re.compile(data["derived"])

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


vocabulary = cache(Vocabulary)
