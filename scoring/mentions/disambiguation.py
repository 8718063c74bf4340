"""Whether words that spell a company's name do name it."""

from enum import IntEnum

from scoring.language.declension import decline, is_native, looks_genitive, looks_native
from scoring.language.dictionary import common_lemma, is_finite_verb, proper_lemma
from scoring.mentions.context import NameContext
from scoring.mentions.names import Spelling

# A name this short turns into other words when it loses its capitals or gains an ending: SEB, sebas; Nike, Nikas.
SHORT_NAME = 4


class Certainty(IntEnum):
    NONE = 0
    PERSON = 1
    """Somebody's name, which casts doubt on the same word elsewhere in the article."""
    DOUBTFUL = 2
    """Counts if the article names the company for certain somewhere else."""
    CERTAIN = 3


def certainty_of(spelling: Spelling, written: tuple[str, ...], context: NameContext) -> Certainty:
    if context.in_address:
        return Certainty.NONE
    if context.domain:
        return Certainty.CERTAIN
    # "15min" is written as it was typed, but "3m" is not 3M.
    if written[0].islower() and (written[0][0].islower() or written[0] != spelling.typed[0]):
        return _in_lower_case(spelling, written, context)
    certainty = _capitalised(spelling, written, context)
    return min(certainty, Certainty.DOUBTFUL) if spelling.shortened and context.placed_abroad else certainty


def _capitalised(spelling: Spelling, written: tuple[str, ...], context: NameContext) -> Certainty:
    if context.is_quoted or context.has_legal_form:
        return Certainty.CERTAIN
    if spelling.shortened and _in_longer_name(context):
        return Certainty.NONE
    if len(written) > 1:
        return _ordinary_phrase(spelling, written, context) if spelling.ordinary else Certainty.CERTAIN
    return _single_word(spelling, written[0], context)


def _in_lower_case(spelling: Spelling, written: tuple[str, ...], context: NameContext) -> Certainty:
    typed, is_ordinary = spelling.typed[0], context.vocabulary.is_ordinary(written[0])
    if context.is_quoted and (context.has_legal_form or not (spelling.ordinary or is_ordinary)):
        return Certainty.CERTAIN
    if spelling.ordinary or is_ordinary:
        return Certainty.NONE
    # The dictionary lacks many words: "Atėnų akropolis".
    if len(written) == 1 and looks_native(typed.lower(), context.vocabulary.language) and not typed.islower():
        return Certainty.DOUBTFUL
    if len(written) > 1 or len(typed) > SHORT_NAME + 1:
        return Certainty.CERTAIN
    if written[0] != typed.lower():
        return Certainty.NONE
    return Certainty.CERTAIN if len(typed) > SHORT_NAME else Certainty.DOUBTFUL


def _in_longer_name(context: NameContext) -> bool:
    """As "Telia Company" and "PKN Orlen" are, for Telia Lietuva and Orlen Lietuva."""
    follows_acronym = context.previous.isupper() and context.previous.isalpha() and len(context.previous) > 1
    is_followed = context.next.istitle() and not proper_lemma(context.next, context.vocabulary.language)
    return context.among_small_letters and (is_followed or follows_acronym)


def _ordinary_phrase(spelling: Spelling, written: tuple[str, ...], context: NameContext) -> Certainty:
    """Such as "Vilniaus prekyba", "Mano būstas" and "Iki Lietuva", with no quotation marks."""
    vocabulary, first, head = context.vocabulary, written[0].lower(), written[-1].lower()
    has_telling_capital = _capital_tells(written[0], context)
    if _names_a_place(head, context):
        return Certainty.NONE
    if has_telling_capital and not vocabulary.is_proper(first) and first not in vocabulary.prepositions:
        return Certainty.CERTAIN
    if head not in spelling.forms[-1].same_number:
        return Certainty.NONE
    is_genitive = looks_genitive(head, vocabulary.language)
    if is_genitive and head not in vocabulary.organisations and context.next.lower() in vocabulary.generic_heads:
        return Certainty.NONE
    if has_telling_capital:
        return Certainty.CERTAIN
    if first in vocabulary.prepositions and is_genitive:
        return Certainty.NONE
    is_name_like = looks_genitive(first, vocabulary.language) or head in vocabulary.organisations
    is_description = first in vocabulary.possessives or not is_name_like
    has_own_capital = written[-1][0].isupper() and context.among_small_letters
    return Certainty.DOUBTFUL if is_description and not has_own_capital else Certainty.CERTAIN


def _single_word(spelling: Spelling, word: str, context: NameContext) -> Certainty:
    vocabulary, typed = context.vocabulary, spelling.typed[0]
    is_proper, is_inflected = vocabulary.is_proper(word), word.lower() != typed.lower()
    if _is_given_name(spelling, word, context) or _is_surname(spelling, word, context):
        return Certainty.PERSON
    is_introduced = context.previous.lower() in vocabulary.descriptors and word.lower() not in vocabulary.prepositions
    if is_introduced and word.istitle() and not is_inflected:
        return Certainty.CERTAIN
    if is_proper or vocabulary.is_ordinary(word) or _declines_as_known_word(spelling, word, vocabulary.language):
        certainty = _ordinary_word(word, is_proper, context)
        return (
            min(certainty, Certainty.DOUBTFUL) if _is_another_word(spelling, word, vocabulary.language) else certainty
        )
    is_stretched = is_inflected and len(typed) <= SHORT_NAME and not word.lower().startswith(typed.lower())
    is_stretched &= not is_native(typed.lower(), vocabulary.language)
    is_other_acronym = is_inflected and len(typed) < SHORT_NAME and (word.isupper() or not word.startswith(typed))
    return Certainty.DOUBTFUL if is_stretched or is_other_acronym else Certainty.CERTAIN


