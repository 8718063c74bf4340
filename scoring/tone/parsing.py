"""Reading tones and scores as they are written in tables and in models' configs."""

import math
import re
from functools import cache

from scoring.language.data import language_data
from scoring.language.text import unaccented
from store.errors import UserError
from store.records import Tone

_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?", re.IGNORECASE)


def cell_key(word: str) -> str:
    """The same whatever the case, accents and spacing."""
    return " ".join(re.split(r"[\s_-]+", unaccented(word).lower())).strip(" .:")


@cache
def _words(language: str) -> tuple[dict[str, Tone], set[str]]:
    data = language_data(language, "coding")
    tones = {cell_key(word): Tone[name.upper()] for name, words in data["tones"].items() for word in words}
    return tones, set(map(cell_key, data["missing"]))


def named_tone(word: str, language: str) -> Tone | None:
    return _words(language)[0].get(cell_key(word))


def read_score(cell: str, language: str) -> Tone | float | None:
    """A tone if it is named, a number, or None for a missing value."""
    typed = re.sub("^[−–]", "-", cell.lstrip("'"))
    if len(typed) < 100:
        if _NUMBER.fullmatch(typed) and math.isfinite(number := float(typed.replace(",", "."))):
            return number
        if cell_key(cell) in _words(language)[1]:
            return None
        if (tone := named_tone(cell, language)) is not None:
            return tone
    raise UserError("{cell!r} is neither a tone (negative, neutral, positive) nor a number.", cell=cell[:40])


def read_tone(cell: str, language: str) -> Tone | None:
    """None for a missing code."""
    try:
        score = read_score(cell, language)
        return None if score is None else {float(tone): tone for tone in Tone}[score]
    except (UserError, KeyError):
        raise UserError(
            "{cell!r} is not a tone. Write negative, neutral or positive, or -1, 0 or 1.", cell=cell[:40]
        ) from None
