"""Options that take a date. All of them take every spelling that a table may have."""

from contextlib import suppress
from datetime import date, timedelta

from scoring.language.dates import read_moment
from store.errors import UserError
from store.records import day_of


def typed_day(option: str, typed: str | None, language: str) -> date | None:
    try:
        return None if typed is None else day_of(read_moment(typed, language))
    except UserError as error:
        raise UserError("{option}: {error}", option=option, error=error) from None


def typed_month(typed: str | None, today: date, language: str) -> date:
    """A day of it; by default, of last month."""
    if typed is None:
        return today.replace(day=1) - timedelta(days=1)
    for reading in (typed, f"{typed}-01"):
        with suppress(UserError):
            day = day_of(read_moment(reading, language))
            # Only after the year is the added number sure to be taken for the day.
            if reading == typed or typed.strip().startswith(str(day.year)):
                return day
    raise UserError("--month: {typed!r} is not a month. Write it like 2026-03.", typed=typed)
