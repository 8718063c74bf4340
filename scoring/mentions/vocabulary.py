"""A language's word lists for names, declined and ready to look up."""

import re
from dataclasses import dataclass
from functools import cache

from scoring.languages import language_data
from scoring.mentions.declension import decline


@dataclass(frozen=True, slots=True)
class Vocabulary:
    language: str
    legal_forms: frozenset[str]
    countries: frozenset[str]
    domains: frozenset[str]
    conjunctions: frozenset[str]
    prepositions: frozenset[str]
    governed: frozenset[str]
    possessives: frozenset[str]
    name_tails: frozenset[str]
    generic_heads: frozenset[str]
    given_names: frozenset[str]
    surname: re.Pattern[str]
    company_nouns: frozenset[str]
    """The singular of "bendrovė" and the like."""


def listed(words: str) -> frozenset[str]:
    return frozenset(words.lower().split())


def declined(words: str, language: str) -> frozenset[str]:
    return frozenset(form for word in listed(words) for form in decline(word, language, before_noun=True).every)


def in_own_number(words: str, language: str) -> frozenset[str]:
    return frozenset(form for word in listed(words) for form in decline(word, language).same_number)


@cache
def vocabulary(language: str) -> Vocabulary:
    data = language_data(language, "names")
    fixed = ("countries", "domains", "conjunctions", "prepositions", "governed", "possessives")
    return Vocabulary(
        language=language,
        legal_forms=frozenset(data["legal_forms"].upper().split()),
        name_tails=declined(data["name_tails"], language),
        generic_heads=declined(data["generic_heads"], language),
        given_names=in_own_number(data["given_names"], language),
        surname=re.compile(data["surname"]),
        company_nouns=in_own_number(data["carry_on"]["nouns"], language),
        **{name: listed(data[name]) for name in fixed},
    )