def _declines_as_known_word(spelling: Spelling, word: str, language: str) -> bool:
    """The dictionary lists only some forms of a word. "Aibėje" is one of aibė, but "Nokijos" is none of nokus."""
    typed = spelling.typed[0].lower()
    lemma = common_lemma(typed, language) or typed
    return spelling.ordinary and (word.lower() == typed or word.lower() in decline(lemma, language).every)


def _is_another_word(spelling: Spelling, word: str, language: str) -> bool:
    """As "Metų" is, though it could be a plural of Meta."""
    lemma, is_other_number = common_lemma(word, language), word.lower() not in spelling.forms[0].same_number
    return is_other_number and lemma is not None and lemma != common_lemma(spelling.typed[0], language)


def _ordinary_word(word: str, is_proper: bool, context: NameContext) -> Certainty:
    vocabulary, following = context.vocabulary, context.next.lower()
    is_preposition = word.lower() in vocabulary.prepositions and _governs(context)
    if context.opens_quoted_name:
        # „Aprangos grupė“ and „Audi A4“, but not „Iki pasimatymo“, nor by itself „Senukų dainos“.
        if following in vocabulary.name_tails:
            return Certainty.CERTAIN
        if is_proper or is_preposition:
            return Certainty.NONE
        return Certainty.CERTAIN if following and not context.next.islower() else Certainty.DOUBTFUL
    if _names_a_place(word, context):
        return Certainty.NONE
    if word.isupper() and word[:2].isalpha() and len(word) > 1 and context.among_small_letters:
        return Certainty.CERTAIN
    is_marked = following in vocabulary.name_marks and not context.next.islower()
    if is_marked and not is_proper and not is_finite_verb(word, vocabulary.language):
        return Certainty.CERTAIN
    if not is_proper and _capital_tells(word, context) and not (is_preposition and context.after_dash):
        return Certainty.CERTAIN
    return Certainty.NONE if is_preposition or word.isdecimal() else Certainty.DOUBTFUL


def _names_a_place(word: str, context: NameContext) -> bool:
    vocabulary = context.vocabulary
    return context.next.lower() in vocabulary.places and looks_genitive(word.lower(), vocabulary.language)


def _capital_tells(word: str, context: NameContext) -> bool:
    return word[0].isupper() and not word.isupper() and context.inside_sentence and context.among_small_letters


def _is_given_name(spelling: Spelling, word: str, context: NameContext) -> bool:
    vocabulary, following = context.vocabulary, context.next
    before_surname = vocabulary.surname.search(following.lower()) is not None
    if word.isupper():
        return vocabulary.is_proper(word) and following.isupper() and before_surname
    if not following.istitle() or following.lower() in vocabulary.name_tails:
        return False
    if vocabulary.is_proper(word):
        return True
    # Names that no list has: Snaigė Petraitytė, and Maximas Gorkis for a plural of Maxima.
    if vocabulary.is_known(following) or not is_native(spelling.typed[0].lower(), vocabulary.language):
        return False
    return before_surname or word.lower() not in spelling.forms[0].same_number


def _is_surname(spelling: Spelling, word: str, context: NameContext) -> bool:
    vocabulary, previous, typed = context.vocabulary, context.previous, spelling.typed[0].lower()
    # An invented word that declines as the language's own do, such as Achema, is nobody's surname.
    is_coined = is_native(typed, vocabulary.language) and word.lower() in spelling.forms[0].same_number
    follows_listed_name = previous.lower() in vocabulary.given_names
    if not spelling.ordinary and (word.lower() == typed or (is_coined and not follows_listed_name)):
        return False
    if context.ends_double_surname:
        return True
    if word.isupper() or not previous[:1].isupper() or previous.lower() in vocabulary.descriptors:
        return False
    # A given name agrees with its surname: Usainas Boltas, Usaino Bolto.
    is_other_word = vocabulary.is_known(previous) or vocabulary.modifier.search(previous)
    is_given_name = follows_listed_name or not is_other_word
    agrees = previous[-1] == word[-1] and previous.istitle()
    return previous.endswith(".") or (is_given_name and agrees and not context.opens_quotation)


def _governs(context: NameContext) -> bool:
    """Whether what follows can be a preposition's object."""
    vocabulary, following = context.vocabulary, context.next.lower()
    if not following:
        return not context.after.lstrip().startswith((":", ",", "–"))
    if following in vocabulary.governed or following[0].isdigit() or len(following) == 1:
        return True
    if context.next[0].isupper() and context.among_small_letters:
        return True
    return looks_genitive(following, vocabulary.language) and not is_finite_verb(following, vocabulary.language)
