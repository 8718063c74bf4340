"""Finds the tracked companies in an article."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import takewhile

from ahocorasick_rs import BytesAhoCorasick

from scoring.language.declension import endings, word_forms
from scoring.language.words import Plain, outline, plain, words_of
from scoring.mentions.context import NameContext
from scoring.mentions.coreference import coreferences, nouns_for, referring_noun
from scoring.mentions.disambiguation import Certainty, certainty_of
from scoring.mentions.names import LONGEST_GAP, Spelling, company_spellings
from scoring.mentions.vocabulary import vocabulary
from store.records import Company, Mention, Reference, Span

_ATTACHED_ENDING = re.compile(r"['’‘`´-]j?([^\W\d_]{1,5})\b")

_Phrase = tuple[frozenset[str], ...]


@dataclass(frozen=True, slots=True)
class _Occurrence:
    company: int
    """Its place in the matcher's list: companies that are not yet saved share an id."""
    span: Span
    certainty: Certainty
    shortened: bool


class Matcher:
    def __init__(self, companies: Sequence[Company], language: str = "lt") -> None:
        self._companies = tuple(companies)
        self._language = language
        self._vocabulary = vocabulary(language)
        self._required = [_phrases(company.required_words, language) for company in companies]
        self._excluded = [_phrases(company.excluded_words, language) for company in companies]
        starts: dict[bytes, list[tuple[int, Spelling]]] = defaultdict(list)
        for index, company in enumerate(companies):
            for spelling in company_spellings(company, language):
                for start in _starts(spelling):
                    starts[start].append((index, spelling))
        self._automaton = BytesAhoCorasick(list(starts))
        self._candidates = list(starts.values())

    def may_mention(self, document: str) -> bool:
        """False only if `find` would find nothing. It needs no sentences."""
        return any(found.certainty is Certainty.CERTAIN for found in self._occurrences(plain(document)))

    def find(self, document: str, sentences: Sequence[Span]) -> list[Mention]:
        """The companies that the document mentions, in the order of the matcher's list."""
        text = plain(document)
        spans = [Span(*(bisect_left(text.origins, offset) for offset in sentence)) for sentence in sentences]
        named = self._named(text, spans)
        references: dict[int, list[Reference]] = defaultdict(list)
        for sentence, occurrences in named.items():
            for found in occurrences:
                end = min(found.span.end, spans[sentence].end)
                references[found.company].append(Reference(sentence, *text.original(found.span.start, end), True))
        for company, sentence, span in self._coreferences(text.text, spans, named):
            references[company].append(Reference(sentence, *text.original(*span), False))
        opening_end = _end_of_first_paragraph(document, sentences)
        return [
            Mention(self._companies[company].id, tuple(sorted(own)), _is_prominent(own, opening_end))
            for company, own in sorted(references.items())
        ]

    def spelled_out(self, text: str) -> list[Span]:
        """Where a name stands, by the best evidence that any of its occurrences has, however poor."""
        cleaned = plain(text)
        ranked = [
            ((found.certainty, not written.islower()), found)
            for found in self._occurrences(cleaned, lenient=True)
            if (written := cleaned.text[slice(*found.span)]).lower() not in self._vocabulary.prepositions
            or found.certainty is not Certainty.NONE
        ]
        top = max((rank for rank, _ in ranked), default=None)
        best = [found for rank, found in ranked if rank == top]
        return sorted({cleaned.original(*found.span) for found in _longest(best)})

    def _occurrences(self, text: Plain, lenient: bool = False) -> Iterator[_Occurrence]:
        for pattern, start, _ in self._automaton.find_matches_as_indexes(b" %b " % text.outline, overlapping=True):
            for company, spelling in self._candidates[pattern]:
                if match := spelling.read(text.text, start):
                    written, end = match
                    attached = _ATTACHED_ENDING.match(text.text, end)
                    if attached and attached[1].lower() in endings(self._language):
                        end = attached.end()
                    context = NameContext(text.text, start, end, self._vocabulary)
                    certainty = certainty_of(spelling, written, context)
                    if lenient or certainty is not Certainty.NONE:
                        yield _Occurrence(
                            company, Span(start, end + len(context.domain)), certainty, spelling.shortened
                        )

    def _named(self, text: Plain, sentences: Sequence[Span]) -> dict[int, list[_Occurrence]]:
        """The occurrences that count, by sentence."""

        @cache
        def words_in(span: Span) -> list[str]:
            return words_of(text.text[span.start : span.end])

        @cache
        def has(phrases: tuple[_Phrase, ...], span: Span) -> bool:
            return _has_any(words_in(span), phrases)

        starts, whole = [sentence.start for sentence in sentences], Span(0, len(text.text))
        sentence_of = {}
        for found in self._occurrences(text):
            sentence = bisect_right(starts, found.span.start) - 1
            if sentence < 0 or found.span.start >= sentences[sentence].end:
                continue
            required, excluded = self._required[found.company], self._excluded[found.company]
            if (not required or has(required, whole)) and not (excluded and has(excluded, sentences[sentence])):
                sentence_of[found] = sentence
        named = defaultdict(list)
        # Twice, because a name that lies inside a longer one is no evidence for its doubtful fellows.
        for found in _supported(_longest(_supported(list(sentence_of)))):
            named[sentence_of[found]].append(found)
        return named

    def _coreferences(
        self, text: str, sentences: Sequence[Span], named: dict[int, list[_Occurrence]]
    ) -> Iterator[tuple[int, int, Span]]:
        """The company, the sentence and the word, wherever a sentence goes on from one that names a single company."""
        for index, occurrences in named.items():
            company, about = occurrences[0].company, sentences[index]
            if index + 1 in named or any(found.company != company for found in occurrences):
                continue
            unnamed = takewhile(lambda later: later not in named, range(index + 1, len(sentences)))
            own = [Span(found.span.start - about.start, found.span.end - about.start) for found in occurrences]
            following = (text[slice(*sentences[later])] for later in unnamed)
            for later, word in enumerate(coreferences(text[slice(*about)], own, following, self._language), index + 1):
                origin = sentences[later].start
                yield company, later, Span(origin + word.start, origin + word.end)


