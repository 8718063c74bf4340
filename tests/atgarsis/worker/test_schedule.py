from datetime import UTC, datetime, time, timedelta

import pytest

from atgarsis.worker.schedule import nightly_is_due
from store.records import VILNIUS
from store.worker.runs import JobRun


def nights(start, hours, at, last=None):
    """When the nightly run starts, for a worker that looks every ten minutes."""
    started = []
    for tick in range(hours * 6):
        now = (start.astimezone(UTC) + timedelta(minutes=10 * tick)).astimezone(VILNIUS)
        if nightly_is_due(last, at, now):
            last = JobRun(now, now, None)
            started.append(f"{now:%d %H:%M}")
    return started


@pytest.mark.parametrize(
    ("day", "at", "expected"),
    [
        ("2027-03-26", time(2, 30), ["26 12:00", "27 02:30", "28 02:30", "29 02:30"]),
        ("2026-10-23", time(2, 30), ["23 12:00", "24 02:30", "25 02:30", "26 02:30"]),
        ("2027-03-26", time(3, 30), ["26 12:00", "27 03:30", "28 04:30", "29 03:30"]),
        ("2026-10-23", time(3, 30), ["23 12:00", "24 03:30", "25 03:30", "26 03:30"]),
    ],
)
def test_at_the_first_start_and_then_once_a_night_through_both_clock_changes(day, at, expected):
    assert nights(datetime.fromisoformat(f"{day} 12:00").replace(tzinfo=VILNIUS), 72, at) == expected


def test_three_missed_nights_are_made_up_for_once():
    last = datetime(2027, 1, 2, 2, 30, tzinfo=VILNIUS)
    back = last + timedelta(days=3, hours=7)
    assert nights(back, 24, time(2, 30), JobRun(last, last, None)) == ["05 09:30", "06 02:30"]
