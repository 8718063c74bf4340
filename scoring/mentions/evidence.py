"""Whether words that spell a company's name do name it, judged by what stands around them."""

import re
from enum import Enum, auto
from functools import cached_property

from scoring.dictionary import common_lemma, proper_lemma
from scoring.mentions.declension import looks_genitive
from scoring.mentions.names import QUOTES, Spelling
from scoring.mentions.vocabulary import Vocabulary

REACH = 60
_SHORTEST_IN_LOWER_CASE = 4
_OPENING = (*"„“\"«‘‚'”", ",,")
_CLOSING = re.compile(r"[.!?,+]?\s?[“”»](?!\w)|[.!?,+]?[\"'’‘“”]")
_WORD_BEFORE = re.compile(r"(?<![^\W_])([^\W_]++)(\.?)[^\S\n]{1,2}$")
_WORD_AFTER = re.compile(r"[^\S\n]{1,2}([^\W_]+)")
_LEGAL_FORM_AFTER = re.compile(r",?[^\S\n](\w+)\b(?![^\S\n]*[„\"“])")
_DOMAIN = re.compile(r"\.(\w+)")
_SMALL_WORD = re.compile(r"\b[a-ząčęėįšųūž]{2}")


class Standing(Enum):
    NONE = auto()
    PERSON = auto()
    """Somebody's name, which casts doubt on the same word elsewhere in the article."""
    DOUBTFUL = auto()
    """Counts if the article names the company for certain somewhere else."""
    CERTAIN = auto()


class Setting:
    """The surroundings of one occurrence, within its line."""

    def __init__(self, text: str, start: int, end: int, vocabulary: Vocabulary) -> None:
        self.before = text[max(0, start - REACH) : start].rpartition("\n")[2]
        self.after = text[end : end + REACH].partition("\n")[0]
        self.vocabulary = vocabulary
        self.opens_quotation = self.before.endswith(_OPENING)
        self.is_quoted = self.opens_quotation and _CLOSING.match(self.after) is not None

    @cached_property
    def previous(self) -> str:
        """The word before, if only a space parts them; with its full stop if it is an initial."""
        word = _WORD_BEFORE.search(self.before[-24:])
        if not word or (word[2] and len(word[1]) > 1):
            return ""
        return word[1] + word[2]

    @cached_property
    def next(self) -> str:
        word = _WORD_AFTER.match(self.after)
        return word[1] if word else ""

    @property
    def has_legal_form(self) -> bool:
        last = self.before.rstrip(QUOTES + ",").split()[-1:]
        after = _LEGAL_FORM_AFTER.match(self.after)
        forms = self.vocabulary.legal_forms
        if last and last[0].lstrip("(").upper() in forms and not last[0].islower():
            return True
        return (
            after is not None
            and after[1] in forms
            and not _WORD_AFTER.match(self.after.upper(), after.end())
            or (after is not None and after[1] in forms and self.after.startswith(","))
        )

    @property
    def is_domain(self) -> bool:
        domain = _DOMAIN.match(self.after)
        return domain is not None and domain[1].lower() in self.vocabulary.domains

    @property
    def inside_sentence(self) -> bool:
        """Where a capital is not owed to the start of a sentence or of quoted speech."""
        lead_in = self.before.rstrip()
        if self.opens_quotation or not lead_in:
            return False
        if lead_in[-1] in "-–—(":
            lead_in = lead_in[:-1].rstrip()
        lead_in = lead_in.rstrip(QUOTES + ")")
        return bool(lead_in) and (lead_in[-1].isalnum() or lead_in[-1] in ",;%") and any(map(str.isalpha, lead_in))

    @property
    def among_small_letters(self) -> bool:
        """Not in a headline set in capitals, or with every word capitalised."""
        neighbours = [word for word in (self.previous, self.next) if word.isalpha()]
        if neighbours and all(word.isupper() and len(word) > 3 for word in neighbours):
            return False
        return _SMALL_WORD.search(f"{self.before} {self.after}") is not None or not neighbours


def standing(spelling: Spelling, written: tuple[str, ...], setting: Setting) -> Standing:
    if written[0].islower() and written[0][0].isalpha() and not setting.is_domain:
        return _in_lower_case(spelling, written, setting)
    if setting.is_quoted or setting.is_domain or setting.has_legal_form:
        return Standing.CERTAIN
    if spelling.shortened and _in_longer_name(setting):
        return Standing.NONE
    if len(written) > 1:
        return _phrase(spelling, written, setting) if spelling.ordinary else Standing.CERTAIN
    return _single_word(spelling, written[0], setting)


