"""Dates as people, Excel and programs write them in a table. One with no zone is in Vilnius time."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from scoring.language.data import language_data
from scoring.language.tables import unaccented
from store.errors import Message, UserError
from store.files.cells import Cell
from store.records import VILNIUS

YEARS = range(1900, 2101)
LONGEST_DATE = 80

_EXCEL_EPOCH = datetime(1899, 12, 30, tzinfo=VILNIUS)
_EXCEL_SERIAL = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?")
_UNIX_TIME = re.compile(r"(\d{10})(?:\d{3}|\.\d+)?")
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "eet": 2, "eest": 3, "cet": 1, "cest": 2}
_CLOCK = re.compile(
    r"(?:(?<=\d)t|(?<=[\s,])|^)(?P<hour>\d\d?)(?::|\.(?=\d\d\b(?!\.\d{4}))|\s?val\.?\s?|(?=\s?[ap]m))(?P<minute>\d\d?)?"
    r"(?:[:.](?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?(?:\s?(?:val|min|h)\.?)?\s?(?P<half>[ap])?(?(half)\.?m\.?)"
    rf"\s?(?P<zone>{'|'.join(_ZONES)})?\s?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?$"
)


def read_moment(cell: Cell, language: str = "lt") -> datetime:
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


def _moment(cell: Cell, language: str) -> datetime:
    if isinstance(cell, datetime):
        return cell
    if isinstance(cell, date):
        return datetime.combine(cell, time())
    typed = " ".join(str(cell).split()).lstrip("'")
    if len(typed) > LONGEST_DATE:
        raise ValueError
    if _EXCEL_SERIAL.fullmatch(typed):
        return _EXCEL_EPOCH + timedelta(seconds=round(float(typed.replace(",", ".")) * 86400))
    if seconds := _UNIX_TIME.fullmatch(typed):
        return datetime.fromtimestamp(int(seconds[1]), UTC)
    typed = re.sub(r"^(\d{8})\.0$", r"\1", typed)
    if re.match(r"\d{4}-\d\d-\d\d(?:$|[T ]\d\d:)|\d{8}(?:$|T)", typed):
        with suppress(ValueError):
            return datetime.fromisoformat(typed)
    return _written(typed, language)


def _written(typed: str, language: str) -> datetime:
    text = unaccented(typed).lower()
    for start in range(len(text)):
        # What precedes a time must be a whole date, or "5 10.30" and "2026 03.05" would pass for times.
        if (clock := _CLOCK.match(text, start)) and len(parts := _parts(text[:start], language)) == 3:
            return datetime.combine(_day(parts, text[:start], typed), _time(clock), _zone(clock))
    return datetime.combine(_day(_parts(text, language), text, typed), time())


def _parts(text: str, language: str) -> list[str]:
    fillers = language_data(language, "tables")["dates"]["fillers"].split()
    parts = re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", text))
    months = language_data(language, "tables")["dates"]["months"]
    named = {start: f"month {number}" for number, starts in enumerate(months, 1) for start in starts}
    kept = (part for part in parts if part not in fillers)
    return [next((month for start, month in named.items() if part.startswith(start)), part) for part in kept]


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
    day_first, month_first = int(first), int(second)
    # Nobody writes the month first with full stops; with slashes or hyphens half the world does.
    if "." in text or day_first > 12 or day_first == month_first:
        return date(int(third), month_first, day_first)
    reading = date(int(third), day_first, month_first)
    if month_first > 12:
        return reading
    raise UserError(
        "{typed!r} is ambiguous. Write {one} or {other}.",
        typed=typed,
        one=reading.replace(month=month_first, day=day_first),
        other=reading,
    )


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
