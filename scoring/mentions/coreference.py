"""Words that go on about the company of the sentence before: "bendrovė", "įmonės", "ji"."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from scoring.language.data import language_data
from scoring.language.declension import endings, looks_genitive
from scoring.language.dictionary import is_finite_verb, proper_lemma
from scoring.language.text import WORD
from scoring.mentions.vocabulary import declined, in_own_number, listed, vocabulary
from store.records import Span

# A longer "sentence" is a list or a table, with no one subject.
LONGEST_SENTENCE = 1000

_QUOTED_NAME = re.compile(r"""(?:[„"“«]|,,)[^\W_][^„“”"«»,.!?]{0,50}(?:\.\w{2,3})?[“”"»]""")


class _ReferringWords:
    def __init__(self, language: str) -> None:
        data = language_data(language, "names")["coreference"]
        self.nouns = in_own_number(data["nouns"], language)
        self.acronyms = listed(data["acronyms"])
        self.kinds = [in_own_number(kind, language) for kind in data["kinds"].split()]
        self.pronouns = listed(data["pronouns"])
        self.feminine = re.compile(data["feminine"])
        self.others = declined(data["others"], language, before_noun=True)
        self.pointers = listed(data["pointers"])
        self.speech = listed(data["speech"])


_words = cache(_ReferringWords)


def coreferences(about: str, own: Sequence[Span], following: Iterable[str], language: str) -> Iterator[Span]:
    """A word in each of the following sentences, for as long as they go on about the company named at `own`."""
    if len(about) > LONGEST_SENTENCE:
        return
    nouns = nouns_for(about, language)
    for index, sentence in enumerate(following):
        if len(sentence) > LONGEST_SENTENCE:
            return
        word = referring_noun(sentence, nouns, language)
        if index == 0:
            word = word or _referring_pronoun(sentence, about, own[0], language)
        if not word or _names_another(sentence, (), language) or (index == 0 and _names_another(about, own, language)):
            return
        yield word


def nouns_for(sentence: str, language: str) -> frozenset[str]:
    """The nouns that can stand for the company that this sentence names."""
    present = set(WORD.findall(sentence.lower()))
    kinds = (kind for kind in _words(language).kinds if not kind.isdisjoint(present))
    return _words(language).nouns.union(*kinds)


def _names_another(sentence: str, own: Sequence[Span], language: str) -> bool:
    """Whether a company, tracked or not, may be named outside the `own` spans."""
    for start, end in own:
        sentence = f"{sentence[:start]}{'_' * (end - start)}{sentence[end:]}"
    if any("_" not in quoted[0] and not quoted[0].islower() for quoted in _QUOTED_NAME.finditer(sentence)):
        return True
    return any(_may_be_company(run, language) for run in _capitalised_runs(sentence))


def _capitalised_runs(sentence: str) -> list[list[str]]:
    runs: list[list[str]] = []
    end = -3
    for word in WORD.finditer(sentence):
        if word[0] != word[0].lower():
            if sentence[max(end, 0) : word.start()].strip(". \xa0-") or not runs:
                runs.append([])
            runs[-1].append(word[0])
            end = word.end()
    return runs


def _may_be_company(run: list[str], language: str) -> bool:
    """A person has an initial, or two names with the language's endings; a place is in the dictionary."""
    names, acronyms = vocabulary(language), _words(language).acronyms
    if any(word.upper() in names.legal_forms for word in run[:-1]):
        return True
    unknown = [
        word
        for word in run
        if not (names.is_known(word) or word.lower() in acronyms or word.upper() in names.legal_forms or len(word) == 1)
    ]
    if not unknown or any(len(word) == 1 for word in run[:-1]):
        return False
    names_in_run = [word for word in run if word in unknown or names.is_proper(word)]
    return len(names_in_run) == 1 or not all(word.endswith(tuple(endings(language))) for word in unknown)


def referring_noun(sentence: str, nouns: frozenset[str], language: str) -> Span | None:
    """The first of the `nouns`, unless the word before it picks out some other company."""
    if nouns.isdisjoint(WORD.findall(sentence.lower())):
        return None
    words, previous = _words(language), ""
    for word in WORD.finditer(sentence):
        if word[0].lower() in nouns:
            is_foreign = looks_genitive(previous, language) and proper_lemma(previous, language)
            is_other = previous not in words.pointers and (previous in words.others or is_foreign)
            # "Įmonės vadovas" is one company's head, but in "įmonės auga" several grow.
            following = WORD.match(sentence, word.end() + 1)
            is_plural = looks_genitive(word[0], language) and following and is_finite_verb(following[0], language)
            return None if is_other or is_plural else Span(*word.span())
        previous = word[0].lower() if sentence[word.end() : word.end() + 1].isspace() else ""
    return None


def _referring_pronoun(sentence: str, before: str, name: Span, language: str) -> Span | None:
    """A pronoun that opens a sentence, when the one `before` has the company as its subject and names nobody else."""
    words, first = _words(language), WORD.match(sentence)
    if not first or first[0].lower() not in words.pronouns:
        return None
    lead_in = [word.lower() for word in WORD.findall(before[: name.start])]
    names = vocabulary(language)
    is_subject = all(word in words.nouns or word.upper() in names.legal_forms for word in lead_in)
    if not is_subject or not words.feminine.search(before[name.start : name.end].lower()):
        return None
    if not before[name.end :].islower() or not words.speech.isdisjoint(WORD.findall(sentence.lower())):
        return None
    return Span(*first.span())
