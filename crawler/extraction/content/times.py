"""Reading a time from the text in which a machine or a person wrote it."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache

from scoring.language.data import language_data
from store.records import VILNIUS


def read_time(text: str, language: str) -> datetime | None:
    """A time as machines or people write it. Without a zone it is Vilnius time."""
    text = text.strip()[:200]
    moment = None
    with suppress(ValueError, OverflowError):
        if re.fullmatch(r"1\d{9}(?:\d{3})?", text):
            return datetime.fromtimestamp(int(text[:10]), UTC)
        is_mail_style = re.match(r"[A-Z][a-z]{2}, \d", text)
        moment = parsedate_to_datetime(text) if is_mail_style else datetime.fromisoformat(text.upper())
    moment = moment or _written_time(text.lower(), language)
    return moment and (moment if moment.tzinfo else moment.replace(tzinfo=VILNIUS))


def _written_time(text: str, language: str) -> datetime | None:
    months = language_data(language, "pages")["months"]
    for pattern in _written_forms(language):
        if match := pattern.search(text):
            name = match["month"]
            month = (
                int(name) if name.isdecimal() else next(n for n, stem in enumerate(months, 1) if re.match(stem, name))
            )
            hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
            with suppress(ValueError):
                return datetime(int(match["year"]), month, int(match["day"]), hour, minute, second, tzinfo=VILNIUS)
    return None


@cache
def _written_forms(language: str) -> list[re.Pattern[str]]:
    data = language_data(language, "pages")
    year, day, number = r"(?P<year>(?:19|20)\d\d)", r"(?P<day>\d\d?)", r"(?P<month>\d\d?)"
    clock = r"(?!\d)(?:[\W_t]{1,5}(?P<hour>[0-2]?\d):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?"
    year_word, month_word, day_word = (rf"(?: ?{data[f'{part}_word']})?" for part in ("year", "month", "day"))
    name = rf"\b(?P<month>(?:{'|'.join(data['months'])})(?:{'|'.join(data['month_endings'])})?)\b\.?{month_word}"
    forms = (
        rf"{year}{year_word} ?[-./ ] ?{number}{month_word} ?[-./ ] ?{day}{day_word}",
        rf"{year}{year_word}[,./ -]{{0,3}}{name}[,/ -]{{0,2}}{day}{day_word}",
        rf"{day}[-./] ?{number}[-./] ?{year}",
        rf"{day}{day_word}[,./ -]{{1,2}}{name}[,/ -]{{1,2}}{year}",
        rf"{name} {day}{day_word},? {year}",
    )
    return [re.compile(rf"(?<!\d){form}{clock}") for form in forms]
