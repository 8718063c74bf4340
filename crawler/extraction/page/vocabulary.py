"""A language's words for the things around an article, compiled once."""

import re
from functools import cache

from scoring.language.data import language_data


@cache
def phrases(language: str, topic: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in language_data(language, "pages")[topic]) or "(?!)")


def is_written_in(language: str, text: str) -> bool:
    """By the text, since templates often declare the wrong language."""
    sample = text[:1000].lower()
    typical, foreign = _signs(language)
    count = len(re.findall(r"[^\W\d]{2,}", sample))
    return len(typical.findall(sample)) >= 0.2 * count > 0 and len(foreign.findall(sample)) < 0.3 * count


@cache
def _signs(language: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    data = language_data(language, "pages")
    common, endings = "|".join(data["common_words"]), "|".join(data["common_endings"])
    typical = rf"[{data['own_letters']}]\w*|\b(?:{common})\b|(?<=\w\w\w)(?:{endings})\b"
    return re.compile(typical), re.compile(rf"[{data['foreign_letters']}]\w*")
