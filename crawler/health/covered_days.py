"""Which days a crawl may claim: those that its sources listed, whose pages were fetched, and that look complete."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from statistics import median

from crawler.discovery.survey import Survey, is_live
from store.crawling.covered_days import Evidence
from store.crawling.failures import FailureCode
from store.crawling.sources import Source, SourceKind
from store.records import day_of

_DAY = timedelta(days=1)
# A silence this many times the usual time between two articles is a hole in the listings, not a quiet spell.
_LONGEST_SILENCE = 30


def days_covered(survey: Survey, evidence: Evidence, since: datetime, now: datetime) -> set[date]:
    """Today is never among them: it is not over."""
    listed = set(_feed_days(survey))
    if survey.complete and not survey.behind and evidence.articles:
        listed |= set(_archive_days(survey, evidence, since))
    return (listed & plausible_days(evidence.articles, day_of(now))) - evidence.open_days


def plausible_days(articles: dict[date, int], today: date) -> set[date]:
    """Days before today with a believable number of articles for this portal, which may be none."""
    days = sorted(day for day in articles if day <= today)
    if not days:
        return set()
    before = dict(zip(days, [days[0] - _DAY, *days], strict=False))
    usual = median(gap for day in days for gap in [(day - before[day]).days / articles[day]] * articles[day])
    longest = _LONGEST_SILENCE * usual
    plausible = {day for day in days if 1 / articles[day] <= longest}
    for day, previous in ({today: days[-1]} | before).items():
        if (day - previous).days - 1 <= longest:
            plausible.update(_between(previous, day))
    return plausible - {today}


def _feed_days(survey: Survey) -> Iterator[date]:
    """A quiet section's feed reaches far back, and says nothing of the other sections: the shortest one counts."""
    feeds = [feed for feed in survey.working(SourceKind.FEED) if feed.oldest and feed.newest]
    if feeds := [feed for feed in feeds if is_live(feed)] or feeds:
        yield from _between(max(day_of(feed.oldest) for feed in feeds if feed.oldest), max(map(_listed_until, feeds)))


def _archive_days(survey: Survey, evidence: Evidence, since: datetime) -> Iterator[date]:
    sitemaps = [source for source in survey.working(SourceKind.SITEMAP) if source.newest]
    pages = [source for source in survey.working(SourceKind.SECTION, SourceKind.NEXT_PAGE) if source.newest]
    if not sitemaps + pages:
        return
    first_article = min(evidence.articles) - _DAY
    starts = [day_of(source.oldest) if source.oldest else first_article for source in sitemaps]
    starts += [day_of(source.oldest) for source in pages if source.oldest]
    failed = [link for link in survey.failed_sitemaps if survey.sources[link.url].failure is not FailureCode.GONE]
    unknown = [day_of(link.dated) if link.dated else date.max for link in (*survey.unread, *failed)]
    start = date.min if survey.out_of_window else min(starts, default=date.max)
    last_unknown = max(start, day_of(since) - _DAY, evidence.horizon, *unknown)
    yield from _between(last_unknown, max(map(_listed_until, sitemaps + pages)))


def _listed_until(source: Source) -> date:
    moment = source.read_at if is_live(source) else source.newest
    return day_of(moment) if moment else date.min


def _between(first: date, last: date) -> Iterator[date]:
    """Without the two ends, which are known only in part."""
    return (first + _DAY * days for days in range(1, (last - first).days))