def target_spans(company_name: str, sentence: str, language: str = "lt") -> tuple[Span, ...]:
    """The words for a company in a sentence that is known to be about it."""
    if spans := _matcher_for(company_name, language).spelled_out(sentence):
        return tuple(spans)
    text = plain(sentence)
    noun = referring_noun(text.text, nouns_for(company_name, language), language)
    return (text.original(*noun),) if noun else ()


@lru_cache(maxsize=1024)
def _matcher_for(company_name: str, language: str) -> Matcher:
    return Matcher([Company(company_name)], language)


def _starts(spelling: Spelling) -> set[bytes]:
    """What the outline of a text holds where this spelling begins: its first word, and the stem of its second."""
    firsts = [b" %b " % outline(form) for form in spelling.forms[0].every]
    if len(spelling.forms) == 1:
        return set(firsts)
    seconds = {outline(form[: max(len(spelling.typed[1]) - 4, 2)]) for form in spelling.forms[1].every}
    return {first + b" " * extra + second for first in firsts for second in seconds for extra in range(LONGEST_GAP)}


def _phrases(typed: Sequence[str], language: str) -> tuple[_Phrase, ...]:
    phrases = (tuple(frozenset(word_forms(word, language)) for word in words_of(phrase)) for phrase in typed)
    return tuple(phrase for phrase in phrases if phrase)


def _has_any(words: list[str], phrases: tuple[_Phrase, ...]) -> bool:
    return any(
        all(word in forms for word, forms in zip(words[start : start + len(phrase)], phrase, strict=True))
        for phrase in phrases
        if not phrase[0].isdisjoint(words)
        for start in range(len(words) - len(phrase) + 1)
    )


def _supported(occurrences: list[_Occurrence]) -> list[_Occurrence]:
    certain = {found.company for found in occurrences if found.certainty is Certainty.CERTAIN}
    trusted = certain - {found.company for found in occurrences if found.certainty is Certainty.PERSON}
    return [
        found
        for found in occurrences
        if found.certainty is Certainty.CERTAIN or (found.certainty is Certainty.DOUBTFUL and found.company in trusted)
    ]


def _longest(occurrences: list[_Occurrence]) -> list[_Occurrence]:
    """Of overlapping names the longest wins. Companies that share the very same name both keep it."""
    owners: dict[int, tuple[Span, bool]] = {}
    kept: dict[tuple[Span, int], _Occurrence] = {}
    for found in sorted(occurrences, key=lambda o: (o.span.start - o.span.end, o.shortened, -o.certainty)):
        claim = (found.span, found.shortened)
        if all(owners.get(offset, claim) == claim for offset in range(*found.span)):
            owners.update(dict.fromkeys(range(*found.span), claim))
            kept.setdefault((found.span, found.company), found)
    return sorted(kept.values(), key=lambda found: found.span)


def _end_of_first_paragraph(document: str, sentences: Sequence[Span]) -> int:
    title_end = document.find("\n")
    first = next((sentence.start for sentence in sentences if sentence.start > title_end), len(document))
    end = document.find("\n", first)
    return len(document) if end < 0 else end


def _is_prominent(references: list[Reference], opening_end: int) -> bool:
    named = [reference for reference in references if reference.named]
    return any(name.start < opening_end for name in named) or len({name.sentence for name in named}) > 1
