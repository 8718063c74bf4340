"""The latest time that a sitemap's date, or a date in an address, can mean."""

import re
from datetime import UTC, datetime, timedelta

from scoring.language.dates import parse_time
from store.records import VILNIUS

_DAY_IN_PATH = re.compile(r"/(20\d\d)/(0[1-9]|1[0-2])/([0-3]\d)/")
_MONTH_IN_NAME = re.compile(r"(?<!\d)(199\d|20\d\d)(?:[-_/.]|&month=)?(0[1-9]|1[0-2])(?:[-_/.]?[0-3]\d)?(?!\d)")
_DAY = timedelta(days=1)


def latest_time(text: str) -> datetime | None:
    """The end of the period that a sitemap's `lastmod` names."""
    moment = parse_time(text) if text else None
    return moment.astimezone(UTC) + _DAY - timedelta(seconds=1) if moment and len(text) <= len("2025-01-31") else moment


def day_in_address(url: str) -> datetime | None:
    match = _DAY_IN_PATH.search(url)
    return latest_time("-".join(match.groups())) if match else None


def month_in_name(url: str) -> datetime | None:
    """The end of the month that an archive sitemap is named after, and a day more for other time zones."""
    if not (match := _MONTH_IN_NAME.search(url.split("/", 3)[-1])):
        return None
    year, month = divmod(int(match[1]) * 12 + int(match[2]), 12)
    return datetime(year, month + 1, 1, tzinfo=VILNIUS) + _DAY
