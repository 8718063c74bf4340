"""A running worker through both changes of the clocks, and one that was off for days."""

from datetime import UTC, datetime, timedelta

import pytest

from store.records import VILNIUS
from tests.faults.news import ARTICLES, news


def set_clock(site, moment):
    site.faults["CLOCK"] = site.scratch / "clock"
    draft = site.scratch / "next clock"
    draft.write_text(str((moment - datetime.now(UTC)).total_seconds()))
    draft.replace(site.faults["CLOCK"])


def last_change(month):
    """At 01:00 UTC on the month's last Sunday, at least a week ago."""
    year = datetime.now(UTC).year
    ends = (datetime(each, month, 31, 1, tzinfo=UTC) for each in (year, year - 1))
    changes = (end - timedelta(days=end.isoweekday() % 7) for end in ends)
    return next(change for change in changes if change < datetime.now(UTC) - timedelta(days=7))


@pytest.mark.parametrize("month", [3, 10])
def test_one_nightly_run_and_every_poll_in_the_night_that_the_clocks_change(site, undisturbed, month):
    """The run is set for 03:30, which March skips and October has twice."""
    change = last_change(month)
    items = news(change + timedelta(minutes=35), count=9, hours_apart=0.5)
    site.settings |= {"NIGHTLY_AT": "03:30", "POLL_MINUTES": 50}
    for step, minutes in enumerate((-80, -20, 40), start=1):
        moment = change + timedelta(minutes=minutes)
        out = [item for item in items if item.published.timestamp() <= moment.timestamp()]
        site.publish(out)
        set_clock(site, moment)
        if step == 1:
            site.start("worker")
        site.wait_until(lambda step=step: len(site.finished("nightly") + site.finished("poll")) == step)
        site.settle(len(out))

    nights = [f"{started.astimezone(VILNIUS):%H:%M%z}" for started in site.finished("nightly")]
    assert nights == {3: ["01:40+0200", "04:40+0300"], 10: ["02:40+0300", "03:40+0300"]}[month]
    del site.faults["CLOCK"]
    assert site.exports() == undisturbed(items)


def test_three_days_of_downtime_are_made_up_for_in_one_run(site, items, undisturbed):
    """The feed holds only the last 20 of the articles that were missed."""
    stopped = datetime.now(UTC) - timedelta(days=3)
    before = [item for item in items if item.published < stopped]
    assert 0 < len(before) < ARTICLES - 20
    site.publish(before)
    set_clock(site, stopped)
    worker = site.start("worker")
    site.wait_until(lambda: site.finished("nightly"))
    site.settle(len(before))
    site.stop(worker)

    site.publish(items)
    set_clock(site, datetime.now(UTC))
    stale = site.ask("status")
    assert (stale.exit_code, "Stale: the last successful crawl" in stale.stdout) == (1, True)
    site.start("worker")
    site.wait_until(lambda: len(site.finished("nightly")) == 2)
    site.settle(ARTICLES)
    assert site.finished("poll") == []
    assert site.exports() == undisturbed(items)
    assert site.ask("status").exit_code == 0
