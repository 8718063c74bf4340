from collections import Counter
from datetime import UTC, date, datetime, timedelta

from crawler.discovery.survey import Survey
from crawler.health.covered_days import plausible_days
from crawler.health.diagnosis import History, diagnose
from crawler.portals.definition import Portal
from store.crawling.crawls import CrawlKind, CrawlRun
from store.crawling.sources import Source, SourceKind

NOW, TODAY = datetime(2026, 3, 2, tzinfo=UTC), date(2026, 3, 2)
PORTAL = Portal(name="example", home="https://example.lt/")
SURVEY = Survey({"feed": Source("feed", SourceKind.FEED, NOW, entries=20, newest=NOW)}, complete=True)


def by_day(counts):
    """From yesterday backwards."""
    return {TODAY - timedelta(days=days): count for days, count in enumerate(counts, 1)}


def plausible(counts):
    days = plausible_days({day: count for day, count in by_day(counts).items() if count}, TODAY)
    return sorted((TODAY - day).days for day in days)


def run(stored, kind=CrawlKind.POLL, fallback=0, **skipped):
    return CrawlRun("example", kind, NOW, stored=stored, fallback=fallback, skipped=Counter(skipped))


def reason(*runs, daily=()):
    return diagnose(PORTAL, SURVEY, History(runs, by_day(daily), True, [], TODAY)).reason


def test_a_small_portals_quiet_weekend_is_covered_and_a_large_ones_hole_is_not():
    assert plausible([8, 0, 0, 9, 7]) == [1, 2, 3, 4, 5]
    assert plausible([200, 0, 0, 190, 210, 0, 0, 0, 1]) == [1, 4, 5]


def test_yield_collapses_against_the_portals_own_past():
    assert reason(run(1, no_text=19), run(20)) == "yield_collapsed"
    assert reason(run(0), run(0, no_text=3), run(0, no_date=3), run(20)) == "yield_collapsed"
    assert reason(run(2, listing=18), run(3, listing=17)) is None
    assert reason(run(0, CrawlKind.NIGHTLY, listing=30), run(20)) is None
    assert reason(run(0, other_language=30), run(20)) is None


def test_three_silent_days_are_a_collapse_but_a_weekend_or_downtime_is_not():
    assert reason(run(0), daily=[0, 1, 0, 80, 90, 100]) == "yield_collapsed"
    assert reason(run(0), daily=[0, 0, 70, 80, 90, 100]) is None
    before_downtime = dict.fromkeys(list(by_day(range(9)))[4:], 90)
    assert diagnose(PORTAL, SURVEY, History([run(0)], before_downtime, True, [], TODAY)).reason is None


def test_stale_selectors_are_a_warning():
    assert reason(run(0), run(10, fallback=9)) == "rules_stale"
