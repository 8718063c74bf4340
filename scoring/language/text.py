"""Tidying and comparing text."""

import re
import unicodedata

# Controls (PostgreSQL cannot hold NUL), lone surrogates, soft hyphens and zero-width marks, which split a name unseen.
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff\ud800-\udfff]")
# Normalising takes quadratic time on a pile of accents, and no letter has more than a few.
PILE = re.compile("([\u0300-\u036f]{8})[\u0300-\u036f]+")


def one_line(text: str) -> str:
    text = INVISIBLE.sub("", text)
    if not unicodedata.is_normalized("NFC", text):
        text = unicodedata.normalize("NFC", PILE.sub(r"\1", text))
    return " ".join(text.split())


def normalised(sentence: str) -> str:
    """What identifies a sentence through changes of spacing, punctuation and letter case."""
    return " ".join(re.findall(r"\w+", sentence.casefold()))


def unaccented(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
