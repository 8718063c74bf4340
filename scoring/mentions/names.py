"""From a name as the analyst typed it to the ways that the press writes it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from scoring.language.data import language_data
from scoring.language.declension import Forms, decline, looks_genitive
from scoring.language.dictionary import proper_lemma
from scoring.language.text import WORD, base_letter
from scoring.language.words import LONGEST_INDEXED_WORD, plain
from scoring.mentions.vocabulary import vocabulary
from store.records import Company

QUOTES = "„“”\"«»‘’‚'`´"
LONGEST_GAP = 3
_HYPHENS = "-‐‑–"
_JOINING = set("&+")
_INNER_JOINT = re.compile(r"(?<=[^\W\d_]{3})(?=\d)|(?<=[a-z]{2})(?=[A-Z][a-z])")
_REMARK = re.compile(r"\s\([^()]*\)$")


@dataclass(frozen=True, slots=True)
class Spelling:
    """One way to write a name, word by word."""

    typed: tuple[str, ...]
    forms: tuple[Forms, ...]
    gaps: tuple[str, ...]
    """What was typed between the words."""
    ordinary: bool
    """Every word of it is in the dictionary."""
    shortened: bool
    """Derived by dropping the country, so it gives way to a company that is really called so."""

    def read(self, text: str, start: int) -> tuple[tuple[str, ...], int] | None:
        """The words as written and their end, if the name stands at `start`."""
        if text[start - 1 : start].isalnum():
            return None
        written: list[str] = []
        end = start
        for index, forms in enumerate(self.forms):
            word = WORD.search(text, end, end + LONGEST_GAP + 2 * LONGEST_INDEXED_WORD)
            if not word or word[0].lower() not in forms.every:
                return None
            if not (_gap_fits(text[end : word.start()], self.gaps[index - 1]) if index else word.start() == start):
                return None
            written.append(word[0])
            end = word.end()
        return tuple(written), end


def _gap_fits(gap: str, typed: str) -> bool:
    """Spaces, hyphens and quotation marks come and go between the words of a name; other marks must be its own."""
    marks, own = set("".join(gap.split())), set("".join(typed.split()))
    if len(gap) > LONGEST_GAP or "\n" in gap or not own & _JOINING <= marks:
        return False
    is_spaced_dash = len(gap) == LONGEST_GAP and gap[1] in _HYPHENS
    return marks <= own | set(QUOTES + _HYPHENS) and (not is_spaced_dash or not own.isdisjoint(_HYPHENS))


def name_key(name: str, language: str = "lt") -> str:
    """What stays the same however a name is quoted, capitalised or given its legal form."""
    return " ".join(WORD.findall(bare_name(name, language).lower()))


def bare_name(name: str, language: str) -> str:
    """A name without its legal form, unless that is all there is."""
    name = " ".join(plain(name).text.split())
    bare = _legal_form(language).sub("", name)
    return bare if WORD.search(bare) else name


@cache
def _legal_form(language: str) -> re.Pattern[str]:
    data = language_data(language, "names")
    forms = [*data["spelled_forms"], *data["legal_forms"].split()]
    leading = "|".join(form for form in forms if form not in data["trailing_only"].split())
    return re.compile(rf"^\W*(?:(?:{leading})[\s,.{QUOTES}]+)+|[\s,({QUOTES}]+(?:{'|'.join(forms)})\W*$", re.IGNORECASE)


def company_spellings(company: Company, language: str) -> list[Spelling]:
    every = (spelling for name in (company.name, *company.aliases) for spelling in spellings(name, language))
    return list(dict.fromkeys(every))


def lookup_words(company: Company, language: str = "lt") -> list[list[set[str]]]:
    """For each spelling and each word of it, the index words of which an article must have one."""
    return [[set(forms.every) for forms in spelling.forms] for spelling in company_spellings(company, language)]


@lru_cache(maxsize=8192)
def spellings(name: str, language: str = "lt") -> tuple[Spelling, ...]:
    bare = bare_name(_REMARK.sub("", name.strip()), language)
    words = WORD.findall(bare)
    found = [_spelling(variant, language, False) for variant in dict.fromkeys(_variants(bare, language)) if words]
    if _has_country_tail(words, language):
        short = bare[: bare.rindex(words[-1])]
        found += [_spelling(variant, language, True) for variant in dict.fromkeys(_variants(short, language))]
    return tuple(spelling for spelling in found if _can_be_indexed(spelling))


def _has_country_tail(words: list[str], language: str) -> bool:
    """As "Telia Lietuva" and "Booking.com" have, and "Vakarų Lietuva" has not."""
    known = vocabulary(language)
    if len(words) < 2 or words[-1].lower() not in known.countries | known.domains:
        return False
    return not (looks_genitive(words[-2].lower(), language) and known.is_known(words[-2]))


def _can_be_indexed(spelling: Spelling) -> bool:
    return all(len(form) <= LONGEST_INDEXED_WORD for forms in spelling.forms for form in forms.every)


def _variants(name: str, language: str) -> Iterator[str]:
    """Tele2 and Tele 2, Wizz Air and Wizzair, Nestlé and Nestle, Ernst & Young and Ernst and Young."""
    yield name
    yield _INNER_JOINT.sub(" ", name)
    alphabet = language_data(language, "declension")["alphabet"]
    yield "".join(base_letter(letter) if letter.lower() not in alphabet else letter for letter in name)
    words = WORD.findall(name)
    if " & " in name:
        yield from (name.replace(" & ", f" {word} ") for word in sorted(vocabulary(language).conjunctions))
    elif len(words) == 2 and len("".join(words)) > 4 and not all(_is_known(word, language) for word in words):
        yield "".join(words)


def _is_known(word: str, language: str) -> bool:
    return len(word) == 1 or word.isdecimal() or vocabulary(language).is_known(word)


def _spelling(name: str, language: str, shortened: bool) -> Spelling:
    typed = tuple(WORD.findall(name))
    forms = [_modifier_forms(word.lower(), typed[-1].lower(), language) for word in typed[:-1]]
    return Spelling(
        typed=typed,
        forms=(*forms, decline(typed[-1].lower(), language)),
        gaps=tuple(gap[:LONGEST_GAP] for gap in WORD.split(name)[1:-1]),
        ordinary=_JOINING.isdisjoint(name) and all(_is_known(word, language) for word in typed),
        shortened=shortened,
    )


def _modifier_forms(word: str, head: str, language: str) -> Forms:
    """A genitive stays as it is (Klaipėdos nafta), unless it may be a plural that agrees (Geros dovanos)."""
    agrees = word[-2:] == head[-2:] and not proper_lemma(word, language)
    if looks_genitive(word, language) and not agrees:
        return Forms(frozenset([word]), frozenset([word]))
    return decline(word, language, before_noun=True)
