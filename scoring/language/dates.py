"""Reading dates. One with no zone is in Vilnius time.

`parse_time` reads what a program wrote. `find_moment` searches a page's text, and takes the first date that it meets.
`read_moment` reads a date that a user gave, and refuses one that could mean two days.
"""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from email.utils import parsedate_to_datetime
from functools import cache

from scoring.language.data import language_data
from scoring.language.text import unaccented
from store.errors import Message, UserError
from store.records import VILNIUS

YEARS = range(1900, 2101)
ONLINE_YEARS = range(1990, 3000)
"""A timestamp outside them, such as 1970, is a placeholder."""
LONGEST_DATE = 80

_EXCEL_EPOCH = datetime(1899, 12, 30, tzinfo=VILNIUS)
_EXCEL_SERIAL = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?")
_UNIX_TIME = re.compile(r"([12]\d{9})(?:\d{3}|\.\d+)?")
# The standard library's parsers would misread some of what people write: "2:30 PM" comes out as 02:30.
_TIMESTAMP_IN_PAGE = re.compile(r"\d{4}|[A-Z][a-z]{2}, \d")
_TIMESTAMP_IN_TABLE = re.compile(rf"\d{{4}}-\d\d-\d\d(?:$|[T ]\d\d:)|\d{{8}}(?:$|T)|{_UNIX_TIME.pattern}$")
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "eet": 2, "eest": 3, "cet": 1, "cest": 2}
_CLOCK = re.compile(
    r"(?:(?<=\d)t|(?<=[\s,])|^)(?P<hour>\d\d?)(?::|\.(?=\d\d\b(?!\.\d{4}))|\s?val\.?\s?|(?=\s?[ap]m))(?P<minute>\d\d?)?"
    r"(?:[:.](?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?(?:\s?(?:val|min|h)\.?)?\s?(?P<half>[ap])?(?(half)\.?m\.?)"
    rf"\s?(?P<zone>{'|'.join(_ZONES)})?\s?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?$"
)


def parse_time(text: str, years: range = ONLINE_YEARS) -> datetime | None:
    """A timestamp in ISO 8601, RFC 822 or Unix time."""
    text = text.strip().upper()
    if seconds := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(seconds[1]), UTC)
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            if (moment := parse(text)).year in years:
                return moment if moment.tzinfo else moment.replace(tzinfo=UTC if text.endswith("-0000") else VILNIUS)
    return None


def find_moment(text: str, language: str) -> datetime | None:
    """A timestamp, or a date anywhere in a line of text."""
    text = text.strip()[:200]
    if _TIMESTAMP_IN_PAGE.match(text) and (moment := parse_time(text)):
        return moment
    text = text.lower()
    for pattern in _date_patterns(language):
        if match := pattern.search(text):
            month = _month_number(match["month"], language) or int(match["month"])
            hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
            with suppress(ValueError):
                return datetime(int(match["year"]), month, int(match["day"]), hour, minute, second, tzinfo=VILNIUS)
    return None


@cache
def _date_patterns(language: str) -> list[re.Pattern[str]]:
    data = language_data(language, "dates")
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


def _month_number(word: str, language: str) -> int | None:
    months = enumerate(language_data(language, "dates")["months"], 1)
    return next((number for number, start in months if re.match(start, word)), None) if word[0].isalpha() else None


def read_moment(cell: object, language: str = "lt") -> datetime:
    """A day alone means its midnight."""
    try:
        moment = _moment(cell, language)
        if moment.year not in YEARS:
            raise ValueError
    except (ValueError, OverflowError):
        shown = str(cell).strip()[:LONGEST_DATE]
        fault = Message("{typed!r} is not a date", typed=shown) if shown else Message("the date is missing")
        raise UserError("{fault}. Write it like 2026-03-05 or 2026-03-05 14:30.", fault=fault) from None
    return moment if moment.tzinfo else moment.replace(tzinfo=VILNIUS)


def _moment(cell: object, language: str) -> datetime:
    if isinstance(cell, datetime):
        return cell
    if isinstance(cell, date):
        return datetime.combine(cell, time())
    typed = " ".join(str(cell).split()).lstrip("'")
    if len(typed) > LONGEST_DATE:
        raise ValueError
    if _EXCEL_SERIAL.fullmatch(typed):
        return _EXCEL_EPOCH + timedelta(seconds=round(float(typed.replace(",", ".")) * 86400))
    typed = re.sub(r"^(\d{8})\.0$", r"\1", typed)
    if _TIMESTAMP_IN_TABLE.match(typed) and (moment := parse_time(typed, YEARS)):
        return moment
    return _written(typed, language)


def _written(typed: str, language: str) -> datetime:
    text = unaccented(typed).lower()
    for start in range(len(text)):
        # What precedes a time must be a whole date, or "5 10.30" and "2026 03.05" would pass for times.
        if (clock := _CLOCK.match(text, start)) and len(parts := _parts(text[:start], language)) == 3:
            return datetime.combine(_day(parts, text[:start], typed), _time(clock), _zone(clock))
    return datetime.combine(_day(_parts(text, language), text, typed), time())


def _parts(text: str, language: str) -> list[str]:
    fillers = language_data(language, "dates")["fillers"].split()
    parts = re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", text))
    kept = (part for part in parts if part not in fillers)
    return [f"month {number}" if (number := _month_number(part, language)) else part for part in kept]


def _day(parts: list[str], text: str, typed: str) -> date:
    first, second, third = parts
    numbers = [part for part in parts if not part.startswith("month ")]
    if not all(part.isdecimal() for part in numbers) or len(numbers) < 2:
        raise ValueError
    if not any(len(part) == 4 for part in numbers):
        raise UserError("{typed!r} is ambiguous: its year is not in full. Write it like 2026-03-05.", typed=typed)
    if len(numbers) == 2:
        day, year = sorted(numbers, key=len)
        return date(int(year), next(int(part[6:]) for part in parts if part not in numbers), int(day))
    if len(first) == 4:
        return date(int(first), int(second), int(third))
    left, right = int(first), int(second)
    # Nobody writes the month first with full stops; with slashes or hyphens half the world does.
    if "." in text or left > 12 or left == right:
        return date(int(third), right, left)
    american = date(int(third), left, right)
    if right > 12:
        return american
    european = date(int(third), right, left)
    raise UserError("{typed!r} is ambiguous. Write {one} or {other}.", typed=typed, one=european, other=american)


def _time(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"]:
        if not 1 <= hour <= 12:
            raise ValueError
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    microsecond = int((clock["fraction"] or "")[:6].ljust(6, "0"))
    return time(hour, int(clock["minute"] or 0), int(clock["second"] or 0), microsecond)


def _zone(clock: re.Match[str]) -> tzinfo | None:
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        return timezone(offset if clock["sign"] == "+" else -offset)
    return timezone(timedelta(hours=_ZONES[clock["zone"]])) if clock["zone"] else None
