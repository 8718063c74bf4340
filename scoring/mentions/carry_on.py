"""Words that go on about the company of the sentence before: "bendrovė", "įmonės", "ji"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from scoring.dictionary import common_lemma, proper_lemma
from scoring.languages import language_data
from scoring.mentions.declension import looks_genitive
from scoring.mentions.vocabulary import declined, in_own_number, listed, vocabulary
from scoring.mentions.words import WORD
from store.records import Span

_QUOTED_NAME = re.compile(r"""(?:[„"“«]|,,)[^\W_][^„“”"«»,.!?]{0,50}(?:\.\w{2,3})?[“”"»]""")


@dataclass(frozen=True, slots=True)
class _Words:
    kinds: tuple[frozenset[str], ...]
    pronouns: frozenset[str]
    feminine: re.Pattern[str]
    others: frozenset[str]
    pointers: frozenset[str]
    speech: frozenset[str]


@cache
def _words(language: str) -> _Words:
    data = language_data(language, "names")["carry_on"]
    return _Words(
        kinds=tuple(in_own_number(kind, language) for kind in data["kinds"].split()),
        pronouns=listed(data["pronouns"]),
        feminine=re.compile(data["feminine"]),
        others=declined(data["others"], language),
        pointers=listed(data["pointers"]),
        speech=listed(data["speech"]),
    )


def nouns_for(sentence: str, language: str) -> frozenset[str]:
    """The nouns that can stand for the company that this sentence names."""
    present = set(WORD.findall(sentence.lower()))
    kinds = (kind for kind in _words(language).kinds if not kind.isdisjoint(present))
    return vocabulary(language).company_nouns.union(*kinds)


def names_another(sentence: str, own: Sequence[Span], language: str) -> bool:
    """Whether a company, tracked or not, is named outside the `own` spans."""
    for quoted in _QUOTED_NAME.finditer(sentence):
        if not quoted[0].islower() and not any(quoted.start() <= span.start < quoted.end() for span in own):
            return True
    names = vocabulary(language)
    for word, following in _pairs(sentence):
        introduces = word[0].upper() in names.legal_forms and not word[0].islower()
        if not (introduces or word[0].lower() in names.company_nouns) or not following[0][0].isupper():
            continue
        is_adjacent = not sentence[word.end() : following.start()].strip(' „"“«\xa0')
        is_own = any(word.start() <= span.end + 3 and span.start <= following.start() for span in own)
        if is_adjacent and not is_own and (introduces or _is_unknown(following[0], language)):
            return following[0].upper() not in names.legal_forms or introduces
    return False


def _pairs(sentence: str) -> list[tuple[re.Match[str], re.Match[str]]]:
    words = list(WORD.finditer(sentence))
    return list(zip(words, words[1:], strict=False))


def _is_unknown(word: str, language: str) -> bool:
    return not word.isupper() and not proper_lemma(word, language) and not common_lemma(word, language)


def carrying_noun(sentence: str, nouns: frozenset[str], language: str) -> Span | None:
    """The first of the `nouns`, unless the word before it picks out some other company."""
    if nouns.isdisjoint(WORD.findall(sentence.lower())):
        return None
    words, previous = _words(language), ""
    for word in WORD.finditer(sentence):
        if word[0].lower() in nouns:
            is_foreign = looks_genitive(previous, language) and proper_lemma(previous, language)
            is_other = previous not in words.pointers and (previous in words.others or is_foreign)
            return None if is_other else Span(*word.span())
        previous = word[0].lower() if sentence[word.end() : word.end() + 1].isspace() else ""
    return None


def carrying_pronoun(sentence: str, before: str, name: Span, language: str) -> Span | None:
    """A pronoun that opens a sentence, when the one `before` has the company as its subject and names nobody else."""
    words, first = _words(language), WORD.match(sentence)
    if not first or first[0].lower() not in words.pronouns:
        return None
    lead_in = [word.lower() for word in WORD.findall(before[: name.start])]
    names = vocabulary(language)
    is_subject = all(word in names.company_nouns or word.upper() in names.legal_forms for word in lead_in)
    if not is_subject or not words.feminine.search(before[name.start : name.end].lower()):
        return None
    if not before[name.end :].islower() or not words.speech.isdisjoint(WORD.findall(sentence.lower())):
        return None
    return Span(*first.span())
