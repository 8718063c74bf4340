"""Tidying text, splitting it into words, and comparing it.

Stored keys, MinHash bands and the word index are made from these results, so near twins here cannot be merged.
"""

import hashlib
import re
import unicodedata

# Ranges, for use inside a pattern's [].
ACCENTS = "\u0300-\u036f"
# Soft hyphens and zero-width spaces split a name unseen.
ZERO_WIDTH = "\xad\u200b\u2060\ufeff"
JOINERS_AND_DIRECTION_MARKS = "\u200c-\u200f"
_CONTROLS = "\x01-\x08\x0e-\x1b\x7f"
# PostgreSQL can hold neither NUL nor a lone surrogate.
_UNSTORABLE = "\x00\ud800-\udfff"

UNSTORABLE = re.compile(f"[{_UNSTORABLE}]")
_INVISIBLE = re.compile(f"[{_UNSTORABLE}{_CONTROLS}{ZERO_WIDTH}]")
_INVISIBLE_IN_PAGE = re.compile(f"[{_UNSTORABLE}{_CONTROLS}{ZERO_WIDTH}{JOINERS_AND_DIRECTION_MARKS}]")
# Normalising takes quadratic time on a pile of accents, and no letter has more than a few.
_PILE = re.compile(f"([{ACCENTS}]{{8}})[{ACCENTS}]+")

WORD = re.compile(r"[^\W_]+")
"""A word of a name, of a search and of the word index."""
WORD_WITH_UNDERSCORES = re.compile(r"\w+")
"""A word where texts are compared. It is quicker to find."""


def composed(text: str) -> str:
    """With each letter and its accents as one character."""
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    """Text as it is stored. Joiners stay, since emoji and some scripts need them."""
    text = _INVISIBLE.sub("", text)
    if not unicodedata.is_normalized("NFC", text):
        text = composed(_PILE.sub(r"\1", text))
    return " ".join(text.split())


def visible_text(text: str) -> str:
    """A piece of a web page on one line. A page has thousands, so composing its letters is left to `one_line`."""
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(_INVISIBLE_IN_PAGE.sub("", text).split())


def unaccented(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def base_letter(letter: str) -> str:
    """The e of é. Unlike `unaccented` it leaves ™ and й as they are, which the spellings of a name need."""
    base = unicodedata.normalize("NFD", letter)[0]
    return base if base.isascii() and base.isalpha() else letter


def slug(text: str, separator: str = "-") -> str:
    """As an address would spell it."""
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return separator.join(WORD.findall(letters.lower()))


def lower_words(text: str) -> list[str]:
    return WORD_WITH_UNDERSCORES.findall(text.lower())


def words_only(text: str) -> str:
    """For comparing texts whatever their quotation marks, dashes and case."""
    return " ".join(lower_words(text))


def normalised(sentence: str) -> str:
    """What identifies a corrected or coded sentence. Unlike `words_only`, it takes ß for ss."""
    return " ".join(WORD_WITH_UNDERSCORES.findall(sentence.casefold()))


def text_key(text: str) -> str:
    """The key of a coded text, which survives a spreadsheet's changes to spacing, punctuation and case."""
    return hashlib.blake2b(normalised(text).encode(), digest_size=16).hexdigest()
