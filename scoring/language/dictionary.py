"""What simplemma's dictionary knows of a word. It loads on first use."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from scoring.language.data import language_data


@cache
def _lemmas(language: str) -> Mapping[str, str]:
    from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY

    return DEFAULT_DICTIONARY_FACTORY.get_dictionary(language)


@cache
def _forms_by_lemma(language: str) -> dict[str, list[str]]:
    forms = defaultdict(list)
    for form, lemma in _lemmas(language).items():
        if form.islower():
            forms[lemma].append(form)
    return dict(forms)


def common_lemma(word: str, language: str) -> str | None:
    """The dictionary form of an ordinary word, however it is capitalised."""
    lemmas = _lemmas(language)
    lemma = lemmas.get(word.lower()) or lemmas.get(word.capitalize())
    return lemma if lemma and lemma.islower() else None


def proper_lemma(word: str, language: str) -> str | None:
    """The dictionary form of a person's or a place's name."""
    lemma = _lemmas(language).get(word.capitalize())
    return lemma if lemma and not lemma.islower() else None


def listed_forms(lemma: str, language: str) -> list[str]:
    return _forms_by_lemma(language).get(lemma, [])


def is_finite_verb(word: str, language: str) -> bool:
    lemma, verbs = common_lemma(word, language) or "", language_data(language, "declension")["verbs"]
    is_reflexive = lemma.endswith(verbs["reflexive"]["lemma"]) and word.lower().endswith(verbs["reflexive"]["form"])
    return (is_reflexive or lemma.endswith(verbs["lemma"])) and not re.search(verbs["not_finite"], word.lower())