def _in_lower_case(spelling: Spelling, written: tuple[str, ...], setting: Setting) -> Standing:
    word, language = written[0], setting.vocabulary.language
    if spelling.ordinary:
        return Standing.CERTAIN if setting.is_quoted and setting.has_legal_form else Standing.NONE
    if len(written) > 1 or setting.is_quoted and not common_lemma(word, language) or word == spelling.typed[0]:
        return Standing.CERTAIN
    if len(spelling.typed[0]) < _SHORTEST_IN_LOWER_CASE or common_lemma(word, language) or spelling.shortened:
        return Standing.NONE
    # The dictionary lacks many rare words, and a short stem with an ending may well be one.
    return Standing.CERTAIN if word == spelling.typed[0].lower() or len(spelling.typed[0]) > 5 else Standing.DOUBTFUL


def _in_longer_name(setting: Setting) -> bool:
    """As "Telia Company" and "PKN Orlen" are, for Telia Lietuva and Orlen Lietuva."""
    follows_capitals = setting.previous.isupper() and setting.previous.isalpha() and len(setting.previous) > 1
    return setting.among_small_letters and (setting.next.istitle() or follows_capitals)


def _phrase(spelling: Spelling, written: tuple[str, ...], setting: Setting) -> Standing:
    """Several ordinary words, such as "Vilniaus prekyba" and "Mano būstas"."""
    vocabulary = setting.vocabulary
    first, head = written[0].lower(), written[-1].lower()
    if head not in spelling.forms[-1].same_number:
        return Standing.NONE
    is_own_capital = written[-1].istitle() and setting.among_small_letters
    if looks_genitive(head, vocabulary.language) and setting.next.lower() in vocabulary.generic_heads:
        return Standing.CERTAIN if is_own_capital and setting.next.islower() else Standing.NONE
    is_description = first in vocabulary.possessives or not looks_genitive(first, vocabulary.language)
    if is_description and not (is_own_capital or _capital_tells(written[0], setting)):
        return Standing.DOUBTFUL
    return Standing.CERTAIN


def _single_word(spelling: Spelling, word: str, setting: Setting) -> Standing:
    vocabulary, small, typed = setting.vocabulary, word.lower(), spelling.typed[0]
    language, is_inflected = vocabulary.language, small != typed.lower()
    is_proper = small in vocabulary.given_names or bool(proper_lemma(word, language))
    if not word.isupper() and _is_person(is_proper, is_inflected or spelling.ordinary, setting):
        return Standing.PERSON
    if not (spelling.ordinary or is_proper or common_lemma(word, language)):
        is_stretched = is_inflected and len(typed) < _SHORTEST_IN_LOWER_CASE and not word.startswith(typed.upper())
        return (
            Standing.DOUBTFUL
            if is_stretched or (is_inflected and len(typed) < 4 and word.isupper())
            else Standing.CERTAIN
        )
    if setting.opens_quotation:
        return _opening_a_quotation(is_proper, setting)
    if (
        word.isupper()
        and len(word) > 1
        and setting.among_small_letters
        and (setting.previous or setting.next or setting.inside_sentence)
    ):
        return Standing.CERTAIN
    if not is_proper and _capital_tells(word, setting) and not spelling.shortened:
        return Standing.CERTAIN
    if setting.previous.lower() in vocabulary.company_nouns and setting.among_small_letters and not is_inflected:
        return Standing.CERTAIN
    return Standing.NONE if small in vocabulary.prepositions and _governs(setting) else Standing.DOUBTFUL


def _capital_tells(word: str, setting: Setting) -> bool:
    return not word.isupper() and setting.inside_sentence and setting.among_small_letters


def _is_person(is_proper: bool, may_be_surname: bool, setting: Setting) -> bool:
    vocabulary, previous, following = setting.vocabulary, setting.previous, setting.next
    if following.istitle() and following.lower() not in vocabulary.name_tails:
        if vocabulary.surname.search(following) or (is_proper and setting.among_small_letters):
            return True
    is_initial = previous.endswith(".") and previous[0].isupper()
    is_given_name = previous.istitle() and previous.lower() in vocabulary.given_names
    return may_be_surname and (is_initial or (is_given_name and not common_lemma(previous, vocabulary.language)))


def _opening_a_quotation(is_proper: bool, setting: Setting) -> Standing:
    """Tells „Aprangos grupė“ from „Iki pasimatymo“ and from quoted speech."""
    rest = _WORD_AFTER.match(setting.after)
    if rest and _CLOSING.match(setting.after, rest.end()):
        is_tail = rest[1].lower() in setting.vocabulary.name_tails or rest[1].lower() in setting.vocabulary.countries
        return Standing.CERTAIN if is_tail else Standing.NONE
    return Standing.NONE if is_proper or _governs(setting) else Standing.DOUBTFUL


def _governs(setting: Setting) -> bool:
    following = setting.next.lower()
    if not following or following[0].isdigit() or following in setting.vocabulary.governed:
        return True
    return (
        len(following) == 1
        or setting.next[0].isupper()
        and setting.among_small_letters
        or looks_genitive(following, setting.vocabulary.language)
    )
