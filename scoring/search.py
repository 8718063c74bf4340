"""Full-text search: every word, in any of its forms. `-word` rules one out, and `word*` takes any ending."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product

from scoring.language.data import language_data
from scoring.language.declension import decline, endings, word_forms
from scoring.language.dictionary import common_lemma, proper_lemma
from scoring.language.sentences import split_document
from scoring.language.text import WORD, base_letter
from scoring.language.words import LONGEST_INDEXED_WORD, plain, words_of
from store.news import articles, search
from store.news.articles import StoredArticle, word_query
from store.news.search import Filters
from store.postgres.connection import Connection
from store.records import Span

MOST_WORDS = 12
SHORTEST_STEM = 4
LONGEST_EXCERPT = 400
MOST_SPELLINGS = 5000


@dataclass(frozen=True, slots=True)
class Term:
    forms: frozenset[str]
    is_stem: bool
    unwanted: bool

    def matches(self, word: str) -> bool:
        return word.startswith(tuple(self.forms)) if self.is_stem else word in self.forms

    @property
    def tsquery(self) -> str:
        any_form = word_query([[sorted(self.forms)]])
        return "!" * self.unwanted + (f"{any_form[:-1]}:*)" if self.is_stem else any_form)


class BadQuery(ValueError):
    """It has no word to look for, too many words, or a stem that is too short."""


def read_query(typed: str, language: str) -> list[Term]:
    asked = [
        (word[:LONGEST_INDEXED_WORD], piece.endswith("*") and place == len(words_of(piece)), piece.startswith("-"))
        for piece in typed.split()
        for place, word in enumerate(words_of(piece), 1)
    ]
    too_short = any(is_stem and len(word) < SHORTEST_STEM for word, is_stem, _ in asked)
    if too_short or len(asked) > MOST_WORDS or all(unwanted for *_, unwanted in asked):
        raise BadQuery
    return [Term(frozenset([word]) if stem else _forms(word, language), stem, minus) for word, stem, minus in asked]


@lru_cache(maxsize=1024)
def _forms(word: str, language: str) -> frozenset[str]:
    forms = {word} | word_forms(word, language)
    if not common_lemma(word, language):
        forms.update(*(word_forms(each, language) for each in _accented(word, language)))
        # No dictionary knows a brand, so it is taken for a form of every name that declines into it.
        forms.update(*(found for name in _names(word, language) if word in (found := decline(name, language).every)))
    return frozenset(forms)


def _accented(word: str, language: str) -> Iterator[str]:
    """The dictionary's words that come out as this one on a keyboard without the language's letters."""
    letters = language_data(language, "declension")["alphabet"]
    alike = ({typed, *(each for each in letters if base_letter(each) == typed)} for typed in word)
    spellings = map("".join, islice(product(*map(sorted, alike)), MOST_SPELLINGS))
    return (each for each in spellings if common_lemma(each, language) or proper_lemma(each, language))


def _names(word: str, language: str) -> Iterator[str]:
    data = language_data(language, "declension")
    nominatives = {"", data["silent"], *(row["singular"].split()[0] for row in data["nouns"])}
    for ending in endings(language):
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) >= SHORTEST_STEM:
            hardened = (
                stem.removesuffix(soft) + hard for hard, soft in data["softened"].items() if stem.endswith(soft)
            )
            yield from (each + nominative for each in (stem, *hardened) for nominative in nominatives)


def tsquery(terms: list[Term]) -> str:
    return " & ".join(term.tsquery for term in terms)


@dataclass(frozen=True, slots=True)
class Hit:
    stored: StoredArticle
    in_title: list[Span]
    excerpt: str
    """The sentence with most of the words."""
    in_excerpt: list[Span]


@dataclass(frozen=True, slots=True)
class Results:
    hits: list[Hit]
    total: int | None
    """None where there are too many to count at once."""


def find(conn: Connection, terms: list[Term], filters: Filters, rows: slice, language: str) -> Results:
    found = search.newest(conn, tsquery(terms), filters, rows.stop)
    stored = articles.by_ids(conn, found.articles[rows])
    return Results([_hit(stored[article], terms, language) for article in found.articles[rows]], found.total)


def _hit(stored: StoredArticle, terms: list[Term], language: str) -> Hit:
    document, title = stored.document, stored.article.title
    body = [document[start:end] for start, end in split_document(document, language) if start > len(title)]
    best = max(body, key=lambda text: sum(any(map(term.matches, words_of(text))) for term in terms), default="")
    if len(best) > LONGEST_EXCERPT:
        start = max(0, next(iter(_marks(best, terms)), Span(0, 0)).start - LONGEST_EXCERPT // 2)
        best = "…" * bool(start) + best[start : start + LONGEST_EXCERPT] + "…"
    return Hit(stored, _marks(title, terms), best, _marks(best, terms))


def _marks(text: str, terms: list[Term]) -> list[Span]:
    cleaned = plain(text)
    words = WORD.finditer(cleaned.text)
    return [cleaned.original(*word.span()) for word in words if any(term.matches(word[0].lower()) for term in terms)]
