"""Words, numbers and dates in the reader's language. Source strings are English; values go in `{braces}`."""

import gettext
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import cache
from io import BytesIO
from math import floor
from pathlib import Path
from unicodedata import normalize

from babel import dates, lists, numbers
from babel.messages import Catalog, mofile, pofile

from store.errors import MessageFormatter, Text
from store.records import VILNIUS

LANGUAGES = {"lt": "Lietuvių", "en": "English"}
TRANSLATIONS = Path(__file__).with_name("translations")
NOTHING = "–"


def phrase(message: str) -> str:
    """Marks a string that `Locale.say` is given later, such as a constant."""
    return message


def alphabetical(name: str) -> str:
    """A sorting key that puts Š after S, not after Z."""
    return normalize("NFD", name.casefold())


@cache
def catalogue(language: str) -> Catalog:
    """The language's .po files, as one."""
    merged = Catalog(locale=language)
    for file in sorted((TRANSLATIONS / language).glob("*.po")):
        with file.open("rb") as source:
            for message in pofile.read_po(source, locale=language, abort_invalid=True):
                if message.id:
                    merged[message.id] = message
    return merged


@cache
def _translations(language: str) -> gettext.GNUTranslations:
    compiled = BytesIO()
    mofile.write_mo(compiled, catalogue(language))
    return gettext.GNUTranslations(BytesIO(compiled.getvalue()))


class Locale:
    def __init__(self, language: str) -> None:
        self.language = language
        self._region = {"en": "en_GB"}.get(language, language)
        self._translations = _translations(language)

    def say(self, message: str, /, **values: object) -> str:
        translated = self._translations.gettext(message)
        return translated.format(**values) if values else translated

    def message(self, message: Text) -> str:
        """What another layer has to say, such as an error. A plain string stays as it is."""
        return MessageFormatter(self._translations.gettext, self.separators).format_field(message, "")

    def plural(self, one: str, many: str, n: int, /, **values: object) -> str:
        """`{n}` stands for the number."""
        return self._translations.ngettext(one, many, n).format(n=self.number(n), **values)

    def number(self, value: float | None, decimals: int = 0) -> str:
        if value is None:
            return NOTHING
        # Adding zero turns a rounded -0.0 into 0.0.
        rounded = round(float(value), decimals) + 0.0
        digits = numbers.format_decimal(rounded, "#,##0." + "0" * decimals if decimals else "#,##0", self._region)
        return digits.replace("-", "−")

    def signed(self, value: float | None, decimals: int = 1) -> str:
        return ("+" if value and round(value, decimals) > 0 else "") + self.number(value, decimals)

    def percent(self, value: float | None, decimals: int = 0) -> str:
        """Of a value from 0 to 100."""
        return NOTHING if value is None else self.say("{value}%", value=self.number(value, decimals))

    def share(self, fraction: float | None) -> str:
        """Rounded down, so that a gap never reads as 100%."""
        return self.percent(None if fraction is None else floor(100 * fraction + 1e-9))

    def day(self, day: date) -> str:
        """2 Jan 2027, or 2027-01-02."""
        return dates.format_date(_local(day), "medium", self._region)

    def days(self, first: date, last: date) -> str:
        return self.day(first) if first == last else f"{self.day(first)} – {self.day(last)}"

    def month(self, day: date) -> str:
        """January 2027, or 2027 m. sausis."""
        return self.pattern(day, self.say("LLLL y"))

    def pattern(self, day: date, pattern: str) -> str:
        """By a CLDR date pattern."""
        return dates.format_date(_local(day), pattern, self._region)

    def moment(self, moment: datetime) -> str:
        """In Vilnius time."""
        return f"{self.day(moment)} {moment.astimezone(VILNIUS):%H:%M}"

    def duration(self, length: timedelta) -> str:
        return dates.format_timedelta(length, locale=self._region)

    def ago(self, moment: datetime, now: datetime) -> str:
        return dates.format_timedelta(min(moment - now, -timedelta(seconds=1)), add_direction=True, locale=self._region)

    def listed(self, items: Sequence[str]) -> str:
        """a, b and c."""
        return lists.format_list(list(items), locale=self._region)

    @property
    def separators(self) -> str:
        """The decimal mark, then the thousands mark."""
        return numbers.get_decimal_symbol(self._region) + numbers.get_group_symbol(self._region)


def _local(day: date) -> date:
    return day.astimezone(VILNIUS).date() if isinstance(day, datetime) else day
