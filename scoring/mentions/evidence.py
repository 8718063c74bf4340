"""Whether words that spell a company's name do name it."""

from enum import IntEnum

from scoring.dictionary import common_lemma, is_finite_verb, proper_lemma
from scoring.mentions.declension import is_native, looks_genitive
from scoring.mentions.names import Spelling
from scoring.mentions.setting import Setting

# A name this short turns into other words when it loses its capitals or gains an ending: SEB, sebas; Nike, Nikas.
SHORT_NAME = 4


class Standing(IntEnum):
    NONE = 0
    PERSON = 1
    """Somebody's name, which casts doubt on the same word elsewhere in the article."""
    DOUBTFUL = 2
    """Counts if the article names the company for certain somewhere else."""
    CERTAIN = 3


def standing(spelling: Spelling, written: tuple[str, ...], setting: Setting) -> Standing:
    if setting.in_address:
        return Standing.NONE
    if setting.domain:
        return Standing.CERTAIN
    if written[0][0].islower() and written[0].islower():
        return _in_lower_case(spelling, written, setting)
    if setting.is_quoted or setting.has_legal_form:
        return Standing.CERTAIN
    if spelling.shortened and _in_longer_name(setting):
        return Standing.NONE
    if len(written) > 1:
        return _ordinary_phrase(spelling, written, setting) if spelling.ordinary else Standing.CERTAIN
    return _single_word(spelling, written[0], setting)


def _in_lower_case(spelling: Spelling, written: tuple[str, ...], setting: Setting) -> Standing:
    typed, is_ordinary = spelling.typed[0], setting.vocabulary.is_ordinary(written[0])
    if setting.is_quoted and (setting.has_legal_form or not (spelling.ordinary or is_ordinary)):
        return Standing.CERTAIN
    if spelling.ordinary or is_ordinary:
        return Standing.NONE
    if len(written) > 1 or len(typed) > SHORT_NAME + 1:
        return Standing.CERTAIN
    if written[0] != typed.lower():
        return Standing.NONE
    return Standing.CERTAIN if len(typed) > SHORT_NAME else Standing.DOUBTFUL


def _in_longer_name(setting: Setting) -> bool:
    """As "Telia Company" and "PKN Orlen" are, for Telia Lietuva and Orlen Lietuva."""
    follows_acronym = setting.previous.isupper() and setting.previous.isalpha() and len(setting.previous) > 1
    is_followed = setting.next.istitle() and not proper_lemma(setting.next, setting.vocabulary.language)
    return setting.among_small_letters and (is_followed or follows_acronym)


def _ordinary_phrase(spelling: Spelling, written: tuple[str, ...], setting: Setting) -> Standing:
    """Such as "Vilniaus prekyba", "Mano būstas" and "Iki Lietuva", with no quotation marks."""
    vocabulary, first, head = setting.vocabulary, written[0].lower(), written[-1].lower()
    if head not in spelling.forms[-1].same_number:
        return Standing.NONE
    is_genitive = looks_genitive(head, vocabulary.language)
    if is_genitive and head not in vocabulary.organisations and setting.next.lower() in vocabulary.generic_heads:
        return Standing.NONE
    if _capital_tells(written[0], setting):
        return Standing.CERTAIN
    if first in vocabulary.prepositions and is_genitive:
        return Standing.NONE
    is_description = first in vocabulary.possessives or not looks_genitive(first, vocabulary.language)
    has_own_capital = written[-1][0].isupper() and setting.among_small_letters
    return Standing.DOUBTFUL if is_description and not has_own_capital else Standing.CERTAIN


def _single_word(spelling: Spelling, word: str, setting: Setting) -> Standing:
    vocabulary, typed = setting.vocabulary, spelling.typed[0]
    is_proper, is_inflected = vocabulary.is_proper(word), word.lower() != typed.lower()
    if _is_person(word, is_proper, is_inflected or spelling.ordinary, setting):
        return Standing.PERSON
    if spelling.ordinary or is_proper or vocabulary.is_ordinary(word):
        verdict = _ordinary_word(word, is_proper, setting)
        return min(verdict, Standing.DOUBTFUL) if _is_another_word(spelling, word, vocabulary.language) else verdict
    is_stretched = is_inflected and len(typed) <= SHORT_NAME and not word.lower().startswith(typed.lower())
    is_stretched &= not is_native(typed.lower(), vocabulary.language)
    is_other_acronym = is_inflected and len(typed) < SHORT_NAME and (word.isupper() or not word.startswith(typed))
    return Standing.DOUBTFUL if is_stretched or is_other_acronym else Standing.CERTAIN


def _is_another_word(spelling: Spelling, word: str, language: str) -> bool:
    """As "Metų" is, though it could be a plural of Meta."""
    lemma, is_other_number = common_lemma(word, language), word.lower() not in spelling.forms[0].same_number
    return is_other_number and lemma is not None and lemma != common_lemma(spelling.typed[0], language)


def _ordinary_word(word: str, is_proper: bool, setting: Setting) -> Standing:
    vocabulary, following = setting.vocabulary, setting.next.lower()
    is_preposition = word.lower() in vocabulary.prepositions and _governs(setting)
    if setting.opens_quoted_name:
        # „Aprangos grupė“ and „Audi A4“, but not „Iki pasimatymo“, nor by itself „Senukų dainos“.
        if following in vocabulary.name_tails:
            return Standing.CERTAIN
        if is_proper or is_preposition:
            return Standing.NONE
        return Standing.CERTAIN if following and not setting.next.islower() else Standing.DOUBTFUL
    if following in vocabulary.places and looks_genitive(word.lower(), vocabulary.language):
        return Standing.NONE
    if word.isupper() and word[:2].isalpha() and len(word) > 1 and setting.among_small_letters:
        return Standing.CERTAIN
    if not is_proper and _capital_tells(word, setting) and not (is_preposition and setting.after_dash):
        return Standing.CERTAIN
    return Standing.NONE if is_preposition or word.isdecimal() else Standing.DOUBTFUL


def _capital_tells(word: str, setting: Setting) -> bool:
    return word[0].isupper() and not word.isupper() and setting.inside_sentence and setting.among_small_letters


def _is_person(word: str, is_proper: bool, may_be_surname: bool, setting: Setting) -> bool:
    vocabulary, previous, following = setting.vocabulary, setting.previous, setting.next
    if word.isupper():
        return is_proper and following.isupper() and vocabulary.surname.search(following.lower()) is not None
    if is_proper and following.istitle() and following.lower() not in vocabulary.name_tails:
        return True
    if not may_be_surname or not previous[:1].isupper():
        return False
    # A given name agrees with its surname: Usainas Boltas, Usaino Bolto.
    is_given_name = previous.lower() in vocabulary.given_names or not vocabulary.is_known(previous)
    agrees = previous[-1] == word[-1] and previous.istitle()
    return previous.endswith(".") or (is_given_name and agrees and not setting.opens_quotation)


def _governs(setting: Setting) -> bool:
    """Whether what follows can be a preposition's object."""
    vocabulary, following = setting.vocabulary, setting.next.lower()
    if not following:
        return not setting.after.lstrip().startswith((":", ",", "–"))
    if following in vocabulary.governed or following[0].isdigit() or len(following) == 1:
        return True
    if setting.next[0].isupper() and setting.among_small_letters:
        return True
    return looks_genitive(following, vocabulary.language) and not is_finite_verb(following, vocabulary.language)
