"""Dates as feeds, sitemaps and addresses give them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from store.records import VILNIUS

_DAY_IN_PATH = re.compile(r"/(20\d\d)/(0[1-9]|1[0-2])/([0-3]\d)/")
_MONTH_IN_NAME = re.compile(r"(?<!\d)(199\d|20\d\d)(?:[-_/.]|&month=)?(0[1-9]|1[0-2])(?:[-_/.]?[0-3]\d)?(?!\d)")
_DAY = timedelta(days=1)


def parse_time(text: str) -> datetime | None:
    """ISO 8601 or RFC 822. A time with no zone is Vilnius's; a placeholder such as 1970 is no time at all."""
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            moment = parse(text.strip())
            if 1990 <= moment.year < 3000:
                zone = UTC if text.rstrip().endswith("-0000") else VILNIUS
                return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
    return None


def latest_time(text: str) -> datetime | None:
    """The end of the period that a sitemap's `lastmod` names."""
    moment = parse_time(text) if text else None
    return moment + _DAY - timedelta(seconds=1) if moment and len(text) <= len("2025-01-31") else moment


def day_in_address(url: str) -> datetime | None:
    match = _DAY_IN_PATH.search(url)
    return latest_time("-".join(match.groups())) if match else None


def month_in_name(url: str) -> datetime | None:
    """The end of the month that an archive sitemap is named after, and a day more for other time zones."""
    if not (match := _MONTH_IN_NAME.search(url.split("/", 3)[-1])):
        return None
    year, month = divmod(int(match[1]) * 12 + int(match[2]), 12)
    return datetime(year, month + 1, 1, tzinfo=VILNIUS) + _DAY
