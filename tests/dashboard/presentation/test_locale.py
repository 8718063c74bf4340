from datetime import UTC, date, datetime
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_dir

import dashboard
from dashboard.presentation.locale import Locale, catalogue

KEYWORDS = {"say": None, "phrase": None, "plural": (1, 2)}
SOURCES = [("**.py", "python"), ("**.html", "jinja2"), ("**.txt", "jinja2"), ("**.j2", "jinja2")]


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_every_string_is_translated_with_its_values():
    faults = []
    for file, line, source, _, _ in extract_from_dir(Path(dashboard.__file__).parent, SOURCES, keywords=KEYWORDS):
        plural = isinstance(source, tuple)
        message = catalogue("lt").get(source[0] if plural else source)
        forms = () if message is None else message.string if message.pluralizable else (message.string,)
        wanted = fields(source[1] if plural else source)
        if len(forms) != (3 if plural else 1) or not all(form and fields(form) == wanted for form in forms):
            faults.append(f"{file}:{line}: {source}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("language", "written"),
    [
        ("lt", ["1\xa0234,5", "−0,3", "0,0", "+2,0", "12\xa0%", "2027-01-03 01:30", "2027 m. sausis", "–"]),
        ("en", ["1,234.5", "−0.3", "0.0", "+2.0", "12%", "3 Jan 2027 01:30", "January 2027", "–"]),
    ],
)
def test_numbers_and_dates_are_local(language, written):
    locale = Locale(language)
    assert [
        locale.number(1234.5, 1),
        locale.signed(-0.3),
        locale.signed(-0.01),
        locale.signed(2),
        locale.percent(12.2),
        locale.moment(datetime(2027, 1, 2, 23, 30, tzinfo=UTC)),
        locale.month(date(2027, 1, 2)),
        locale.number(None),
    ] == written
